"""Questions with the documents that answer them, and which of them to hold aside."""

from collections.abc import Hashable, Iterator, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any

from pydantic import ValidationError, field_validator
from scipy.cluster.hierarchy import DisjointSet

from domain.errors import BadInput, TooLarge, complaints
from domain.messages import parse_json
from evals.retrieve import Question
from integrations.files.rows import Problem, read_rows

MAX_PAIRS = 20_000
# With fewer, so few are held aside that a win could not be told from luck.
MIN_GROUPS = 40
_HELD_SHARE = 0.25
_NAMED = 10


class Pair(Question):
    dialogue: str | None = None

    @field_validator("history", mode="before")
    @classmethod
    def _history_from_a_cell(cls, cell: Any) -> Any:
        return _json(cell) if isinstance(cell, str) else cell

    @field_validator("gold_ids", mode="before")
    @classmethod
    def _ids_from_a_cell(cls, cell: Any) -> Any:
        if not isinstance(cell, str):
            return cell
        return _json(cell) if cell.startswith("[") else [one.strip() for one in cell.split(";") if one.strip()]


Group = list[Pair]


def read_pairs(path: Path) -> list[Pair]:
    pairs: list[Pair] = []
    problems: list[Problem] = []
    for row in read_rows(path, [field.alias or name for name, field in Pair.model_fields.items()]):
        if len(pairs) + len(problems) == MAX_PAIRS:
            raise TooLarge(f"{path.name} is over the limit of {MAX_PAIRS:,} rows.")
        if isinstance(row, Problem):
            problems.append(row)
            continue
        try:
            pairs.append(Pair.model_validate({"id": row.line} | {k: v for k, v in row.cells.items() if v != ""}))
        except ValidationError as error:
            causes = "; ".join(f"`{field}`: {problem}" for field, problem in complaints(error))
            problems.append(Problem(path.name, row.line, causes))
    if problems:
        more = [f"And {len(problems) - _NAMED:,} more."] if len(problems) > _NAMED else []
        raise BadInput("\n".join(["Some rows cannot be read.", *map(str, problems[:_NAMED]), *more]))
    return pairs


def split(pairs: Sequence[Pair]) -> tuple[list[Pair], list[Group]]:
    """The pairs to train on, and the groups to hold aside. The rows' order makes no difference to which is which."""
    groups = sorted(_groups(pairs), key=_lot)
    if len(groups) < MIN_GROUPS:
        raise BadInput(
            f"Too few pairs. Tuning needs at least {MIN_GROUPS} different questions or dialogues, each with `gold_ids` "
            f"that name a document which customers can read, and there are {len(groups)}."
        )
    held = round(len(groups) * _HELD_SHARE)
    return [pair for group in groups[held:] for pair in group], groups[:held]


def _lot(group: Group) -> tuple[bytes, list[str]]:
    """As good as random, and the same in each run."""
    return sha256(min(map(_opening, group)).encode()).digest(), sorted(pair.question for pair in group)


def _groups(pairs: Sequence[Pair]) -> list[Group]:
    joined = DisjointSet(range(len(pairs)))
    first: dict[Hashable, int] = {}
    for number, pair in enumerate(pairs):
        for tie in _ties(pair):
            joined.merge(number, first.setdefault(tie, number))
    return [[pairs[number] for number in sorted(subset)] for subset in joined.subsets()]


def _ties(pair: Pair) -> Iterator[Hashable]:
    """Pairs that share any of these would give each other's answers away."""
    if pair.dialogue:
        yield "dialogue", pair.dialogue
    if not (pair.dialogue and pair.history):
        yield "opening", _opening(pair)
    # "Yes" is a different question in each dialogue, unless it has the same answer.
    yield from (("answer", _words(pair.question), gold) for gold in pair.gold_ids)


def _opening(pair: Pair) -> str:
    """The customer's first words. An agent's greeting would be the same in every dialogue."""
    return _words(next((said.text for said in pair.history if said.remark.speaker == "customer"), pair.question))


def _words(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def _json(cell: str) -> Any:
    try:
        return parse_json(cell)
    except BadInput:
        raise ValueError("must be a JSON list") from None
