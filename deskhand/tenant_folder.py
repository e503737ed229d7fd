"""Checking a tenant's folder, and storing it as the tenant's next version."""

import tomllib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from domain.accounts import Account
from domain.errors import BadInput, Unavailable
from domain.knowledge import Document
from domain.settings import Settings, parse_settings
from domain.sources.folder import FolderSource
from integrations.channels.webhook import signer
from integrations.files.accounts import read_accounts
from integrations.sources.folder import Skipped, read_folder
from retrieval.encoders import Encoder
from retrieval.index import Indexed, index_source, public_links
from store import knowledge, tenants
from store.database import Database


@dataclass(frozen=True)
class TenantFolder:
    path: Path
    settings: Settings
    accounts: list[Account]
    sizes: dict[str, int]
    """The number of readable documents in each source."""

    def documents(self, source: FolderSource) -> Iterator[Document]:
        return (found for found in read_folder(source, self.path) if isinstance(found, Document))


def check(path: Path, warn: Callable[[str], None]) -> TenantFolder:
    """Raises `BadInput` for what would stop an apply, and warns of what an apply would leave out."""
    settings = _settings(path / "tenant.toml")
    accounts, problems = read_accounts(path / settings.accounts.path) if settings.accounts else ([], [])
    for problem in problems:
        warn(problem)
    sizes = dict.fromkeys((source.name for source in settings.sources), 0)
    for source in settings.sources:
        for found in read_folder(source, path):
            if isinstance(found, Skipped):
                warn(f"Skipped {found.document} in `{source.name}`: {found.why}")
            else:
                sizes[source.name] += 1
        if not sizes[source.name]:
            warn(f"The source `{source.name}` has no documents.")
    for channel in settings.channels:
        try:
            signer(channel)
        except Unavailable as error:
            warn(f"Channel `{channel.name}` cannot be used from here. {error}")
    return TenantFolder(path, settings, accounts, sizes)


async def apply(folder: TenantFolder, database: Database, encoder: Encoder) -> tuple[int, dict[str, Indexed]]:
    """One transaction, so that the previous version serves until the whole of this one can."""
    indexed = {}
    async with database.tenant(folder.settings.id) as tx:
        version = await tenants.add_version(tx, folder.settings, folder.accounts)
        await knowledge.remove_other_sources(tx, folder.sizes)
        for source in folder.settings.sources:
            links = public_links(folder.documents(source))
            size = folder.sizes[source.name]
            with tqdm(folder.documents(source), f"Indexing {source.name}", size, unit="doc", delay=1) as documents:
                indexed[source.name] = await index_source(tx, encoder, source.name, documents, links)
    return version, indexed


def _settings(file: Path) -> Settings:
    try:
        return parse_settings(tomllib.loads(file.read_text(encoding="utf-8-sig")))
    except OSError as error:
        raise BadInput(f"Cannot read {file}: {error.strerror}. `deskhand init DIR` writes a tenant folder.") from None
    except UnicodeDecodeError:
        raise BadInput(f"{file} is not UTF-8. Save it as UTF-8.") from None
    except (tomllib.TOMLDecodeError, BadInput) as error:
        raise BadInput(f"{file} is not valid.\n{error}") from None
