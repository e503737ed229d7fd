"""Temporal, Postgres and pgvector from conda-forge, in a cache that every home shares."""

import asyncio
import sys
from pathlib import Path

from filelock import FileLock

from domain.errors import Unavailable
from integrations.environment import cache

# Stored data depends on Postgres's major version. Rename the folder whenever a version changes.
_PACKAGES = ("temporalio-cli 1.7.*", "postgresql 18.*", "pgvector 0.8.*")
_FOLDER = "temporal-1.7-postgres-18-pgvector-0.8"


def programs() -> Path:
    """The folder with `temporal`, `initdb` and `postgres`. The first call installs them."""
    prefix = cache() / "programs" / _FOLDER
    complete = prefix / ".complete"
    prefix.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{prefix}.lock"):
        if not complete.exists():
            print("Downloading Temporal, Postgres and pgvector (about 90 MB, once)", file=sys.stderr)
            asyncio.run(_install(prefix))
            complete.touch()
    return prefix / "bin"


async def _install(prefix: Path) -> None:
    from rattler import Gateway, VirtualPackage, install, solve
    from tqdm import tqdm

    from deskhand.embedded.progress import DownloadProgress

    downloads = cache() / "conda"
    try:
        records = await solve(
            ["conda-forge"],
            _PACKAGES,
            gateway=Gateway(cache_dir=downloads / "repodata"),
            virtual_packages=VirtualPackage.detect(),
        )
        with tqdm(total=sum(record.size or 0 for record in records), unit="B", unit_scale=True) as bar:
            progress = DownloadProgress(bar)  # type: ignore[abstract]  # Its other callbacks do nothing.
            await install(records, prefix, cache_dir=downloads / "packages", show_progress=False, reporter=progress)
    except Exception as error:  # The installer's errors share no narrower base.
        raise Unavailable(
            f"Could not install Temporal and Postgres from conda-forge: {error}\n"
            "Check the network, or set TEMPORAL_ADDRESS and DESKHAND_DATABASE_URL to use your own servers."
        ) from error
