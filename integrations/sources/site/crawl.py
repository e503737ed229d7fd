"""Visits pages one by one, and says what became of each."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from http import HTTPStatus

import httpx2

from domain.errors import BadInput, Refused
from domain.knowledge import SourceType
from domain.listings import Entry, Failed, Gone, Known, Skipped, Unchanged
from integrations.formats.page import Page
from integrations.sources.site.addresses import identity, path
from integrations.sources.site.frontier import Frontier
from integrations.sources.site.pages import Reading, read_answer
from integrations.sources.site.scope import Scope
from integrations.sources.site.stamps import Stamp, digest
from integrations.sources.site.visitor import Absence, Absent, Visitor

MAX_BYTES = 20_000_000


@dataclass
class Crawl:
    visitor: Visitor
    scope: Scope
    known: Known
    lastmods: Mapping[str, datetime | None]
    menu: frozenset[str] | None
    """The start page's links. None if the pages come from a sitemap, and only their links to PDFs are followed."""
    frontier: Frontier = field(default_factory=Frontier)
    mentioned: set[str] = field(default_factory=set)
    indexed: dict[str, Stamp] = field(default_factory=dict)
    reasons: Counter[str] = field(default_factory=Counter)
    """Why pages were left out."""
    blind: bool = False
    """Whether a page's links went unseen, so that a page which was not reached may still be linked."""
    failures_in_a_row: int = 0
    _tried: set[str] = field(default_factory=set)
    _texts: set[str] = field(default_factory=set)

    def is_done(self, url: str) -> bool:
        return url in self._tried or identity(url) in self.indexed

    def stamp(self, url: str) -> Stamp | None:
        """A stamp speaks only for the spelling that was read: /faq may be missing while /faq/ is there."""
        stamp = Stamp.of(self.known[identity(url)]) if identity(url) in self.known else None
        return stamp if stamp and stamp.url == url else None

    async def visit(
        self, url: str, answer: httpx2.Response | None = None, *, seek: bool = True
    ) -> AsyncIterator[Entry]:
        self._tried.add(url)
        try:
            fetched = answer or await self.visitor.get(
                url, max_bytes=MAX_BYTES, within=self._is_wanted, headers=self._conditions
            )
            entries = await self._entries(url, fetched, seek)
        except BadInput as error:
            self.blind |= not path(url).lower().endswith(".pdf")
            entries = [Skipped(identity(url), str(error))]
            self.reasons["cannot be read"] += 1
        except Refused as error:
            if error.retry_after:
                raise
            self.blind = True
            self.failures_in_a_row += 1
            self.reasons["failed"] += 1
            entries = [Failed(identity(url), str(error))]
        else:
            self.failures_in_a_row = 0
        for entry in entries:
            self.mentioned.add(entry.document if isinstance(entry, Unchanged | Gone | Skipped | Failed) else entry.id)
            yield entry

    async def _entries(self, asked: str, answer: httpx2.Response | Absent, seek: bool) -> list[Entry]:
        if isinstance(answer, Absent):
            return self._left_out(asked, answer.why, private=answer.why is Absence.PRIVATE)
        url = str(answer.url)
        self._tried.add(url)
        moved = self._gone(asked) if identity(url) != identity(asked) else []
        if answer.status_code == HTTPStatus.NOT_MODIFIED:
            if not (stamp := self.stamp(url)):
                raise Refused("The site answered 304 for a page that was not read before.")
            self._follow(url, stamp.links)
            return moved + ([Unchanged(identity(url))] if self._admit(stamp) else self._gone(url))
        reading = await asyncio.to_thread(read_answer, answer)
        links = self._follow(url, reading.links)
        if not self.scope.indexes(url):
            self.reasons["is not in `include`"] += 1
            return moved
        if reading.page is None:
            self.blind |= bool(reading.mend)
            return moved + self._left_out(url, reading.why, reading.mend, private=reading.private)
        stamp = self._new_stamp(answer, reading.page, links)
        if seek and (canonical := reading.canonical) and self._is_wanted(canonical):
            moved += [entry async for entry in self.visit(canonical, seek=False)]
        if self._is_copy(reading, stamp) or not self._admit(stamp):
            return moved + self._gone(url)
        return [*moved, self._document(reading.page, reading.type, stamp)]

    def _is_wanted(self, url: str) -> bool:
        return self.scope.visits(url) and not self.is_done(url)

    def _conditions(self, url: str) -> dict[str, str]:
        stamp = self.stamp(url)
        current = stamp and stamp.menu == self._menu_digest() and stamp.lastmod == self._lastmod(url)
        return stamp.conditions() if stamp and current else {}

    def _follow(self, url: str, links: tuple[str, ...]) -> tuple[str, ...]:
        """Returns the links that a stamp must hold."""
        if self.menu is None:
            links = tuple(link for link in links if path(link).lower().endswith(".pdf"))
        links = tuple(filter(self.scope.visits, links))
        for link in links:
            self.frontier.add(link, url)
        return tuple(link for link in links if link not in (self.menu or ()))

    def _is_copy(self, reading: Reading, stamp: Stamp) -> bool:
        """A canonical link is believed if it leads to a page of the same title. Some themes point them all at home."""
        original = self.indexed.get(identity(reading.canonical)) if reading.canonical else None
        return bool(original and original.title == stamp.title)

    def _admit(self, stamp: Stamp) -> bool:
        if stamp.text in self._texts or identity(stamp.url) in self.indexed:
            return False
        self._texts.add(stamp.text)
        self.indexed[identity(stamp.url)] = stamp
        return True

    def _left_out(self, url: str, why: str, mend: str = "", *, private: bool) -> list[Entry]:
        """Every site links to its sign-in page, so a private page is worth a word only if a sitemap offers it."""
        self.reasons[why] += 1
        if private and identity(url) in self.lastmods and not self.stamp(url):
            mend = "Only public pages are read."
        return [Skipped(identity(url), f"It {why}. {mend}")] if mend else self._gone(url)

    def _gone(self, url: str) -> list[Entry]:
        return [Gone(identity(url))] if self.stamp(url) and identity(url) not in self.indexed else []

    def _menu_digest(self) -> str:
        return digest(*sorted(self.menu)) if self.menu else ""

    def _lastmod(self, url: str) -> str:
        lastmod = self.lastmods.get(identity(url))
        return lastmod.isoformat() if lastmod else ""

    def _new_stamp(self, answer: httpx2.Response, page: Page, links: tuple[str, ...]) -> Stamp:
        etag, modified = answer.headers.get("etag", ""), answer.headers.get("last-modified", "")
        validators = {"etag": etag} if etag else {"modified": modified}
        usable = (etag or modified) and (etag + modified).isascii()
        return Stamp(
            url=str(answer.url),
            title=digest(page.title, page.locale or ""),
            text=digest(page.title, page.locale or "", page.description, page.text),
            lastmod=self._lastmod(str(answer.url)),
            **({**validators, "links": links, "menu": self._menu_digest()} if usable else {}),
        )

    def _document(self, page: Page, kind: SourceType, stamp: Stamp) -> Entry:
        source, name = self.scope.source, identity(stamp.url)
        if self.known.get(name) == stamp.written():
            return Unchanged(name)
        return source.document(
            name,
            page.title or name.rpartition("/")[2] or self.scope.host,
            page.text,
            url=stamp.url,
            type=kind,
            description=page.description,
            # Themes often say `lang="en"` whatever the language, so the operator's word comes first.
            locale=source.locale or page.locale,
            updated_at=page.updated_at or self.lastmods.get(name),
            flaws=page.flaws,
            stamp=stamp.written(),
        )
