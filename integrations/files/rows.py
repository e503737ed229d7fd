"""The one place that reads the rows of a .csv, .tsv or .jsonl file."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, islice, repeat
from pathlib import Path

from domain.errors import BadInput
from domain.messages import parse_json
from integrations.files.columns import cell_names, folded
from integrations.files.lines import MAX_ROW_BYTES, TOO_LARGE, Line, Problem, open_lines
from integrations.files.records import Record, read_records

__all__ = ["SUFFIXES", "Problem", "Row", "has_rows", "read_columns", "read_rows"]

SUFFIXES = (".csv", ".tsv", ".jsonl")
_SEPARATORS = ",;\t|"
_DECLARED_SEPARATOR = re.compile(r'"?sep=([^"\n])', re.IGNORECASE)
_HEADER_WITHIN = 20
# Keys of JSON rows can be data, such as ids, and then there is no end to them.
_MAX_KEYS = 1000


@dataclass(frozen=True)
class Row:
    line: int
    """Where it starts."""
    cells: Mapping[str, object]
    """Wanted columns under the caller's spelling, and the others in snake_case. From a CSV, all are text."""


def has_rows(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES


def read_rows(path: Path, wanted: Collection[str]) -> Iterator[Row | Problem]:
    """Streams the rows that are not blank. `wanted` finds the header, and none of it has to be there."""
    return _json_rows(path, wanted) if _is_json(path) else _csv_rows(path, wanted)


def read_columns(path: Path, wanted: Collection[str]) -> list[str]:
    """The names as the file spells them. For JSONL, the keys of all rows."""
    if not _is_json(path):
        _, header = _find_header(path, wanted)
        return [name for name in header.cells if name]
    known = {folded(name) for name in wanted}
    keys: dict[str, None] = {}
    for row in _json_objects(path):
        if isinstance(row, Row):
            keys |= {key: None for key in row.cells if len(keys) < _MAX_KEYS or folded(key) in known}
    return list(keys)


def _is_json(path: Path) -> bool:
    if not has_rows(path):
        raise BadInput(f"{path.name} is not a kind of file with rows. Save it as {', '.join(SUFFIXES)}.")
    return path.suffix.lower() == ".jsonl"


def _json_rows(path: Path, wanted: Collection[str]) -> Iterator[Row | Problem]:
    for row in _json_objects(path):
        if isinstance(row, Problem):
            yield row
            continue
        try:
            yield Row(row.line, dict(zip(cell_names(row.cells, wanted), row.cells.values(), strict=True)))
        except BadInput as error:
            yield Problem(path.name, row.line, str(error))


def _json_objects(path: Path) -> Iterator[Row | Problem]:
    with open_lines(path) as lines:
        for line in lines:
            try:
                if line.size > MAX_ROW_BYTES or line.text.strip():
                    yield Row(lines.number, _json_object(line))
            except BadInput as error:
                yield Problem(path.name, lines.number, str(error))


def _json_object(line: Line) -> dict[str, object]:
    if line.size > MAX_ROW_BYTES:
        raise BadInput(TOO_LARGE)
    try:
        # Files that were joined with `cat` keep a byte-order mark at each seam.
        value = parse_json(line.text.removeprefix("\ufeff").rstrip())
    except BadInput as error:
        raise BadInput(f"{error} Write one whole object on each line.") from None
    if not isinstance(value, dict):
        raise BadInput("The row is not a JSON object. Write one object, {…}, on each line.")
    return value


def _csv_rows(path: Path, wanted: Collection[str]) -> Iterator[Row | Problem]:
    separator, header = _find_header(path, wanted)
    try:
        names = cell_names(header.cells, wanted)
    except BadInput as error:
        raise BadInput(str(Problem(path.name, header.line, str(error)))) from None
    width = max(position for position, name in enumerate(header.cells, 1) if name)
    for record in read_records(path, separator):
        if (record.line or 0) <= header.line:
            continue
        if isinstance(record, Problem):
            yield record
        elif _is_repeated(header, record):
            continue
        elif any(record.cells[width:]):
            counts = f"The row has {len(record.cells)} cells and the header has {width}."
            yield Problem(
                path.name, record.line, f"{counts} Put quotes around a cell with {separator!r} in it."
            )
        elif record.doubtful and len(record.cells) < width:
            yield Problem(
                path.name, record.line, "This seems to belong to the broken row above. Mend that one."
            )
        else:
            yield Row(record.line, dict(zip(names[:width], chain(record.cells, repeat("")), strict=False)))


def _is_repeated(header: Record, record: Record) -> bool:
    """Exports that were joined or paged repeat their header."""
    return [record.cells[0].removeprefix("\ufeff"), *record.cells[1:]] == header.cells


def _find_header(path: Path, wanted: Collection[str]) -> tuple[str, Record]:
    """The separator and the early record that give the most wanted columns. What is above it is a title."""
    with open_lines(path) as lines:
        first = next(lines, None)
    declared = first and _DECLARED_SEPARATOR.match(first.text)
    usual = "\t" if path.suffix.lower() == ".tsv" else ","
    candidates = [
        (separator, record)
        for separator in (declared[1] if declared else dict.fromkeys(usual + _SEPARATORS))
        for record in islice(read_records(path, separator), _HEADER_WITHIN)
        if isinstance(record, Record) and not (declared and record.line == 1)
    ]
    if not candidates:
        raise BadInput(
            f"{path.name} is empty or has no readable header. Start it with a row of column names."
        )
    known = {folded(name) for name in wanted}

    def likeness(candidate: tuple[str, Record]) -> tuple[int, bool, int]:
        _, record = candidate
        names = {folded(cell) for cell in record.cells if cell}
        return len(names & known), len(names) > 1, -record.line

    return max(candidates, key=likeness)
