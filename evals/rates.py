"""Measures that count cases, and the tables that go with them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import fmean
from typing import Self

from domain.values import Value
from evals.intervals import Estimate, estimate

_BINS = 10
# With more labels a full table is unreadable, and the commonest confusions are listed instead.
_WIDEST = 12


class Rate(Estimate):
    count: int
    of: int

    def __str__(self) -> str:
        return f"{super().__str__()}  {self.count:,} of {self.of:,}"


def rates(trials: Mapping[str, Iterable[bool]]) -> dict[str, Rate]:
    """A measure that no case bears on is left out."""
    listed = {name: list(results) for name, results in trials.items()}
    return {
        name: Rate(**dict(estimate(results)), count=sum(results), of=len(results))
        for name, results in listed.items()
        if results
    }


def total_cost(costs: Iterable[float | None]) -> float | None:
    """None if any price is unknown."""
    listed = list(costs)
    return None if None in listed else round(sum(filter(None, listed)), 6)


class Confusion(Value):
    counts: dict[str, dict[str, int]]
    """By what was expected, then by what came out."""

    @classmethod
    def of(cls, pairs: Iterable[tuple[str, str]]) -> Self:
        counts: dict[str, dict[str, int]] = {}
        for (expected, got), count in sorted(Counter(pairs).items()):
            counts.setdefault(expected, {})[got] = count
        return cls(counts=counts)

    def __str__(self) -> str:
        labels = sorted({*self.counts, *(got for row in self.counts.values() for got in row)})
        return "\n  ".join(self._table(labels) if len(labels) <= _WIDEST else self._commonest())

    def _table(self, labels: Sequence[str]) -> Iterator[str]:
        width = max(map(len, labels)) + 4
        yield "expected in rows, given in columns"
        yield " " * width + "".join(f"{number:>6}" for number in range(1, len(labels) + 1))
        for number, label in enumerate(labels, 1):
            cells = "".join(f"{self.counts.get(label, {}).get(got, '.'):>6}" for got in labels)
            yield f"{number:>2} {label:<{width - 3}}{cells}"

    def _commonest(self) -> Iterator[str]:
        wrong = Counter(
            {(label, got): n for label, row in self.counts.items() for got, n in row.items() if got != label}
        )
        yield "the commonest mistakes"
        yield from (f"{count:>5}  {label} taken for {got}" for (label, got), count in wrong.most_common(_WIDEST))


class Bin(Value):
    cases: int
    confidence: float
    accuracy: float


class Calibration(Value):
    error: float
    """The gap between confidence and accuracy in ten equal bins, weighted by their cases."""
    bins: list[Bin]

    @classmethod
    def of(cls, guesses: Sequence[tuple[float, bool]]) -> Self:
        groups: dict[int, list[tuple[float, bool]]] = {}
        for guess in sorted(guesses):
            groups.setdefault(min(int(guess[0] * _BINS), _BINS - 1), []).append(guess)
        bins = [
            Bin(cases=len(group), confidence=fmean(sure for sure, _ in group), accuracy=fmean(hit for _, hit in group))
            for group in groups.values()
        ]
        return cls(error=sum(one.cases * abs(one.confidence - one.accuracy) for one in bins) / len(guesses), bins=bins)

    def __str__(self) -> str:
        rows = (f"confidence {one.confidence:.2f}: {one.accuracy:.2f} right, of {one.cases:,}" for one in self.bins)
        return "\n  ".join([f"error {self.error:.3f}", *rows])
