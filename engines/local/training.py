"""Fitting the classifier's heads, and calibrating them."""

from collections.abc import Sequence

import numpy as np
from scipy import linalg, optimize, special
from threadpoolctl import threadpool_limits

from engines.local import features
from engines.local.examples import Example
from engines.local.heads import LEARNT_SIGNALS, Heads
from engines.local.layers import Layers
from retrieval.encoders import Floats

_RIDGE = 0.05
# A category has many examples because it is varied, and not because it is common. This takes back half of
# the head start that they give it.
_EVENING = 0.5
# Keeps a dimension that never varies from being divided by zero.
_LEAST_SPREAD = 1e-3


def train(layers: Layers, examples: Sequence[Example]) -> Heads:
    texts = [example.text for example in examples]
    labels = sorted({example.label for example in examples})
    truth = np.array(
        [[e.label == label for label in labels] + [e.signal is signal for signal in LEARNT_SIGNALS] for e in examples],
        np.float32,
    )
    embeddings = layers.embed(texts)
    centre, spread = embeddings.mean(axis=0), embeddings.std(axis=0) + _LEAST_SPREAD
    directions = features.directions(embeddings, centre, spread)
    rarity = features.rarities(texts)
    wording = features.wording(texts, rarity)

    # On a busy machine, BLAS threads spend more time waiting for each other than they save.
    with threadpool_limits(1):
        kernel = features.likeness(directions, directions) + (wording @ wording.T).toarray()
        weights, held_out = ridge(kernel, truth, _RIDGE)
        slopes, offsets = _calibration(held_out, truth, len(labels))
    offsets[: len(labels)] -= _EVENING * np.log(truth[:, : len(labels)].sum(axis=0))
    return Heads(labels, centre, spread, rarity, directions, weights, wording.T @ weights, slopes, offsets)


def ridge(kernel: Floats, truth: Floats, looseness: Floats | float) -> tuple[Floats, Floats]:
    """The weights, and the scores that each example would get had it been left out. Overwrites `kernel`."""
    kernel[np.diag_indices_from(kernel)] += looseness
    # LAPACK works in place only on columns, which the transpose gives at no cost.
    factor = linalg.cholesky(kernel.T, lower=True, overwrite_a=True, check_finite=False)
    root, _ = linalg.lapack.strtri(factor, lower=True, overwrite_c=True)
    weights = root.T @ (root @ truth)
    return weights, truth - weights / np.einsum("ij,ij->j", root, root)[:, None]


def _calibration(scores: Floats, truth: Floats, labels: int) -> tuple[Floats, Floats]:
    """The slope and offset for each column that turn held-out scores into the likeliest log odds."""

    def loss(line: Floats) -> tuple[float, Floats]:
        slopes, offsets = np.split(line, 2)
        logits = scores * slopes + offsets
        chances = np.hstack([special.softmax(logits[:, :labels], axis=1), special.expit(logits[:, labels:])])
        normalisers = special.logsumexp(logits[:, :labels], axis=1).sum() + np.logaddexp(0, logits[:, labels:]).sum()
        error = chances - truth
        return normalisers - (logits * truth).sum(), np.concatenate([(error * scores).sum(axis=0), error.sum(axis=0)])

    start = np.repeat([5.0, 0.0], truth.shape[1])
    slopes, offsets = np.split(optimize.minimize(loss, start, jac=True, method="L-BFGS-B").x, 2)
    return slopes, offsets
