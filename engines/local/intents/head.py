"""A classifier of single clauses, trained on a package's `data/examples.toml` at first use and then cached."""

import hashlib
import re
import zlib
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
from filelock import FileLock
from scipy import sparse
from threadpoolctl import threadpool_limits

from domain.wording import wording
from engines.local.intents.clauses import said_plainly
from engines.local.intents.patterns import plain
from retrieval.encoders import Encoder, Floats

Chances = dict[str, float]

_BUCKETS = 2**13
# Beside the words, whose vector has a length of 1: the length of the meaning's, and the worth of one cue.
_MEANING = 1.5
_CUE = 0.35
_FIT = 40


class Head:
    """Logistic regression on a clause's embedding, its words and pairs of words, and the cues that it matches."""

    def __init__(self, encoder: Encoder, cache: Path, package: str, cues: Sequence[re.Pattern[str]]) -> None:
        self._encoder = encoder
        self._cues = cues
        examples = [
            (said_plainly(text) or plain(text), label)
            for label, lines in wording(package, "examples").items()
            for line in lines.splitlines()
            for text in line.split(" | ")
        ]
        method = (Path(__file__).read_bytes(), [cue.pattern for cue in cues], encoder.name, examples)
        path = cache / "heads" / f"clauses-{hashlib.sha256(repr(method).encode()).hexdigest()[:24]}.npz"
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
        odds = np.exp(self._features(texts) @ self._weights + self._offsets)
        return [dict(zip(self._labels, (row / row.sum()).tolist(), strict=True)) for row in odds]

    def _features(self, texts: Sequence[str]) -> Floats:
        cues = np.array([[bool(cue.search(text)) for cue in self._cues] for text in texts])
        parts = [_MEANING * self._encoder.embed(texts), _CUE * cues, np.stack([_words(text) for text in texts])]
        return np.hstack(parts, dtype=np.float32)

    def _train(self, examples: list[tuple[str, str]], path: Path) -> None:
        # Later starts do without this slow import.
        from sklearn.linear_model import LogisticRegression

        texts, labels = zip(*examples, strict=True)
        features = sparse.csr_array(self._features(texts))
        with threadpool_limits(1):
            model = LogisticRegression(C=_FIT, max_iter=500).fit(features, labels)
        weights, offsets = model.coef_, model.intercept_
        if len(weights) == 1:
            # Two labels get one row, which is the second's log odds.
            weights, offsets = np.vstack([0 * weights, weights]), np.append(0, offsets)
        # Renamed when whole, so that a crash leaves no half of a file under the real name.
        partial = path.with_suffix(".partial.npz")
        np.savez(partial, labels=model.classes_, weights=weights.T.astype(np.float32), offsets=offsets)
        partial.replace(path)


def _words(text: str) -> Floats:
    words = re.findall(r"\w+", text)
    row = np.zeros(_BUCKETS, np.float32)
    buckets = {zlib.crc32(term.encode()) % _BUCKETS for term in (*words, *map(" ".join, pairwise(["^", *words])))}
    row[list(buckets)] = max(len(buckets), 1) ** -0.5
    return row
