"""Reads a remote source into the index. Each document is committed as it comes, so a retry resumes."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from zoneinfo import ZoneInfo

import httpx2
from temporalio import activity

from domain.errors import BadInput, Refused, Unavailable
from domain.listings import Entry, Known
from domain.sources.base import RemoteSource
from domain.temporal import SourceRef
from domain.text import storable
from integrations.sources.connectors import connector
from retrieval.index import Indexing
from retrieval.shelf import Shelf
from store import embeddings, sources, tenants
from store.database import Transaction

_NOTE_EVERY_SECONDS = 1


class _Superseded(Exception):
    """A later sync has begun, or the source's settings have changed."""


@dataclass(frozen=True)
class Sync:
    shelf: Shelf
    http: httpx2.AsyncClient

    @activity.defn(name="sync")
    async def run(self, ref: SourceRef) -> None:
        async with self.shelf.database.tenant(ref.tenant) as tx:
            await embeddings.hold(tx)  # Waits for an apply in progress, whose settings are the ones to sync by.
            settings = (await tenants.load(tx)).settings
            if not isinstance(source := settings.source(ref.name), RemoteSource):
                return
            started = await sources.begin(tx, ref.name)

        @asynccontextmanager
        async def transaction() -> AsyncIterator[Transaction]:
            async with self.shelf.database.tenant(ref.tenant) as tx:
                await embeddings.hold(tx)  # Before the source's row, which is the order that `apply` takes them in.
                if not await sources.is_latest(tx, ref.name, started):
                    raise _Superseded
                yield tx

        with suppress(_Superseded):
            await self._sync(source, Indexing(self.shelf, source, ZoneInfo(settings.timezone), transaction))

    async def _sync(self, source: RemoteSource, indexing: Indexing) -> None:
        async def listing(known: Known) -> AsyncIterator[Entry]:
            clock, noted = asyncio.get_running_loop().time, 0.0
            async for entry in connector(source).read(source, self.http, known):
                yield entry
                if clock() - noted > _NOTE_EVERY_SECONDS:
                    async with indexing.transaction() as tx:
                        await sources.note(tx, source.name, indexing.report)
                    noted = clock()

        try:
            await indexing.run(listing)
        except Exception as error:
            async with indexing.transaction() as tx:
                await sources.finish(tx, source.name, indexing.report, _explain(error))
            raise
        async with indexing.transaction() as tx:
            await sources.finish(tx, source.name, indexing.report)


def _explain(error: Exception) -> str:
    written_for_people = isinstance(error, BadInput | Refused | Unavailable)
    return storable(str(error) if written_for_people else f"{type(error).__name__}: {error}")[:1000]
