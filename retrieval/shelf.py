"""The encoders and rerankers that tenants have chosen, each loaded once in a process."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from domain.models import EncoderChoice, RerankerChoice
from domain.search import SearchSettings
from retrieval.encoders import Encoder, Floats, Reranker
from store.database import Database, Transaction


@dataclass(frozen=True)
class Shelf:
    database: Database
    cache: Path
    _encoders: dict[str, Encoder] = field(default_factory=dict)
    _rerankers: dict[str, Reranker] = field(default_factory=dict)

    async def adopt(self, tx: Transaction, settings: SearchSettings, base: Path) -> SearchSettings:
        """At `apply`: the settings to store, with which any worker can load the models without the folder `base`."""
        return settings

    async def embed(self, tenant: str, choice: EncoderChoice, texts: Sequence[str], *, queries: bool) -> Floats:
        """A unit vector for each of one or more queries, or passages."""
        if choice not in self._encoders:
            self._encoders[choice] = await asyncio.to_thread(Encoder, self.cache, choice)
        return await asyncio.to_thread(self._encoders[choice].embed, texts, queries=queries)

    async def rerank(self, tenant: str, choice: RerankerChoice, query: str, passages: Sequence[str]) -> Floats:
        """A logit for each passage."""
        if choice not in self._rerankers:
            self._rerankers[choice] = await asyncio.to_thread(Reranker, self.cache, choice)
        return await asyncio.to_thread(self._rerankers[choice].score, query, passages)
