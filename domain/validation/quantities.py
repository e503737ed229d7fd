"""Numerals with what they measure: the unit, the rate and the bound."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import dropwhile, takewhile

from domain.validation.clauses import Clause
from domain.validation.numerals import ARTICLES, OPENERS, Numeral, numeral
from domain.validation.sentences import Sentence, any_of
from domain.validation.terms import is_content, listed, stem, term, terms
from domain.wording import wording

_FACTS = wording("domain", "validation_facts")
_WEAK, _RATE_WORDS, _FILLERS, _WORKING = (
    frozenset(_FACTS[name].split()) for name in ("weak_numbers", "rate_words", "fillers", "working")
)
_BOUNDS = {name: any_of([f"(?:{_FACTS[name][0]})(?: [$€£])?$"]) for name in ("upper_bounds", "lower_bounds")}
_PERIODS = {word: term(rate) for rate, words in _FACTS["periods"].items() for word in (rate, *words.split())}
_DURATIONS = frozenset(_FACTS["durations"].split())
_RANGE_WORDS = ("-", "–", "to", "or", "and")
_REACH = 10


def _units() -> dict[str, list[tuple[str, float]]]:
    units = defaultdict(list)
    for kind, sizes in _FACTS["units"].items():
        for names, size in sizes.items():
            for name in names.split():
                units[stem(name)].append((kind, size))
    return dict(units)


_UNITS = _units()
UNIT_TERMS = listed(" ".join(names for sizes in _FACTS["units"].values() for names in sizes).split())


@dataclass(frozen=True)
class Quantity:
    clause: Clause
    first: int
    stop: int
    values: tuple[float | str, ...]
    """As written, whatever the unit."""
    readings: frozenset[tuple[str, float | str]]
    """Each kind of measure that it can be, with its size. Empty for a count."""
    nouns: frozenset[str]
    rates: frozenset[str]
    """For "$5 per seat per month", the terms of "seat" and "monthly"."""
    weak: bool

    @property
    def text(self) -> Sentence:
        return self.clause.text.part(self.first, self.stop)

    @property
    def kinds(self) -> set[str]:
        return {kind.removeprefix("working ") for kind, _ in self.readings}

    @property
    def unit(self) -> str:
        """As written, for a length of time."""
        written = self.text.keys
        return stem(written[-1]) + "".join(_WORKING.intersection(written)) if "time" in self.kinds else ""

    @property
    def periodic(self) -> bool:
        return not self.rates.isdisjoint(_PERIODS.values())

    @property
    def bound(self) -> str | None:
        lead = " ".join(self.clause.text.keys[max(self.first - 5, 0) : self.first])
        return next((name for name, pattern in _BOUNDS.items() if pattern.search(lead)), None)


def quantities(clause: Clause) -> Iterator[Quantity]:
    keys, stop = clause.text.keys, 0
    for index, key in enumerate(keys):
        if index < stop or not (key in OPENERS or key[0].isdecimal()):
            continue
        if found := numeral(keys[index : index + _REACH]):
            quantity = _measure(clause, index, found)
            if key in ARTICLES and not _is_a_span(quantity):
                continue
            yield quantity
            stop = quantity.stop


def _is_a_span(quantity: Quantity) -> bool:
    """ "Within a week" gives a length of time. "$9 a month", "a $5 fee" and "a second key" do not."""
    if quantity.text.keys[1:] == ["second"]:
        return False
    before = quantity.clause.text.keys[max(quantity.first - 2, 0) : quantity.first]
    is_rate = any(key[0].isdigit() or key in OPENERS for key in before) and before[-1] not in _DURATIONS
    return "time" in quantity.kinds and not is_rate


def _measure(clause: Clause, first: int, found: Numeral) -> Quantity:
    keys, stop = clause.text.keys, first + found.length
    if found.kind:
        readings = frozenset((found.kind, value) for value in found.values)
        return Quantity(clause, first, stop, found.values, readings, frozenset(), frozenset(), weak=False)
    after = keys[stop : stop + _REACH]
    rest = _past_range(after)
    units, length = _unit(rest)
    # "In a minute" is a manner of speaking. "One minute" and "within a minute" are not.
    exact = bool(units) and (keys[first] == "one" or keys[first - 1 : first] == ["within"])
    weak = found.length == 1 and keys[first] in _WEAK and not exact
    if first and not keys[first - 1].isalnum() and keys[first - 1] in _UNITS and keys[first - 1] != "%":
        first -= 1
        units, length, rest = _UNITS[keys[first]], 0, after
    elif rest is after:
        stop += length
    if units and rest[length : length + 3] == ["and", "a", "half"] and isinstance(found.values[0], int | float):
        found, stop = Numeral(found.length, (found.values[0] + 0.5,)), stop + 3
    nouns = [] if units else list(takewhile(is_content, dropwhile(_FILLERS.__contains__, rest)))[:3]
    return Quantity(
        clause,
        first,
        stop,
        found.values,
        frozenset((kind, round(v * size, 6)) for kind, size in units for v in found.values if not isinstance(v, str)),
        terms(nouns),
        frozenset(_rates(rest[length:])),
        weak,
    )


def _past_range(after: list[str]) -> list[str]:
    """In "3 to 5 days", the unit of 3 stands after 5."""
    if len(after) > 2 and after[0] in _RANGE_WORDS and after[1] != "-" and (end := numeral(after[1:])):
        return after[1 + end.length :]
    return after


def _unit(after: list[str]) -> tuple[list[tuple[str, float]], int]:
    for index, key in enumerate(after):
        if key not in _FILLERS and key not in _WORKING:
            # "Hourly" has the stem of "hour", and is a rate.
            units = [] if key.endswith("ly") else _UNITS.get(stem(key), [])
            prefix = "" if _WORKING.isdisjoint(after[:index]) else "working "
            return [(prefix + kind, size) for kind, size in units], index + 1 if units else 0
    return [], 0


def _rates(after: list[str]) -> Iterator[str]:
    for earlier, before, key in zip(["", "", *after], ["", *after], after[:8], strict=False):
        if key[0].isdecimal() or key in (",", *_RANGE_WORDS):
            return
        if key in _PERIODS:
            if key.endswith("ly") or (before in _RATE_WORDS and earlier not in _DURATIONS) or earlier == "each":
                yield _PERIODS[key]
        elif before == "per" and is_content(key):
            yield term(key)
