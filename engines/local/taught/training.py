"""Fitting a tenant's head. The shipped examples stand for all that has none of the tenant's labels."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from scipy import optimize, special
from threadpoolctl import threadpool_limits

from domain.examples import Labelled
from domain.triage import Category
from engines.local import features
from engines.local.examples import ASIDE, shipped_examples
from engines.local.heads import cached, source_digest
from engines.local.signals import meant
from engines.local.taught.head import Head, evidence, likeness
from engines.local.taught.topics import Topics, directions
from engines.local.training import ridge
from retrieval.encoders import Floats

_RIDGE = 0.1
# A shipped example only suggests that nothing of the tenant's is near, so it is fitted loosely.
_BACKGROUND_RIDGE = 1.0
# One that is this like a tenant's example gives way, or thirty shipped pitches would outvote five of the tenant's.
_GIVES_WAY = 0.33
# The calibration that serves when the examples are too few to tell, and how far it usually is from that.
_USUAL = np.array([3.0, 30.0, 0.13])
_LEEWAY = np.array([0.7, 5.0, 0.02])
# The share of messages that are taken to have none of the labels.
_UNLABELLED = 0.05
_BATCH = 256
_WORD = re.compile(r"[^\W_]+")


def train(topics: Topics, examples: Sequence[Labelled], cache: Path, embedded: Callable[[int], object]) -> Head:
    """`embedded` is told of each batch of examples that has been read."""
    labels = sorted({example.label for example in examples})
    # A label's name is one more example of it, which counts where there are few.
    names = [Labelled(text=" ".join(_WORD.findall(one)), label=one) for one in labels if one not in list(Category)]
    texts = [meant(example.text) for example in (*examples, *names)]
    batches = []
    for start in range(0, len(texts), _BATCH):
        batches.append(topics.embed(texts[start : start + _BATCH], background=True))
        embedded(len(examples[start : start + _BATCH]))
    own = np.concatenate(batches)
    other_texts, others = _background(topics, cache)

    # On a busy machine, BLAS threads spend more time waiting for each other than they save.
    with threadpool_limits(1):
        centre = np.concatenate([own, others]).mean(axis=0)
        own, others = directions(own, centre), directions(others, centre)
        kept = np.flatnonzero((others @ own.T).max(axis=1) < _GIVES_WAY)
        texts += [other_texts[index] for index in kept]
        points = np.concatenate([own, others[kept]])
        rarity = features.rarities(texts)
        words = features.weighted_terms(texts, rarity)
        truth = np.zeros((len(texts), len(labels)), np.float32)
        truth[np.arange(len(own)), [labels.index(example.label) for example in (*examples, *names)]] = 1

        # Filled in strips, so that only one matrix of this size ever exists.
        kernel, columns = np.empty((len(texts), len(texts)), np.float32), words.T.tocsr()
        for start in range(0, len(texts), _BATCH):
            strip = slice(start, start + _BATCH)
            kernel[strip] = likeness(points[strip] @ points.T, (words[strip] @ columns).toarray())
        weights, held_out = ridge(kernel, truth, np.repeat([_RIDGE, _BACKGROUND_RIDGE], [len(own), len(kept)]))
        calibration = _calibration(held_out[: len(examples)], truth[: len(examples)], held_out[len(own) :])
    return Head(labels, centre, rarity, points, words, weights, calibration)


def _background(topics: Topics, cache: Path) -> tuple[list[str], Floats]:
    texts = [example.text for example in shipped_examples() if example.label != ASIDE]
    name = source_digest(["layers.py", "taught/topics.py"], texts)
    return texts, cached(cache, name, lambda: {"topics": topics.embed(texts, background=True)})["topics"]


def _calibration(own: Floats, truth: Floats, others: Floats) -> Floats:
    """The likeliest calibration, given the scores of examples that were left out of training."""
    # A label's only example has nothing to be recognised by, which says nothing of the next message.
    judged = truth @ truth.sum(axis=0) > 1
    own, truth = own[judged].astype(float), truth[judged]
    best, best_of_others = own.max(axis=1), others.max(axis=1).astype(float)
    logits = evidence(own)
    right = (logits * truth).sum(axis=1)
    weight = _UNLABELLED * len(own) / max(len(others), 1)

    def loss(steps: Floats) -> float:
        slope, steepness, bar = _USUAL + steps * _LEEWAY
        confused = (special.logsumexp(slope * logits, axis=1) - slope * right).sum()
        missed = np.logaddexp(0, steepness * (bar - best)).sum()
        claimed = np.logaddexp(0, steepness * (best_of_others - bar)).sum()
        return float(confused + missed + weight * claimed + (steps**2).sum() / 2)

    line: Floats = _USUAL + optimize.minimize(loss, np.zeros(3), method="L-BFGS-B").x * _LEEWAY
    return line
