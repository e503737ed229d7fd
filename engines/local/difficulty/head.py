"""A classifier of single clauses, trained on `data/examples.toml` at first use and then read from the cache."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock
from scipy import sparse, special
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from domain.wording import wording
from engines.local.intents.clauses import said_plainly
from engines.local.intents.patterns import patterns
from retrieval.encoders import Encoder

Chances = dict[str, float]

_WORDS = HashingVectorizer(n_features=2**14, ngram_range=(1, 2), token_pattern=r"\w+", binary=True)
_CUES = patterns(__package__, "cues")
# Beside the words, whose vector has a length of 1: the length of the meaning's, and the worth of one cue.
_MEANING = 1.5
_CUE = 0.6
_FIT = 30


def cue_count(said: str) -> int:
    return sum(bool(cue.search(said)) for cue in _CUES.values())


class Head:
    def __init__(self, encoder: Encoder, cache: Path) -> None:
        self._encoder = encoder
        examples = [
            (said_plainly(line), label)
            for label, lines in wording(__package__, "examples").items()
            for line in lines.replace("\n", " | ").strip(" |").split(" | ")
        ]
        method = (Path(__file__).read_bytes(), wording(__package__, "cues"), encoder.name, examples)
        path = cache / "heads" / f"difficulty-{hashlib.sha256(repr(method).encode()).hexdigest()[:24]}.npz"
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                self._train(examples, path)
        with np.load(path) as saved:
            self._labels, self._weights, self._offsets = saved["labels"].tolist(), saved["weights"], saved["offsets"]

    def read(self, texts: Sequence[str]) -> list[Chances]:
        """For each plain text, the chance of each label."""
        if not texts:
            return []
        chances = special.softmax(self._features(texts) @ self._weights + self._offsets, axis=1)
        return [dict(zip(self._labels, row, strict=True)) for row in chances.tolist()]

    def _features(self, texts: Sequence[str]) -> Any:
        cues = np.array([[bool(cue.search(text)) for cue in _CUES.values()] for text in texts])
        dense = np.hstack([_MEANING * self._encoder.embed(texts), _CUE * cues])
        return sparse.hstack([sparse.csr_array(dense), _WORDS.transform(texts)], format="csr")

    def _train(self, examples: list[tuple[str, str]], path: Path) -> None:
        texts, labels = zip(*examples, strict=True)
        features = self._features(texts)
        with threadpool_limits(1):
            model = LogisticRegression(C=_FIT, max_iter=300).fit(features, labels)
        # Renamed when whole, so that a crash leaves no half of a file under the real name.
        partial = path.with_suffix(".partial.npz")
        np.savez(partial, labels=model.classes_, weights=model.coef_.T.copy(), offsets=model.intercept_)
        partial.replace(path)
