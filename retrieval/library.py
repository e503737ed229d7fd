"""The three ways into a tenant's knowledge. Only the first returns anything that a reply can be written from."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from domain.access import Reader
from domain.knowledge import Passage, StaffPassage
from domain.links import addresses, without_links
from domain.search import Query
from domain.settings import Settings
from domain.wording import wording
from retrieval.search import Search
from store import readable
from store.readable import Reach

_FOR_A_NOTE = 2
# A passage that is off the subject would only lengthen the note. Rerankers judge answers to questions, and score
# a request against a procedure low, so the subject is judged by this encoder's cosine.
_JUDGE = "sentence-transformers/all-MiniLM-L6-v2"
_ON_THE_SUBJECT = 0.3


@dataclass(frozen=True)
class Library:
    search: Search

    async def passages(self, settings: Settings, reader: Reader, query: Query) -> list[Passage]:
        """What this reader may read, with no link to anything else."""
        found = await self._find(settings, reader, Reach.READABLE, query)
        linked = {address for passage in found for address in addresses(passage.text)}
        async with self.search.shelf.database.tenant(settings.id) as tx:
            forbidden = await readable.forbidden_addresses(tx, reader, linked)
        instead = wording("domain", "replies")["unlinked_page"]
        return [one.model_copy(update={"text": without_links(one.text, forbidden, instead)}) for one in found]

    async def needs_upgrade(
        self, settings: Settings, reader: Reader, query: Query, answers: Callable[[list[Passage]], Awaitable[bool]]
    ) -> bool:
        """Whether an article that only a higher plan opens passes the test `answers`."""
        found = await self._find(settings, reader, Reach.LOCKED, query)
        return bool(found) and await answers(found)

    async def for_staff(self, settings: Settings, query: Query) -> list[StaffPassage]:
        found = (await self._find(settings, Reader(), Reach.INTERNAL, query))[:_FOR_A_NOTE]
        if not found:
            return []
        texts = [f"{query.subject}\n{query.text}", *(f"{one.title}\n{one.text}" for one in found)]
        asked, *vectors = await self.search.shelf.embed(settings.id, _JUDGE, texts, queries=False)
        return [
            StaffPassage(place=one.place, words=one.text)
            for one, vector in zip(found, vectors, strict=True)
            if vector @ asked > _ON_THE_SUBJECT
        ]

    async def _find(self, settings: Settings, reader: Reader, reach: Reach, query: Query) -> list[Passage]:
        async with self.search.shelf.database.tenant(settings.id) as tx:
            if not await readable.has_any(tx, reader, reach):
                return []
        found = await self.search.find(settings.id, reader, reach, query, settings.search)
        return found[: settings.search.passages]
