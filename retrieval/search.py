"""Hybrid search: BM25 and vectors find candidates, and the reranker joins them in a vote."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pgvector import Vector

from domain.access import Reader
from domain.knowledge import Passage
from domain.text import abridge
from retrieval.encoders import Encoder, Reranker
from retrieval.terms import terms
from store.database import Database
from store.search import Candidate, candidates

_CANDIDATES = 40
_RERANKED = 20  # Reranking is most of a turn's CPU.
_PASSAGES = 8
_QUERY_CHARACTERS = 600  # The reranker must have room left for the passage.


@dataclass(frozen=True)
class Search:
    database: Database
    encoder: Encoder
    reranker: Reranker

    async def __call__(self, tenant: str, reader: Reader, query: str) -> list[Passage]:
        query = abridge(query, _QUERY_CHARACTERS)
        (embedding,) = await asyncio.to_thread(self.encoder.embed, [query])
        async with self.database.tenant(tenant) as tx:
            found = await candidates(tx, reader, set(terms(query)), Vector(embedding), _CANDIDATES)
        return await asyncio.to_thread(self._rank, query, found) if found else []

    def _rank(self, query: str, found: Sequence[Candidate]) -> list[Passage]:
        first_stage = _standard([one.cosine for one in found]) + _standard([one.bm25 for one in found])
        short = [found[index] for index in np.argsort(-first_stage, kind="stable")[:_RERANKED]]
        logits = self.reranker.score(query, [one.chunk for one in short])
        votes = _standard([one.cosine for one in short]) + _standard([one.bm25 for one in short])
        votes += _standard(logits)
        passages: dict[Passage, Passage] = {}
        for index in np.argsort(-votes, kind="stable"):
            section = short[index].passage
            passages.setdefault(section, section.model_copy(update={"score": float(votes[index])}))
        return list(passages.values())[:_PASSAGES]


def _standard(scores: ArrayLike) -> NDArray[np.float64]:
    """Z-scores, which put the three rankers on one scale."""
    values = np.asarray(scores, np.float64)
    standard: NDArray[np.float64] = (values - values.mean()) / (values.std() or 1)
    return standard
