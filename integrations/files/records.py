"""The records of a CSV file. One that is broken or huge costs none of those after it."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from integrations.files.lines import MAX_ROW_BYTES, TOO_LARGE, Line, Lines, Problem, open_lines

_BROKEN_QUOTE = 'A quote is broken. Put quotes around the whole cell, and double each quote inside it ("").'

# The csv module's own limit, 128 KB a cell, is shared by the whole process.
csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_ROW_BYTES))


@dataclass(frozen=True)
class Record:
    line: int
    cells: list[str]
    doubtful: bool
    """It follows a broken quote, so it may be only a line of that row's text."""


class _Oversized(Exception):
    def __init__(self, quotes: int) -> None:
        self.quotes = quotes


def read_records(path: Path, separator: str) -> Iterator[Record | Problem]:
    """Every record that is not blank."""
    with open_lines(path) as lines:
        broken_until = 0
        for first in lines:
            start = lines.number
            second_line = lines.place() if first.quotes else None
            # A quote left open here would fail where the last one did. Not following it keeps reading linear.
            following = lines if start >= broken_until else iter(())
            try:
                cells = _cells(chain([first], following), separator)
            except _Oversized as row:
                if not _skip_quoted(following, row.quotes) and second_line:
                    broken_until = max(broken_until, lines.number)
                    lines.return_to(second_line)
                    yield Problem(
                        path.name, start, TOO_LARGE if first.size > MAX_ROW_BYTES else _BROKEN_QUOTE
                    )
                else:
                    yield Problem(path.name, start, TOO_LARGE + _extent(start, lines))
            except csv.Error:
                broken_until = max(broken_until, lines.number)
                if second_line:
                    lines.return_to(second_line)
                yield Problem(path.name, start, _BROKEN_QUOTE)
            else:
                if any(cells):
                    yield Record(start, cells, doubtful=start <= broken_until)


def _cells(lines: Iterator[Line], separator: str) -> list[str]:
    reader = csv.reader(_within_limit(lines), delimiter=separator, skipinitialspace=True, strict=True)
    return [cell.strip() for cell in next(reader)]


def _within_limit(lines: Iterator[Line]) -> Iterator[str]:
    size = quotes = 0
    for line in lines:
        size += line.size
        quotes += line.quotes
        if size > MAX_ROW_BYTES:
            raise _Oversized(quotes)
        yield line.text
        size += len("\n")


def _skip_quoted(lines: Iterator[Line], quotes: int) -> bool:
    """Reads on until the quotes pair up, and says whether they ever do."""
    while quotes % 2:
        if (line := next(lines, None)) is None:
            return False
        quotes += line.quotes
    return True


def _extent(start: int, lines: Lines) -> str:
    return f" It ends on line {lines.number}." if lines.number > start else ""
