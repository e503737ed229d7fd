"""What scoring a step gives back, for a program and for a person."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from domain.values import Value
from evals.intervals import Estimate
from evals.rates import Rate

_MISSES_SHOWN = 20


@dataclass(frozen=True)
class Report:
    measures: Mapping[str, Estimate]
    """The first is the headline, which `--fail-under` checks."""
    facts: Mapping[str, object]
    """Counts and timings."""
    cases: Sequence[Value]
    misses: Mapping[str, str]
    """What went wrong, by the case's id, worst first."""

    @property
    def headline(self) -> tuple[str, float]:
        name, first = next(iter(self.measures.items()))
        return name, first.mean

    def as_json(self) -> dict[str, object]:
        means = {name: one.mean for name, one in self.measures.items()}
        intervals = {name: [one.low, one.high] for name, one in self.measures.items()}
        counts = {name: [one.count, one.of] for name, one in self.measures.items() if isinstance(one, Rate)}
        summary = {**means, "intervals": intervals, "counts": counts, **self.facts, "misses": list(self.misses)}
        return {"summary": summary, "cases": self.cases}

    def lines(self) -> Iterator[str]:
        if self.misses:
            yield f"Misses: {len(self.misses):,}"
            yield from (f"  {name}: {why}" for name, why in list(self.misses.items())[:_MISSES_SHOWN])
            yield "  --json lists the rest.\n" if len(self.misses) > _MISSES_SHOWN else ""
        yield from (f"{name:<20}{value}" for name, value in {**self.facts, **self.measures}.items())
        yield "In brackets: 95% intervals."
