"""Linear heads on a text's embedding and words, and the cache of their weights."""

import hashlib
import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from filelock import FileLock

from engines.local.examples import Example
from retrieval.encoders import Encoder, Floats

# The weights depend on the code in these files, so a change to any of them trains again.
_METHOD = ("heads.py", "training.py", "sentences.py")
_TOKEN = re.compile(r"\w+|[?!$%@]")
_BUCKETS = 8192
_WORD_WEIGHT = 0.8


def features(encoder: Encoder, texts: Sequence[str]) -> Floats:
    """The embedding knows the topic. Hashed words add what it blurs: "not", "your" against "my", a "?"."""
    words = np.zeros((len(texts), _BUCKETS), np.float32)
    for row, text in zip(words, texts, strict=True):
        tokens = _TOKEN.findall(text.lower().replace("'", "").replace("’", ""))
        terms = [*tokens, *map(" ".join, pairwise(["^", *tokens]))]
        buckets = list({zlib.crc32(term.encode()) % _BUCKETS for term in terms})
        row[buckets] = _WORD_WEIGHT / np.sqrt(max(len(buckets), 1))
    return np.hstack([encoder.embed(texts), words])


@dataclass(frozen=True)
class Heads:
    """Each array has a column for each outcome, and its last row is the bias."""

    categories: list[str]
    category: Floats
    request: Floats
    angry: Floats
    wants_person: Floats


def probabilities(head: Floats, rows: Floats) -> Floats:
    logits = rows @ head[:-1] + head[-1]
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    shares: Floats = odds / odds.sum(axis=1, keepdims=True)
    return shares


def trained_heads(encoder: Encoder, examples: Sequence[Example], asides: Sequence[str], cache: Path) -> Heads:
    """Trains on first use. A process that arrives meanwhile waits, and reads the result."""
    method = [Path(__file__).with_name(name).read_bytes() for name in _METHOD]
    digest = hashlib.sha256(repr((encoder.name, method, examples, asides)).encode()).hexdigest()
    path = cache / "heads" / f"{digest[:24]}.npz"
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            # Importing scikit-learn takes about a second.
            from engines.local.training import train

            # Renamed when whole, so that a crash leaves no half of a file under the real name.
            partial = path.with_suffix(".partial.npz")
            np.savez(partial, **vars(train(encoder, examples, asides)))
            partial.replace(path)
    with np.load(path) as saved:
        weights = dict(saved)
    return Heads(categories=weights.pop("categories").tolist(), **weights)
