"""Notion as a source of knowledge."""

import re
from typing import Annotated, Literal
from uuid import UUID

from pydantic import AfterValidator, Field, HttpUrl

from domain.access import Visibility
from domain.sources.base import RemoteSource
from domain.tables import Phrase, Variable

_ID = re.compile(r"(?i)(?<![0-9a-f])[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}(?![0-9a-z])")


def ids_in(text: str) -> list[str]:
    """Notion writes an id with hyphens in its API, and without them in its links."""
    return [str(UUID(found)) for found in _ID.findall(text)]


def _named_id(link: str) -> str:
    # A row that is open beside its database is in `p`. Other parameters name views, and the fragment a block.
    path, _, query = link.partition("#")[0].partition("?")
    opened = "".join(re.findall(r"(?:^|&)p=([^&]*)", query))
    if found := ids_in(opened) or ids_in(path):
        return found[-1]
    raise ValueError('has no Notion id in it. Paste what "Copy link" gives for the page or database')


NotionId = Annotated[str, AfterValidator(_named_id)]


class NotionSource(RemoteSource):
    kind: Literal["notion"]
    token_env: Variable
    roots: tuple[NotionId, ...] = Field(min_length=1)
    exclude: tuple[NotionId, ...] = ()
    properties: tuple[Phrase, ...] = ()
    """The columns of a database that are read with each row. The others may be meant for staff."""
    requests_per_second: float = Field(3, gt=0)
    base_url: HttpUrl = HttpUrl("https://api.notion.com")
    visibility: Visibility = Visibility.AGENT_INTERNAL
