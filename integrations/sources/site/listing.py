"""A whole reading of a site, and whether it was complete enough to delete by."""

import asyncio
from collections.abc import AsyncIterator

import httpx2

from domain.errors import BadInput, Refused
from domain.listings import Entry, Failed, Known, Skipped
from domain.sources.site import SiteSource
from integrations.sources.site import sitemaps
from integrations.sources.site.addresses import host, identity, resolve
from integrations.sources.site.crawl import Crawl
from integrations.sources.site.pages import Reading, read_answer
from integrations.sources.site.scope import Scope, start_folder
from integrations.sources.site.sitemaps import Sitemaps, is_sitemap
from integrations.sources.site.stamps import Stamp
from integrations.sources.site.visitor import AGENT, Absence, Absent, Visitor

# After so many, the start is asked for again, to tell a few broken pages from a site that is down.
_FAILURES_IN_A_ROW = 3


async def listing(source: SiteSource, http: httpx2.AsyncClient, known: Known) -> AsyncIterator[Entry]:
    if not (start := resolve(str(source.url), "")):
        raise Refused("`url` is not an address that can be read. Set a sitemap or a start page.", permanent=True)
    visitor = Visitor(source, http, start)
    answer, reading = await _open(visitor)
    if isinstance(answer, Absent):
        if answer.why in (Absence.PRIVATE, Absence.DISALLOWED):
            async for entry in _recheck(Crawl(visitor, Scope(source, host(start)), known, {}, None)):
                yield entry
        raise Refused(_advice(start, answer), permanent=answer.why is not Absence.MISSING)
    scope = Scope(source, host(start), start_folder(start, str(answer.url)) if reading else "")
    maps = await _read_sitemaps(visitor, scope, answer, reading)
    lastmods = {identity(url): lastmod for url, lastmod in maps.pages.items()}
    crawl = Crawl(visitor, scope, known, lastmods, frozenset(filter(scope.visits, reading.links)) if reading else None)
    for url in maps.pages:
        crawl.frontier.add(url)
    if reading:
        async for entry in crawl.visit(str(answer.url), answer):
            yield entry
    async for entry in _walk(crawl):
        yield entry
    for name, why in maps.unread.items():
        yield Failed(name, why)
    for url in crawl.frontier.cut.values():
        yield Skipped(f"{identity(url)} and later", "These pages seem to have no end. Add them to `exclude`.")
    # A start page without links is more often a maintenance notice than a site that shrank to one page.
    dead_end = reading and not crawl.menu and not maps.pages
    if crawl.blind or crawl.frontier.waiting or crawl.frontier.cut or maps.unread or dead_end:
        async for entry in _recheck(crawl):
            yield entry
    _require_complete(crawl, maps)


async def _open(visitor: Visitor) -> tuple[httpx2.Response | Absent, Reading | None]:
    """The answer at `url`, and its reading unless it is a sitemap."""
    if moved := await visitor.read_robots():
        # Only the host is known so far, and the operator needs the whole address.
        target = httpx2.URL(moved.url).copy_with(raw_path=httpx2.URL(visitor.start).raw_path)
        return Absent(moved.why, str(target)), None
    try:
        answer = await visitor.get(visitor.start, max_bytes=sitemaps.MAX_BYTES)
        if isinstance(answer, Absent) or is_sitemap(answer):
            return answer, None
        reading = await asyncio.to_thread(read_answer, answer)
    except BadInput as error:
        raise Refused(f"{visitor.start} cannot be read. {error}", permanent=True) from None
    return (Absent(Absence.PRIVATE, str(answer.url)), None) if reading.private else (answer, reading)


def _advice(start: str, absent: Absent) -> str:
    match absent.why:
        case Absence.OUTSIDE:
            return f'{start} redirects to another host. If that is your site, set `url = "{absent.url}"`.'
        case Absence.DISALLOWED:
            return f"{absent.url} {absent.why}. Allow it there for `User-agent: {AGENT}`."
        case Absence.PRIVATE:
            return f"{start} {absent.why}. Only public sites are read. If it is one, let the user agent `{AGENT}` in."
        case Absence.MISSING:
            return f"{absent.url} {absent.why}. Set `url` to a sitemap or a start page."


async def _read_sitemaps(visitor: Visitor, scope: Scope, answer: httpx2.Response, start: Reading | None) -> Sitemaps:
    maps, url = Sitemaps(visitor, scope), str(answer.url)
    if not start:
        await maps.read(await maps.take(answer))
        return maps
    named = [
        target for line in visitor.robots.sitemaps if (target := resolve(url, line)) and host(target) == scope.host
    ]
    await maps.read(named)
    if not maps.pages:
        usual = [resolve(url, f"{folder}/sitemap.xml") for folder in (scope.folder, "")]
        await maps.read(filter(None, usual), guessed=True)
    return maps


async def _walk(crawl: Crawl) -> AsyncIterator[Entry]:
    """Leaves in the frontier what is past the limit."""
    waiting, visits = crawl.frontier.waiting, int(crawl.menu is not None)
    while waiting:
        if crawl.is_done(waiting[0]) or not (crawl.visitor.allows(waiting[0]) or crawl.stamp(waiting[0])):
            waiting.popleft()
            continue
        if visits >= crawl.scope.source.max_pages:
            return
        visits += 1
        async for entry in _visit(crawl, waiting.popleft()):
            yield entry


async def _recheck(crawl: Crawl) -> AsyncIterator[Entry]:
    """Asks for each indexed page that was not reached, so that it neither looks deleted nor stays once private."""
    waiting = crawl.frontier.waiting.copy()
    for name, written in list(crawl.known.items()):
        stamp = Stamp.of(written)
        if (
            name not in crawl.mentioned
            and stamp
            and host(stamp.url) == crawl.scope.host
            and not crawl.is_done(stamp.url)
        ):
            async for entry in _visit(crawl, stamp.url):
                yield entry
    crawl.frontier.waiting = waiting


async def _visit(crawl: Crawl, url: str) -> AsyncIterator[Entry]:
    async for entry in crawl.visit(url):
        yield entry
    if crawl.failures_in_a_row >= _FAILURES_IN_A_ROW:
        await crawl.visitor.get(crawl.visitor.start, max_bytes=sitemaps.MAX_BYTES)
        crawl.failures_in_a_row = 0


def _require_complete(crawl: Crawl, maps: Sitemaps) -> None:
    source = crawl.scope.source
    if crawl.frontier.waiting or maps.cut_short:
        mend = "Raise `max_pages`, or narrow the source with `include` or `exclude`."
        raise Refused(
            f"The site has more than {source.max_pages:,} pages, and the rest was not read. {mend}", permanent=True
        )
    if maps.unread and crawl.menu is None:
        raise Refused(f"A part of the sitemap was not read. {next(iter(maps.unread.values()))}")
    if crawl.indexed:
        return
    if crawl.reasons:
        detail = ", or ".join(f"{why} ({count})" for why, count in crawl.reasons.most_common())
        detail = f"Each page was left out because it {detail}. Check `url`, `include` and `exclude`."
    elif maps.elsewhere:
        detail = f"It lists pages on another host, such as {maps.elsewhere}. Set `url` to an address on that host."
    else:
        detail = "It lists no page that robots.txt, `include` and `exclude` allow."
    raise Refused(f"Nothing at {source.url} can be indexed. {detail}", permanent=not crawl.reasons["failed"])
