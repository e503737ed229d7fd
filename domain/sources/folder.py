"""A folder of files, or one file."""

from typing import Literal

from pydantic import Field

from domain.sources.base import Source


class FolderSource(Source):
    kind: Literal["folder"]
    path: str
    url: str | None = None
    ocr: bool = False
    ocr_language: str = Field("eng", pattern=r"^\w{1,20}(\+\w{1,20}){0,9}$")
    """Tesseract's codes, as in `eng+deu`."""
