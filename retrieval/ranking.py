"""From the candidates' scores to an order. `docs/search.md` says how the weights were chosen."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from domain.knowledge import Passage
from domain.search import SearchSettings
from retrieval import exactness
from retrieval.refining import Refined
from store.search import Found

_HISTORY = 4
_A_LOGIT = 0.025
# Each further section of a document counts for this much less, which leaves room for a second opinion.
_REPEATED = 0.95
# Close to what WordPiece makes of prose, logs and other scripts, for a reranker whose tokenizer may be any.
_TOKEN = re.compile(r"[A-Za-z]{1,9}|\d{1,2}|\S")


@dataclass(frozen=True)
class Ranked:
    passage: Passage
    window: str
    match: float
    standing: float
    """What the section's source, age and place among its document's sections leave of the match."""
    relevance: float | None = None

    @property
    def score(self) -> float:
        return self.match * self.standing


def fuse(found: Found, query: Refined, settings: SearchSettings, now: datetime) -> list[Ranked]:
    """Each section once, by its best window, best first."""
    latest = [(one.window_words + one.document_words + 2 * one.meaning) / 4 for one in found.candidates]
    latest = exactness.adjusted(latest, found.candidates, query)
    earlier = _to_the_best([2 * one.earlier_words + one.earlier_meaning for one in found.candidates])
    pull = settings.history_weight * _pull(found, _to_the_best(latest), earlier)
    # Squared, so that only what the conversation was clearly about gains by it.
    windows = [
        Ranked(one.passage, one.window_text, max(own + pull * past**2, 0), _standing(one.passage, settings, now))
        for one, own, past in zip(found.candidates, latest, earlier, strict=True)
    ]
    sections: dict[Passage, Ranked] = {}
    seen: Counter[tuple[str, str]] = Counter()
    for one in _best_first(windows):
        if one.passage not in sections:
            sections[one.passage] = replace(one, standing=one.standing * _REPEATED ** seen[_document(one.passage)])
            seen[_document(one.passage)] += 1
    return _best_first(list(sections.values()))


def shortlist(ranked: Sequence[Ranked], question: str, settings: SearchSettings) -> list[str]:
    """The first windows, as many as the reranker can read within its budget."""
    windows, left, asking = [], settings.rerank_tokens, len(_TOKEN.findall(question))
    for one in ranked[: settings.candidates]:
        left -= asking + len(_TOKEN.findall(one.window))
        if left < 0:
            break
        windows.append(one.window)
    return windows


def rerank(ranked: Sequence[Ranked], logits: Sequence[float]) -> list[Passage]:
    """The logits are those of the first few. None of these loses by its logit, so they stay ahead of the rest."""
    judged = [
        replace(one, match=one.match + _A_LOGIT * (logit - min(logits)), relevance=logit)
        for one, logit in zip(ranked, logits, strict=False)
    ]
    return [
        one.passage.model_copy(update={"score": one.score, "relevance": one.relevance})
        for one in _best_first([*judged, *ranked[len(judged) :]])
    ]


def _pull(found: Found, latest: Sequence[float], earlier: Sequence[float]) -> float:
    """How much the earlier turns count: much for "yes" or "and for teams?", and next to nothing for a new topic.

    They count if the latest message is far from every passage, and either says little or suits the same document.
    """
    topic = _document(found.candidates[earlier.index(max(earlier))].passage)
    suits = max(own for one, own in zip(found.candidates, latest, strict=True) if _document(one.passage) == topic)
    return _HISTORY * min(found.distance, 1) ** 2 * (suits + 0.5 / (found.strength + 0.1))


def _standing(passage: Passage, settings: SearchSettings, now: datetime) -> float:
    """An undated document is taken to be `recency_days` old, at which half of `recency` is lost."""
    age = max((now - passage.updated_at).days, 0) / settings.recency_days if passage.updated_at else 1
    return float(settings.priority[passage.type] * (1 - settings.recency * (1 - 0.5**age)))


def _to_the_best(scores: Sequence[float]) -> list[float]:
    best = max(scores)
    return [score / best if score > 0 else 0 for score in scores]


def _best_first(ranked: Sequence[Ranked]) -> list[Ranked]:
    return sorted(ranked, key=lambda one: -one.score)


def _document(passage: Passage) -> tuple[str, str]:
    return passage.source, passage.document
