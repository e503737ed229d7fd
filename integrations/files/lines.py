"""The lines of a text file, of which none is held whole if it is huge."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from domain.errors import BadInput

MAX_ROW_BYTES = 1_000_000
TOO_LARGE = "The row is over the limit of 1 MB (1,000,000 bytes). Shorten or remove it."


@dataclass(frozen=True)
class Problem:
    """Something in a file that could not be read, and that does not stop the rest."""

    file: str
    line: int | None
    cause: str

    def __str__(self) -> str:
        return f"{self.file} line {self.line}: {self.cause}" if self.line else f"{self.file}: {self.cause}"


@dataclass(frozen=True)
class Line:
    text: str
    """Only the start, where `size` is past the limit."""
    size: int
    quotes: int


class Lines:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self.number = 0

    def __iter__(self) -> "Lines":
        return self

    def __next__(self) -> Line:
        text = piece = self._stream.readline(MAX_ROW_BYTES + 1)
        if not text:
            raise StopIteration
        size = quotes = 0
        while piece:
            size += len(piece.removesuffix("\n").encode(errors="surrogatepass"))
            quotes += piece.count('"')
            piece = "" if piece.endswith("\n") else self._stream.readline(MAX_ROW_BYTES)
        self.number += 1
        return Line(text, size, quotes)

    def place(self) -> tuple[int, int]:
        return self._stream.tell(), self.number

    def return_to(self, place: tuple[int, int]) -> None:
        position, self.number = place
        self._stream.seek(position)


@contextmanager
def open_lines(path: Path) -> Iterator[Lines]:
    try:
        with path.open(encoding="utf-8-sig", errors="surrogatepass") as stream:
            lines = Lines(stream)
            yield lines
    except UnicodeDecodeError as error:
        line = lines.number + 1 + error.object.count(b"\n", 0, error.start)
        cause = 'The file is not UTF-8 text. Save it as UTF-8 (in a spreadsheet, "CSV UTF-8").'
        raise BadInput(str(Problem(path.name, line, cause))) from None
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror or error}. Check the path.") from None
