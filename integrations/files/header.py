"""Finding a CSV file's separator and its row of column names."""

import re
from collections.abc import Collection
from itertools import islice
from pathlib import Path

from domain.errors import BadInput
from integrations.files.columns import folded
from integrations.files.lines import Problem, open_lines
from integrations.files.records import Record, read_records

_SEPARATORS = ",;\t|"
_DECLARED_SEPARATOR = re.compile(r'"?sep=([^" \n])', re.IGNORECASE)
_HEADER_WITHIN = 20


def find_header(path: Path, wanted: Collection[str]) -> tuple[str, Record]:
    """The separator and the early record that give the most wanted columns. What is above it is a title."""
    known = {folded(name) for name in wanted}
    starts = _starts(path)

    def likeness(candidate: tuple[str, Record]) -> tuple[int, bool, int]:
        _, record = candidate
        names = {folded(cell) for cell in record.cells if cell}
        return len(names & known), len(names) > 1, -record.line

    candidates = [(mark, record) for mark, start in starts.items() for record in start if isinstance(record, Record)]
    best = max(candidates, key=likeness, default=None)
    start = starts[best[0]] if best else next(iter(starts.values()))
    if best and (likeness(best)[0] or isinstance(start[0], Record)):
        return best
    if start and isinstance(start[0], Problem):
        raise BadInput(str(start[0]))
    raise BadInput(f"{path.name} is empty. Start it with a row of column names.")


def _starts(path: Path) -> dict[str, list[Record | Problem]]:
    """The first records as each possible separator splits them, the likeliest first."""
    with open_lines(path) as lines:
        first = next(lines, None)
    if first and (declared := _DECLARED_SEPARATOR.match(first.text)):
        records = islice(read_records(path, declared[1]), _HEADER_WITHIN)
        return {declared[1]: [record for record in records if record.line != 1]}
    usual = "\t" if path.suffix.lower() == ".tsv" else ","
    marks = dict.fromkeys(usual + _SEPARATORS)
    return {mark: list(islice(read_records(path, mark), _HEADER_WITHIN)) for mark in marks}
