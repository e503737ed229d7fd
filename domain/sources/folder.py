"""A folder of files."""

from typing import Literal

from domain.sources.base import Source


class FolderSource(Source):
    kind: Literal["folder"]
    path: str
    url: str | None = None
