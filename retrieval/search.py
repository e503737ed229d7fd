"""Hybrid search: BM25 and vectors find candidates, and the reranker joins them in a vote."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pgvector import Vector

from domain.access import Reader
from domain.knowledge import Passage
from domain.models import vector_space
from domain.search import Query, SearchSettings
from domain.text import abridge
from retrieval.shelf import Shelf
from retrieval.terms import terms
from store import embeddings
from store.readable import Reach
from store.search import candidates

_RERANKED = 20  # Reranking is most of a turn's CPU.
_QUERY_CHARACTERS = 600  # The reranker must have room left for the passage.


@dataclass(frozen=True)
class Search:
    shelf: Shelf

    async def find(
        self, tenant: str, reader: Reader, reach: Reach, query: Query, settings: SearchSettings
    ) -> list[Passage]:
        """Every section that was a candidate, best first. `retrieval.library` decides what becomes of them."""
        words = abridge(f"{query.subject}\n{query.text}".strip(), _QUERY_CHARACTERS)
        async with self.shelf.database.tenant(tenant) as tx:
            encoder = (await embeddings.index(tx)).serving
        (embedding,) = await self.shelf.embed(tenant, encoder, [words], queries=True)
        async with self.shelf.database.tenant(tenant) as tx:
            found = await candidates(
                tx, reader, reach, set(terms(words)), vector_space(encoder), Vector(embedding), settings.candidates
            )
        if not found:
            return []
        first_stage = _standard([one.cosine for one in found]) + _standard([one.bm25 for one in found])
        short = [found[index] for index in np.argsort(-first_stage, kind="stable")[:_RERANKED]]
        logits = await self.shelf.rerank(tenant, settings.reranker, words, [one.chunk for one in short])
        votes = _standard([one.cosine for one in short]) + _standard([one.bm25 for one in short]) + _standard(logits)
        passages: dict[Passage, Passage] = {}
        for index in np.argsort(-votes, kind="stable"):
            section, scores = short[index].passage, {"score": float(votes[index]), "relevance": float(logits[index])}
            passages.setdefault(section, section.model_copy(update=scores))
        return list(passages.values())


def _standard(scores: ArrayLike) -> NDArray[np.float64]:
    """Z-scores, which put the three rankers on one scale."""
    values = np.asarray(scores, np.float64)
    standard: NDArray[np.float64] = (values - values.mean()) / (values.std() or 1)
    return standard
