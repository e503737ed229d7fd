"""Fitting the classifier's heads."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from threadpoolctl import threadpool_limits

from domain.triage import Category, Signal
from engines.local.examples import Example
from engines.local.heads import Heads, features
from engines.local.sentences import sentences
from retrieval.encoders import Encoder, Floats

_INVERSE_PENALTY = 20
_FOLDS = StratifiedKFold(3, shuffle=True, random_state=0)
_SHARPNESS = np.geomspace(0.5, 3, 30)
# Rows are dense until they are packed, so they are made a few at a time.
_BATCH = 256
_ASKS_NOTHING = (Category.FAN_MAIL, Category.SPAM, Category.SYSTEM, Category.RESOLVED)


def train(encoder: Encoder, examples: Sequence[Example], asides: Sequence[str]) -> Heads:
    parts = {example: [example.text, *sentences(example.text)] for example in examples}
    texts = list(dict.fromkeys([*asides, *(text for own in parts.values() for text in own)]))
    batches = (texts[start : start + _BATCH] for start in range(0, len(texts), _BATCH))
    rows = sparse.vstack([sparse.csr_array(features(encoder, batch)) for batch in batches], format="csr")
    position = {text: index for index, text in enumerate(texts)}

    def fit(labels: Mapping[str, str | bool]) -> Floats:
        return _calibrated(rows[[position[text] for text in labels]], list(labels.values()))

    def fit_trait(having: list[Example], lacking: list[Example]) -> Floats:
        # Every sentence of a message without the trait lacks it too. The reverse does not hold.
        without = [*asides, *(text for example in lacking for text in parts[example])]
        return fit(dict.fromkeys(without, False) | {example.text: True for example in having})

    def fit_signal(signal: Signal) -> Floats:
        return fit_trait([e for e in examples if e.signal is signal], [e for e in examples if not e.signal])

    # On matrices this small, BLAS threads spend more time waiting for each other than they save.
    with threadpool_limits(1):
        return Heads(
            categories=sorted({example.category for example in examples}),
            category=fit({example.text: example.category for example in examples}),
            request=fit_trait(
                [e for e in examples if e.category not in (*_ASKS_NOTHING, Category.UNKNOWN)],
                [e for e in examples if e.category in _ASKS_NOTHING],
            ),
            angry=fit_signal(Signal.ANGRY),
            wants_person=fit_signal(Signal.WANTS_PERSON),
        )


def _calibrated(rows: Any, labels: list[str | bool]) -> Floats:
    """Logistic regression, scaled by the temperature that best predicts examples held out of it."""
    _, truth = np.unique(labels, return_inverse=True)
    model = LogisticRegression(C=_INVERSE_PENALTY, max_iter=1000)
    held_out = _columns(cross_val_predict(model, rows, truth, cv=_FOLDS, method="decision_function"))

    def loss(sharpness: float) -> float:
        logits = held_out * sharpness
        return float(np.mean(np.logaddexp.reduce(logits, axis=1) - logits[np.arange(len(truth)), truth]))

    model.fit(rows, truth)
    weights = _columns(np.vstack([model.coef_.T, model.intercept_]))
    return np.asarray(weights * min(_SHARPNESS, key=loss), np.float32)


def _columns(scores: Floats) -> Floats:
    """A column for each outcome. With two outcomes, scikit-learn leaves out the first, which is zero."""
    scores = scores.reshape(len(scores), -1)
    return np.hstack([np.zeros_like(scores), scores]) if scores.shape[1] == 1 else scores
