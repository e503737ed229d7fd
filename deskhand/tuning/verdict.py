"""Whether a tuned reranker has beaten the one that serves."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np

from domain.values import Value

_RESAMPLES = 2000
# A reranker that is no better comes out ahead half the time. With this margin, it wins about one time in ten.
SURE_ENOUGH = 0.9


class Verdict(Value):
    before: float
    after: float
    ahead: float
    """The share of resamples in which the tuned reranker has the higher mean."""

    @property
    def wins(self) -> bool:
        return self.after > self.before and self.ahead >= SURE_ENOUGH


def compare(before: Sequence[Sequence[float]], after: Sequence[Sequence[float]]) -> Verdict:
    """Each holds a score for each pair of each group. Whole groups are resampled, as their pairs move together."""
    gains = np.array([sum(new) - sum(old) for old, new in zip(before, after, strict=True)])
    random = np.random.default_rng(0)
    ahead = fmean(float(random.choice(gains, len(gains)).sum() > 1e-9) for _ in range(_RESAMPLES))
    return Verdict(before=_mean(before), after=_mean(after), ahead=ahead)


def _mean(groups: Sequence[Sequence[float]]) -> float:
    return fmean(score for group in groups for score in group)
