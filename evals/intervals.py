"""How far a figure from a sample of cases can be trusted."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from math import sqrt
from statistics import fmean
from typing import Self

import numpy as np

from domain.values import Value

_Z = 1.96


class Estimate(Value):
    """A mean and its 95% interval."""

    mean: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.mean:.3f} ({self.low:.3f} to {self.high:.3f})"


def estimate(scores: Sequence[float], groups: Sequence[Hashable] | None = None) -> Estimate:
    """Wilson's interval for scores from 0 to 1, at the sample size that their spread is worth.

    Cases of one group, such as the turns of a conversation, tend to fail together, and so count for less.
    Unlike a bootstrap, this does not call five successes in five a certainty.
    """
    mean = fmean(scores)
    residuals: defaultdict[Hashable, float] = defaultdict(float)
    for group, score in zip(groups or range(len(scores)), scores, strict=True):
        residuals[group] += score - mean
    variance = sum(residual**2 for residual in residuals.values()) / len(scores) ** 2
    size = mean * (1 - mean) / variance if variance > 1e-12 else len(residuals)
    pull = _Z**2 / size
    middle = (mean + pull / 2) / (1 + pull)
    reach = sqrt(pull * mean * (1 - mean) + pull**2 / 4) / (1 + pull)
    return Estimate(mean=mean, low=max(middle - reach, 0), high=min(middle + reach, 1))


class Latency(Value):
    p50: float
    p95: float

    @classmethod
    def of(cls, milliseconds: Sequence[float]) -> Self:
        p50, p95 = np.percentile(milliseconds, [50, 95]).round(1)
        return cls(p50=p50, p95=p95)

    def __str__(self) -> str:
        return f"p50 {self.p50:.0f} ms, p95 {self.p95:.0f} ms"
