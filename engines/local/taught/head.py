"""A tenant's head: which of its labels a message has, if any."""

from dataclasses import dataclass
from io import BytesIO
from typing import Any, Self

import numpy as np
from scipy import sparse

from domain.examples import KEPT_CHARACTERS
from engines.local import features
from engines.local.taught.topics import Topics, directions
from retrieval.encoders import Floats

_SHARPNESS = 2.5
_WORDS = 0.1
_KNEE = 0.1


@dataclass(frozen=True)
class Head:
    """Kernel ridge regression, with a column of weights for each label."""

    labels: list[str]
    centre: Floats
    rarity: Floats
    examples: Floats
    words: Any
    """The examples' wording, as sparse rows."""
    weights: Floats
    calibration: Floats
    """The slope of log odds between labels. Then the slope of those that any label fits, and their even score."""

    def read(self, topics: Topics, text: str) -> dict[str, float]:
        """The chance of each label. What is left of one is the chance that none of them fits."""
        texts = [text[:KEPT_CHARACTERS]]
        wording = features.weighted_terms(texts, self.rarity).toarray()
        alike = likeness(directions(topics.embed(texts), self.centre) @ self.examples.T, (self.words @ wording.T).T)
        scores = (alike @ self.weights)[0].astype(float)
        slope, steepness, bar = self.calibration
        odds = np.exp(slope * evidence(scores))
        fits = 1 / (1 + np.exp(steepness * (bar - scores.max())))
        return dict(zip(self.labels, (fits * odds / odds.sum()).tolist(), strict=True))

    def packed(self) -> bytes:
        file = BytesIO()
        halved = {"examples": self.examples.astype(np.float16), "words": self.words.data.astype(np.float16)}
        np.savez(file, **vars(self) | halved, columns=self.words.indices, starts=self.words.indptr, allow_pickle=False)
        return file.getvalue()

    @classmethod
    def unpacked(cls, packed: bytes) -> Self:
        with np.load(BytesIO(packed), allow_pickle=False) as saved:
            arrays = dict(saved)
        examples = arrays.pop("examples").astype(np.float32)
        rows = (arrays.pop("words").astype(np.float32), arrays.pop("columns"), arrays.pop("starts"))
        words = sparse.csr_array(rows, (len(examples), len(arrays["rarity"])))
        return cls(labels=arrays.pop("labels").tolist(), examples=examples, words=words, **arrays)


def evidence(scores: Floats) -> Floats:
    """Log odds rise less and less with the score: 0.1 against 0 says far more than 0.5 against 0.4."""
    bent: Floats = np.arcsinh(scores / _KNEE)
    return bent


def likeness(topic: Floats, wording: Floats) -> Floats:
    """The kernel, from the cosines of two texts' topics and of their wording."""
    alike: Floats = np.exp(_SHARPNESS * (topic - 1)) + _WORDS * wording
    return alike
