"""A help desk's exports: its macros and its past conversations."""

from typing import Literal

from domain.access import Visibility
from domain.sources.base import Source
from domain.tables import Phrase


class ExportSource(Source):
    path: Phrase
    map: dict[str, str] = {}  # noqa: RUF012 (pydantic copies defaults)
    """The column of each field, or "" to leave the field out."""
    visibility: Visibility = Visibility.AGENT_INTERNAL


class MacrosSource(ExportSource):
    kind: Literal["macros"]
    placeholders: dict[str, str] = {}  # noqa: RUF012
    """The text for placeholders that are the same in every reply, such as the company's name."""


class ConversationsSource(ExportSource):
    kind: Literal["conversations"]
    keep: tuple[Phrase, ...] = ()
    """What looks personal and is not, such as the team's own address."""
