"""What a source reports as it is read.

A listing that runs to its end is complete, and whatever it did not mention is removed from the index.
One that raises is partial, and removes only what it reported as `Skipped` or `Gone`.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from pydantic import BaseModel

from domain.knowledge import Document
from domain.text import storable

_MOST_PROBLEMS = 200

Known = Mapping[str, str]
"""The `stamp` of each document that is in the index, by id. A change of the source's settings empties it."""


@dataclass(frozen=True)
class Unchanged:
    """Its stamp is as it was, so it was not read."""

    document: str


@dataclass(frozen=True)
class Gone:
    """Deleted or turned private. It leaves the index at once."""

    document: str


@dataclass(frozen=True)
class Skipped:
    """Unusable as it is, so it leaves the index, and the operator is told why."""

    document: str
    why: str


@dataclass(frozen=True)
class Failed:
    """Not readable just now. The copy in the index stays, and the operator is told why."""

    document: str
    why: str


Entry = Document | Unchanged | Gone | Skipped | Failed


class Report(BaseModel):
    """How far a pass over a source has come."""

    read: int = 0
    changed: int = 0
    removed: int = 0
    embedded: int = 0
    unread: int = 0
    problems: list[tuple[str, str]] = []
    """The first of the unread documents, each with its cause."""

    def complain(self, document: str, why: str) -> None:
        self.unread += 1
        if len(self.problems) < _MOST_PROBLEMS:
            self.problems.append((storable(document[:300]), storable(why[:500])))
