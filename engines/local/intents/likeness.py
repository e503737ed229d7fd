"""How alike two texts are in meaning."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from retrieval.encoders import Encoder, Floats

_REMEMBERED = 4096
_MAX_CHARACTERS = 400


class Likeness:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._remembered = lru_cache(_REMEMBERED)(lambda text: encoder.embed([text])[0])

    def table(self, said: Sequence[str], declared: Sequence[str]) -> Floats:
        """A row for each of a customer's texts, and a column for each of a tenant's. Only the tenant's are kept."""
        if not (said and declared):
            return np.zeros((len(said), len(declared)), np.float32)
        rows = self._encoder.embed([text[:_MAX_CHARACTERS] for text in said])
        scores: Floats = rows @ np.stack([self._remembered(text[:_MAX_CHARACTERS]) for text in declared]).T
        return scores

    def best(self, said: str, declared: Sequence[str]) -> float:
        return float(self.table([said], declared).max(initial=0))
