"""The pages that a site's sitemaps list."""

import asyncio
import gzip
import io
import re
import zlib
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from xml.etree import ElementTree

import httpx2

from domain.errors import Refused, TooLarge
from integrations.sources.site.addresses import host, identity, resolve
from integrations.sources.site.scope import Scope
from integrations.sources.site.visitor import Absent, Visitor

# The protocol's own limit, packed or not.
MAX_BYTES = 50 * 2**20
MAX_FILES = 200
_GZIP = b"\x1f\x8b"
_ROOT = re.compile(rb"<(\w{1,20}:)?(urlset|sitemapindex)[\s>/]")
_PADDING = b"\xef\xbb\xbf \t\r\n"


def is_sitemap(response: httpx2.Response) -> bool:
    head = response.content[:2_000].lstrip(_PADDING)
    return head.startswith((_GZIP, b"http://", b"https://")) or bool(_ROOT.search(head))


@dataclass
class Sitemaps:
    visitor: Visitor
    scope: Scope
    pages: dict[str, datetime | None] = field(default_factory=dict)
    """Those in scope, each with its `lastmod`."""
    unread: dict[str, str] = field(default_factory=dict)
    """Why, by the id of each sitemap that may hold more."""
    elsewhere: str | None = None
    """An entry on another host."""
    cut_short: bool = False
    """Whether sitemaps were left unread because the page limit was passed."""
    _seen: set[str] = field(default_factory=set)

    async def read(self, urls: Iterable[str], *, guessed: bool = False) -> None:
        waiting = deque((url, guessed) for url in urls)
        while waiting:
            if len(self.pages) > self.scope.source.max_pages:
                self.cut_short = True
                return
            url, guessed = waiting.popleft()
            if url in self._seen:
                continue
            if len(self._seen) >= MAX_FILES:
                self.unread[identity(url)] = f"The site has more than {MAX_FILES} sitemaps. Set `url` to one of them."
                return
            self._seen.add(url)
            try:
                answer = await self.visitor.get(url, max_bytes=MAX_BYTES)
                if not isinstance(answer, Absent) and is_sitemap(answer):
                    waiting += [(child, False) for child in await self.take(answer)]
                elif not guessed:
                    raise Refused(f"{url} {answer.why if isinstance(answer, Absent) else 'is not a sitemap'}.")
            except (Refused, TooLarge) as error:
                if getattr(error, "retry_after", None):
                    raise
                self.unread[identity(url)] = str(error)

    async def take(self, response: httpx2.Response) -> list[str]:
        """Notes a sitemap's pages, and returns the sitemaps that it names."""
        try:
            return await asyncio.to_thread(self._take, str(response.url), response.content)
        except (ElementTree.ParseError, OSError, EOFError, zlib.error, ValueError, LookupError) as error:
            raise Refused(f"The sitemap {response.url} is broken: {error}. Publish it again.") from None

    def _take(self, base: str, content: bytes) -> list[str]:
        children = []
        for kind, location, lastmod in _entries(_unpacked(content).lstrip(_PADDING)):
            if not (url := resolve(base, location)):
                continue
            if host(url) != self.scope.host:
                self.elsewhere = url
            elif kind == "sitemap":
                children.append(url)
            elif self.scope.indexes(url):
                self.pages[url] = _time(lastmod)
        return children


def _unpacked(content: bytes) -> bytes:
    if content.startswith(_GZIP):
        content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise ValueError(f"it unpacks to more than {MAX_BYTES:,} bytes")
    return content


def _entries(content: bytes) -> Iterable[tuple[str, str, str]]:
    if content.startswith(b"http"):
        yield from (("url", line, "") for line in content.decode().split())
        return
    if b"<!ENTITY" in content or not _ROOT.search(content[:2_000]):
        raise ValueError("it is not a plain `urlset` or `sitemapindex`")
    for _, element in ElementTree.iterparse(io.BytesIO(content)):
        kind = element.tag.rpartition("}")[2]
        if kind in ("url", "sitemap"):
            if location := element.findtext("{*}loc"):
                yield kind, location, element.findtext("{*}lastmod", "")
            element.clear()


def _time(lastmod: str) -> datetime | None:
    with suppress(ValueError):
        return datetime.fromisoformat(lastmod.strip())
    return None
