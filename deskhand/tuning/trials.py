"""Putting pairs through the real search, to learn from its mistakes and to score a reranker."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from tqdm import tqdm

from deskhand.tuning.pairs import Group, Pair
from domain.access import Access, Reader
from domain.knowledge import Passage
from domain.models import RerankerChoice
from domain.settings import Settings
from evals.ranking import DEPTH, measures
from retrieval.encoders import Floats
from retrieval.lessons import Lesson
from retrieval.search import Search
from retrieval.shelf import Shelf
from store.readable import Reach

# Training time grows with each, and those ranked lower teach little.
_RIGHT = 2
_WRONG = 4
# About twenty windows. The few that a live search has time to rerank are often all from one document.
_MINING_TOKENS = 4_000


@dataclass(frozen=True)
class _WatchedShelf(Shelf):
    """Notes what the search shows its reranker, so that training sees the same queries and windows."""

    shown: dict[float, tuple[str, str]] = field(default_factory=dict)
    """By logit, which is all of it that a passage carries."""

    async def rerank(self, tenant: str, choice: RerankerChoice, query: str, passages: Sequence[str]) -> Floats:
        logits = await super().rerank(tenant, choice, query, passages)
        self.shown.update({float(logit): (query, passage) for logit, passage in zip(logits, passages, strict=True)})
        return logits


@dataclass(frozen=True)
class Trials:
    shelf: Shelf
    settings: Settings
    audiences: dict[str, Access]
    """Of each gold document. None is staff-only."""

    async def lessons(self, pairs: Sequence[Pair], reranker: RerankerChoice) -> list[Lesson]:
        """A pair gives none if no passage of its documents reaches the reranker, or nothing else does."""
        answers: dict[object, set[str]] = {}
        for pair in pairs:  # A question may have a row for each of its documents.
            answers.setdefault(pair.query, set()).update(pair.gold_ids)
        lessons = []
        for pair in tqdm(pairs, "Finding hard negatives", unit=" pairs", delay=1, mininterval=1, leave=False):
            watched = _WatchedShelf(**vars(self.shelf))
            found = await self._find(watched, pair, reranker, _MINING_TOKENS)
            shown = [(one.document, *watched.shown[one.relevance]) for one in found if one.relevance in watched.shown]
            right = tuple(text for document, _, text in shown if document in pair.gold_ids)
            wrong = tuple(text for one, _, text in shown if one not in answers[pair.query] and text not in right)
            if right and wrong:
                lessons.append(Lesson(shown[0][1], right[:_RIGHT], wrong[:_WRONG]))
        return lessons

    async def scores(self, groups: Sequence[Group], reranker: RerankerChoice) -> list[list[float]]:
        """Each pair's nDCG."""
        progress = tqdm(groups, "Scoring", unit=" questions", delay=1, mininterval=1, leave=False)
        return [[await self._score(pair, reranker) for pair in group] for group in progress]

    async def _score(self, pair: Pair, reranker: RerankerChoice) -> float:
        documents = list(dict.fromkeys(one.document for one in await self._find(self.shelf, pair, reranker)))
        return measures(documents, pair.gold_ids)[f"ndcg@{DEPTH}"]

    async def _find(self, shelf: Shelf, pair: Pair, reranker: RerankerChoice, least_tokens: int = 0) -> list[Passage]:
        tokens = max(self.settings.search.rerank_tokens, least_tokens)
        search = self.settings.search.model_copy(update={"reranker": reranker, "rerank_tokens": tokens})
        return await Search(shelf).find(self.settings.id, self._reader(pair), Reach.READABLE, pair.query, search)

    def _reader(self, pair: Pair) -> Reader:
        """A customer who may read the answer. No customer's search reaches a staff-only document."""
        audiences = [self.audiences[gold] for gold in pair.gold_ids]
        return Reader(
            customer=True,
            plan=next((plan for audience in audiences for plan in audience.plans), None),
            roles=tuple(role for audience in audiences for role in audience.roles),
            locale=pair.locale,
            version=pair.product_version,
        )
