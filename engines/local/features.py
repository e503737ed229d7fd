"""A text as numbers, and how alike two texts are."""

import re
import zlib
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import sparse

from engines.local import signals
from retrieval.encoders import Floats

_TOKEN = re.compile(r"\w{1,30}|[?!$%@]")
_BUCKETS = 2**16
# Beside a likeness of meaning that is at most 1: the weight of the same words, and of each shared cue.
_WORDS = 0.2
_CUE = 0.016
_SHARPNESS = 1.5


def _terms(text: str) -> list[int]:
    """Words and pairs of words see "not", and "your" against "my". Parts of words see through typing errors."""
    tokens = _TOKEN.findall(text.lower().replace("'", ""))
    pairs = map(" ".join, pairwise(["^", *tokens]))
    parts = (f"<{token}>"[start : start + 4] for token in tokens for start in range(len(token) - 1))
    words = {zlib.crc32(term.encode()) % _BUCKETS for term in (*tokens, *pairs)}
    return sorted(words | {_BUCKETS + zlib.crc32(part.encode()) % _BUCKETS for part in parts})


def terms(texts: Sequence[str]) -> Any:
    """A sparse row for each text, with a one for each of its hashed terms."""
    rows = [_terms(text) for text in texts]
    columns = np.array([column for row in rows for column in row], np.int32)
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    return sparse.csr_array((np.ones(len(columns), np.float32), columns, starts), (len(rows), 2 * _BUCKETS))


def rarities(texts: Sequence[str]) -> Floats:
    """The inverse document frequency of each term."""
    rarity: Floats = (1 + np.log((1 + len(texts)) / (1 + terms(texts).sum(axis=0)))).astype(np.float32)
    return rarity


def weighted_terms(texts: Sequence[str], rarity: Floats) -> Any:
    """Sparse unit rows, in which rare terms count for more."""
    rows = terms(texts)
    rows.data *= rarity[rows.indices]
    rows.data /= np.repeat(np.sqrt(rows.power(2).sum(axis=1)), np.diff(rows.indptr))
    return rows


def wording(texts: Sequence[str], rarity: Floats) -> Any:
    """Sparse rows whose dot product is the likeness of two texts' wording."""
    rows = weighted_terms(texts, rarity) * np.sqrt(_WORDS)
    cues = np.array([signals.cues(text) for text in texts]) * np.sqrt(_CUE)
    return sparse.hstack([rows, sparse.csr_array(cues)], format="csr", dtype=np.float32)


def directions(embeddings: Floats, centre: Floats, spread: Floats) -> Floats:
    """Standardised unit vectors. Raw inner layers are dominated by a few large dimensions."""
    standard = (embeddings - centre) / spread
    unit: Floats = standard / np.linalg.norm(standard, axis=1, keepdims=True)
    return unit


def likeness(these: Floats, those: Floats) -> Floats:
    """A Gaussian kernel on directions."""
    alike: Floats = np.exp(_SHARPNESS * (these @ those.T - 1))
    return alike
