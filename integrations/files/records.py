"""The records of a CSV file. One that is broken or huge costs none of those after it."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, tee
from pathlib import Path

from integrations.files.lines import MAX_ROW_BYTES, TOO_LARGE, Line, Problem, open_lines

BROKEN_QUOTE = 'A quote is broken. Put quotes around the whole cell, and double each quote inside it ("").'

# The csv module's own limit, 128 KB a cell, is shared by the whole process.
csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_ROW_BYTES))


@dataclass(frozen=True)
class Record:
    line: int
    cells: list[str]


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
            except (csv.Error, _Oversized) as error:
                if isinstance(error, _Oversized) and _skip_quoted(following, error.quotes):
                    extent = f" It ends on line {lines.number}." if lines.number > start else ""
                    yield Problem(path.name, start, TOO_LARGE + extent)
                    continue
                broken_until = max(broken_until, lines.number)
                if second_line:
                    lines.return_to(second_line)
                yield Problem(path.name, start, TOO_LARGE if first.size > MAX_ROW_BYTES else BROKEN_QUOTE)
            else:
                if any(cells):
                    yield Record(start, cells)


def _cells(lines: Iterator[Line], separator: str) -> list[str]:
    texts, again = tee(_within_limit(lines))
    # Strict mode finds a broken quote, but also refuses the harmless space in `"a" , "b"`.
    padding = re.compile(rf'" +(?={re.escape(separator)}|$)')
    unpadded = (padding.sub('"', text) for text in texts)
    next(csv.reader(unpadded, delimiter=separator, skipinitialspace=True, strict=True))
    return [cell.strip() for cell in next(csv.reader(again, delimiter=separator, skipinitialspace=True))]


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
