"""What the classifier has learnt, and the cache that keeps it."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock

from domain.triage import Signal
from engines.local import features
from engines.local.examples import Example
from engines.local.layers import Layers
from retrieval.encoders import Floats

LEARNT_SIGNALS = (Signal.ANGRY, Signal.WANTS_PERSON)
# The weights depend on these files, so a change to any of them trains again.
_METHOD = ("heads.py", "training.py", "features.py", "layers.py", "signals.py", "data/cues.toml")


@dataclass(frozen=True)
class Reading:
    """The chance of each label, which sum to one, and of each learnt signal."""

    labels: dict[str, float]
    signals: dict[Signal, float]


@dataclass(frozen=True)
class Heads:
    """Kernel ridge regression. Weights have a column for each label, and then for each learnt signal."""

    labels: list[str]
    centre: Floats
    spread: Floats
    rarity: Floats
    examples: Floats
    example_weights: Floats
    wording_weights: Floats
    slopes: Floats
    offsets: Floats

    def read(self, layers: Layers, texts: Sequence[str]) -> list[Reading]:
        directions = features.directions(layers.embed(texts), self.centre, self.spread)
        scores = features.likeness(directions, self.examples) @ self.example_weights
        scores += features.wording(texts, self.rarity) @ self.wording_weights
        return [self._reading(odds) for odds in np.exp((scores * self.slopes + self.offsets).astype(float))]

    def _reading(self, odds: Floats) -> Reading:
        labels, signals = np.split(odds, [len(self.labels)])
        return Reading(
            dict(zip(self.labels, (labels / labels.sum()).tolist(), strict=True)),
            dict(zip(LEARNT_SIGNALS, (signals / (1 + signals)).tolist(), strict=True)),
        )


def trained_heads(layers: Layers, examples: Sequence[Example], cache: Path) -> Heads:
    def trained() -> dict[str, Any]:
        # Later starts do without SciPy's solvers, which are slow to import.
        from engines.local.training import train

        return vars(train(layers, examples))

    weights = cached(cache, source_digest(_METHOD, examples), trained)
    return Heads(labels=weights.pop("labels").tolist(), **weights)


def source_digest(files: Sequence[str], data: object) -> str:
    """A name that changes with `data`, and with any of these files of this package."""
    sources = [(Path(__file__).parent / name).read_bytes() for name in files]
    return hashlib.sha256(repr((sources, data)).encode()).hexdigest()[:24]


def cached(cache: Path, name: str, make: Callable[[], Mapping[str, Any]]) -> dict[str, Any]:
    """Arrays that are made on first use. A process that arrives meanwhile waits, and reads the result."""
    path = cache / "heads" / f"{name}.npz"
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            # Renamed when whole, so that a crash leaves no half of a file under the real name.
            partial = path.with_suffix(".partial.npz")
            np.savez(partial, **make())
            partial.replace(path)
    with np.load(path) as saved:
        return dict(saved)
