"""The walk down from the roots. Notion's search is no full listing, so it is never asked."""

from collections import deque
from collections.abc import AsyncIterator
from dataclasses import dataclass, field

from domain.errors import Refused, TooLarge
from domain.listings import Entry, Failed, Gone, Known, Skipped
from domain.sources.notion import NotionSource
from integrations.sources.notion.api import Item, Notion, Page, Unlisted
from integrations.sources.notion.pages import entry_for, outline

# One broken page must not keep the others from being read. This many mean that Notion itself is in trouble.
_MAX_TROUBLES = 5


@dataclass
class Walk:
    source: NotionSource
    notion: Notion
    known: Known
    _waiting: deque[tuple[str, bool]] = field(default_factory=deque)
    """Ids, and whether each may be a page and not a database."""
    _seen: set[str] = field(default_factory=set)
    _troubles: list[Refused] = field(default_factory=list)
    _lost_roots: list[str] = field(default_factory=list)

    async def entries(self) -> AsyncIterator[Entry]:
        self._waiting.extend((root, True) for root in self.source.roots)
        while self._waiting:
            item, may_be_page = self._waiting.popleft()
            if not self._is_new(item):
                continue
            try:
                page = await self.notion.page(item) if may_be_page else None
                async for entry in self._page(page) if page else self._database(item):
                    yield entry
            except Refused as trouble:
                self._put_off(trouble)
        if not self._troubles and not self._lost_roots:
            return
        # A partial listing deletes nothing, but a page that is no longer shared cannot wait for a whole one.
        for document in [document for document in self.known if document not in self._seen]:
            if (page := await self.notion.page(document)) is None or page.discarded:
                yield Gone(document)
        if self._lost_roots:
            mend = "Share it with the integration, which must be allowed to read content, or take it out of `roots`."
            raise Refused(f"Notion has no page or database {', '.join(self._lost_roots)}. {mend}", permanent=True)
        raise self._troubles[0]

    async def _page(self, page: Page) -> AsyncIterator[Entry]:
        document = str(page.id)
        if page.discarded:
            yield self._discarded(document)
            return
        try:
            blocks = await outline(self.notion, document)
        except Unlisted:
            yield Gone(document)
            self._lose(document)
            return
        except Refused as trouble:
            self._put_off(trouble)
            yield Failed(document, str(trouble))
            return
        self._waiting.extend((child, True) for child in blocks.pages)
        self._waiting.extend((child, False) for child in blocks.databases)
        try:
            yield await entry_for(self.source, self.notion, page, blocks, self.known)
        except TooLarge as error:
            yield Skipped(document, str(error))
        except Refused as trouble:
            _raise_if_general(trouble)
            yield Failed(document, str(trouble))

    async def _database(self, item: str) -> AsyncIterator[Entry]:
        database = await self.notion.database(item)
        if database and database.discarded:
            yield self._discarded(item)
            return
        # Where it is no database, the id may be that of one data source.
        for table in [str(table.id) for table in database.data_sources] if database else [item]:
            if table != item and not self._is_new(table):
                continue
            try:
                async for row in self.notion.rows(table):
                    async for entry in self._row(row):
                        yield entry
            except Unlisted:
                yield Gone(table)
                self._lose(item)

    async def _row(self, row: Item) -> AsyncIterator[Entry]:
        if not isinstance(row, Page):
            self._waiting.append((str(row.id), row.object != "data_source"))
        elif self._is_new(str(row.id)):
            async for entry in self._page(row):
                yield entry

    def _is_new(self, item: str) -> bool:
        new = item not in self._seen and item not in self.source.exclude
        self._seen.add(item)
        return new

    def _discarded(self, item: str) -> Entry:
        return Skipped(item, "This root is in the trash or archived.") if item in self.source.roots else Gone(item)

    def _lose(self, item: str) -> None:
        if item in self.source.roots:
            self._lost_roots.append(item)

    def _put_off(self, trouble: Refused) -> None:
        _raise_if_general(trouble)
        self._troubles.append(trouble)
        if len(self._troubles) >= _MAX_TROUBLES:
            raise trouble


def _raise_if_general(trouble: Refused) -> None:
    """A refused token or a rate limit would meet the next page too."""
    if trouble.permanent or trouble.retry_after is not None:
        raise trouble
