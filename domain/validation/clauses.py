"""Sentences cut into the smallest parts that claim something: clauses, and the cells of tables."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from domain.validation.sentences import Sentence, any_of
from domain.validation.terms import terms
from domain.wording import wording

_RULES = wording("domain", "validation_words")["clauses"]
_BREAKS, _SOFT_BREAKS, _VERBS, _NEGATORS, _CONDITIONS, _QUALIFIERS = (
    frozenset(_RULES[name].split())
    for name in ("breaks", "soft_breaks", "verbs", "negators", "conditions", "qualifiers")
)
_IDIOMS = any_of(_RULES["idioms"])
# Bounds the work on a sentence that never ends.
_LONGEST = 60


@dataclass(frozen=True)
class Clause:
    text: Sentence
    sentence: Sentence
    labels: frozenset[str] = frozenset()
    """For a cell, the terms that head its row and its column."""
    heading: frozenset[str] = frozenset()
    """The terms of the nearest heading above."""

    @cached_property
    def terms(self) -> frozenset[str]:
        return terms(self.text.keys) | self.labels

    @cached_property
    def names(self) -> frozenset[str]:
        """The terms that have a capital letter."""
        return terms(token.key for token in self.text.tokens if self.text.source[token.start].isupper())

    @cached_property
    def negator(self) -> int | None:
        """Where the negation stands among the tokens."""
        places = [index for index, key in enumerate(self.text.keys) if key in _NEGATORS]
        if places:
            idioms = {idiom.tokens[0] for idiom in self.text.find(_IDIOMS)}
            places = [index for index in places if self.text.tokens[index] not in idioms]
        return places[0] if places else None

    @property
    def negated(self) -> bool:
        return self.negator is not None

    @cached_property
    def supposed(self) -> bool:
        """A condition or a question, which claims nothing."""
        return self.sentence.keys[-1] == "?" or not _CONDITIONS.isdisjoint(self.text.keys[:1])

    @cached_property
    def qualifiers(self) -> frozenset[str]:
        return _QUALIFIERS.intersection(self.sentence.keys)


def clauses(sentences: Sequence[Sentence]) -> Iterator[Clause]:
    header: list[Sentence] = []
    heading: frozenset[str] = frozenset()
    for sentence in sentences:
        if "|" in sentence.keys:
            cells = _cells(sentence)
            yield from _row(sentence, cells, header)
            header = header or cells
            continue
        header = []
        if sentence.keys[0] == "#":
            heading = terms(sentence.keys)
        for first, stop in pairwise([0, *_cuts(sentence.keys), len(sentence.keys)]):
            yield Clause(sentence.part(first, stop), sentence, heading=heading)


def _cells(row: Sentence) -> list[Sentence]:
    bars = [index for index, key in enumerate(row.keys) if key == "|"]
    edges = bars if bars[0] == 0 else [-1, *bars]
    return [row.part(bar + 1, stop) for bar, stop in pairwise([*edges, len(row.keys)])]


def _row(row: Sentence, cells: list[Sentence], header: list[Sentence]) -> Iterator[Clause]:
    label = terms(cells[0].keys[:_LONGEST]) if header else frozenset()
    for column, cell in enumerate(cells):
        above = header[column].keys[:_LONGEST] if column < len(header) else []
        for first in range(0, len(cell.tokens), _LONGEST):
            yield Clause(cell.part(first, first + _LONGEST), row, label | terms(above))


def _cuts(keys: list[str]) -> Iterator[int]:
    start = 0
    for index, key in enumerate(keys):
        if index > start and (
            key in _BREAKS
            or index - start >= _LONGEST
            or (key in _SOFT_BREAKS and _divides(keys[start:index], keys[index : index + 9]))
        ):
            yield index
            start = index


def _divides(before: list[str], after: list[str]) -> bool:
    if after[0] == "," and before[0] in _CONDITIONS:
        return True
    return _stands_alone(before) and _stands_alone(after)


def _stands_alone(keys: list[str]) -> bool:
    return any(key in _VERBS or key[0].isdigit() for key in keys)
