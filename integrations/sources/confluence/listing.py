"""The pages of a source's spaces, each with the audience that Confluence allows it."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from contextlib import suppress

from pydantic import ValidationError

from domain.access import Visibility, stricter
from domain.errors import BadInput, Refused
from domain.listings import Entry, Failed, Gone, Known, Skipped, Unchanged
from domain.sources.confluence import ConfluenceSource
from domain.values import Value
from integrations.sources.confluence.api import Api, Page
from integrations.sources.confluence.audiences import Audiences, Unverifiable
from integrations.sources.confluence.storage import Reference, Storage

# So many mean that Confluence is down, and each costs its retries.
_FAILURES_IN_A_ROW = 10


class Stamp(Value):
    version: int
    title: str
    url: str
    ceiling: Visibility
    links: tuple[tuple[Reference, str], ...]
    """Where each link led, which changes with the other page and not with this one."""


class Listing:
    def __init__(self, source: ConfluenceSource, api: Api, known: Known) -> None:
        self._source, self._api, self._known = source, api, known
        self._audiences = Audiences(api, source.staff_groups)
        self._spaces: dict[str, str] = {}
        self._pages: dict[str, Page] = {}
        self._titled: dict[tuple[str, str], Page] = {}

    async def entries(self) -> AsyncIterator[Entry]:
        partial = None
        try:
            await self._list()
        except Refused as error:
            if error.retry_after:
                raise
            partial = error  # What was listed is still checked, so that a new restriction takes effect.
        failures = 0
        for page in self._pages.values():
            entry = await self._entry(page)
            yield entry
            failures = failures + 1 if isinstance(entry, Failed) else 0
            if isinstance(entry, Failed) and failures >= _FAILURES_IN_A_ROW:
                raise Refused(f"{failures} pages in a row failed, so the rest was not read. {entry.why}")
        if partial:
            raise partial

    async def _list(self) -> None:
        """Without bodies, and before any page is read, since a link names its page by title."""
        spaces = await self._api.spaces(self._source.spaces)
        named = {key.casefold() for key in self._source.spaces}
        for space in spaces:
            keys = {key.casefold() for key in (space.key, space.alias) if key}
            if not keys & named:
                continue
            self._spaces |= dict.fromkeys(keys, space.id)
            async for page in self._api.pages(space):
                if page.status == "current" and page.space == space.id:
                    self._pages[page.id] = self._titled[space.id, page.title] = page
                    self._audiences.note(page)
        if missing := [key for key in self._source.spaces if key.casefold() not in self._spaces]:
            mend = f"Check the key, and that {self._source.email} may view the space, or take it out of `spaces`."
            raise Refused(f"Confluence shows no space `{missing[0]}`. {mend}", permanent=True)

    async def _entry(self, page: Page) -> Entry:
        try:
            return await self._read(page)
        except Unverifiable as error:
            return Skipped(page.id, f"Confluence does not show {error}, so its audience is unknown. Check the token.")
        except BadInput as error:
            return Skipped(page.id, str(error))
        except Refused as error:
            if error.permanent or error.retry_after:
                raise
            return Failed(page.id, str(error))

    async def _read(self, page: Page) -> Entry:
        if (ceiling := await self._audiences.ceiling(page)) is None:
            return Gone(page.id)
        old = self._old_stamp(page)
        if old and old == await self._stamp(page, ceiling, [reference for reference, _ in old.links]):
            return Unchanged(page.id)
        try:
            full = await self._api.page(page.id)
        except Refused as error:
            if old and old.ceiling != ceiling:
                return Skipped(page.id, f"Its restrictions changed, and it could not be read again. {error}")
            raise
        # A page that moved since it was listed may stand under other restrictions.
        if full is None or (full.status, full.space, full.parent) != ("current", page.space, page.parent):
            return Gone(page.id)
        storage = await asyncio.to_thread(Storage, full.storage)
        stamp = await self._stamp(full, ceiling, storage.references())
        return self._source.document(
            page.id,
            full.title,
            await asyncio.to_thread(storage.markdown, stamp.url, dict(stamp.links)),
            ceiling=ceiling,
            url=stamp.url,
            updated_at=full.updated_at,
            stamp=stamp.model_dump_json(),
        )

    def _old_stamp(self, page: Page) -> Stamp | None:
        with suppress(KeyError, ValidationError):
            return Stamp.model_validate_json(self._known[page.id])
        return None

    async def _stamp(self, page: Page, ceiling: Visibility, references: Iterable[Reference]) -> Stamp:
        links = tuple([(reference, await self._link(page, ceiling, reference)) for reference in references])
        return Stamp(version=page.version, title=page.title, url=self._api.link(page), ceiling=ceiling, links=links)

    async def _link(self, page: Page, ceiling: Visibility, reference: Reference) -> str:
        """Empty unless every reader of the page may read the one that it links to."""
        key, title = reference
        target = self._titled.get((self._spaces.get(key.casefold(), "") if key else page.space, title))
        with suppress(Unverifiable, Refused):
            if target and (theirs := await self._audiences.ceiling(target)):
                ours = self._source.access(ceiling).visibility
                return self._api.link(target) if stricter(ours, theirs) == ours else ""
        return ""
