"""Requests to one host, as its robots.txt allows."""

import asyncio
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from http import HTTPStatus
from importlib.metadata import version

import httpx2
from bs4 import BeautifulSoup
from protego import Protego

from domain.errors import Refused, TooLarge
from domain.sources.site import SiteSource
from integrations.service import Service
from integrations.sources.site.addresses import has_parameter, host, resolve

AGENT = "Deskhand"
MAX_CRAWL_DELAY = 60
_MAX_REDIRECTS = 10
_MAX_ROBOTS_BYTES = 1_000_000
_REFRESH_WITHIN = 4_000
_MAX_REFRESH_SECONDS = 5
_MISSING = (HTTPStatus.NOT_FOUND, HTTPStatus.GONE)
_PRIVATE = (HTTPStatus.UNAUTHORIZED, HTTPStatus.PAYMENT_REQUIRED, HTTPStatus.FORBIDDEN)


class Absence(StrEnum):
    MISSING = "is not found"
    PRIVATE = "is not open to the public"
    DISALLOWED = "is disallowed by robots.txt"
    OUTSIDE = "redirects out of the source"


@dataclass(frozen=True)
class Absent:
    why: Absence
    url: str
    """Where the redirects ended."""


class Visitor:
    def __init__(self, source: SiteSource, http: httpx2.AsyncClient, start: str) -> None:
        headers = {
            "user-agent": f"{AGENT}/{version('deskhand')} (indexes help pages for a support desk)",
            "accept": "text/html, application/xhtml+xml, application/xml;q=0.9, */*;q=0.8",
        }
        self.start = start
        self.robots = Protego.parse("")
        self._service = Service(http, "The site", headers, source.pause_seconds)

    async def read_robots(self) -> Absent | None:
        """As RFC 9309 has it: a 4xx means that there are no rules, and no answer that nothing is allowed."""
        try:
            answer = await self.get(str(httpx2.URL(self.start).join("/robots.txt")), max_bytes=_MAX_ROBOTS_BYTES)
        except (Refused, TooLarge) as error:
            detail = f"{error} Nothing is read without robots.txt. Check the address, and that the site is up."
            raise Refused(detail, retry_after=getattr(error, "retry_after", None)) from None
        if isinstance(answer, Absent):
            return answer if answer.why is Absence.OUTSIDE else None
        self.robots = await asyncio.to_thread(Protego.parse, answer.content.decode("utf-8-sig", "replace"))
        delay = self.robots.crawl_delay(AGENT) or 0
        if delay > MAX_CRAWL_DELAY:
            mend = f"Give `User-agent: {AGENT}` a Crawl-delay of {MAX_CRAWL_DELAY} or less."
            raise Refused(f"robots.txt asks for {delay:g} seconds between requests. {mend}", permanent=True)
        self._service.pause_seconds = max(self._service.pause_seconds, delay)
        await asyncio.sleep(delay)
        return None

    def allows(self, url: str) -> bool:
        return self.robots.can_fetch(url, AGENT)

    async def get(
        self,
        url: str,
        *,
        max_bytes: int,
        within: Callable[[str], bool] = lambda url: True,
        headers: Callable[[str], Mapping[str, str]] = lambda url: {},
    ) -> httpx2.Response | Absent:
        """A success or a 304. Each redirect is checked as a link would be. `Refused` if the page's state is unknown."""
        passed: list[str] = []
        while url not in passed and len(passed) <= _MAX_REDIRECTS:
            passed.append(url)
            if not self.allows(url):
                return Absent(Absence.DISALLOWED, url)
            response = await self._service.fetch("GET", url, max_bytes=max_bytes, headers=headers(url))
            if (location := _redirect(response)) is None:
                return _outcome(response, url)
            target = resolve(url, location)
            if target and has_parameter(target, "returns"):
                return Absent(Absence.PRIVATE, url)
            if not target or host(target) != host(self.start) or not (target in passed or within(target)):
                return Absent(Absence.OUTSIDE, target or url)
            url = target
        raise Refused(
            f"The site redirects {httpx2.URL(passed[0]).path} in a circle, or more than {_MAX_REDIRECTS} times."
        )


def _outcome(response: httpx2.Response, url: str) -> httpx2.Response | Absent:
    status = response.status_code
    if response.is_success or status == HTTPStatus.NOT_MODIFIED:
        return response
    # Cloudflare's test for robots is a 403 that says nothing about the page.
    if "cf-mitigated" in response.headers:
        raise Refused(f"The site's firewall blocks robots. Let the user agent `{AGENT}` through.")
    if status in _MISSING:
        return Absent(Absence.MISSING, url)
    if status in _PRIVATE:
        return Absent(Absence.PRIVATE, url)
    if response.url.path == "/robots.txt" and response.is_client_error:
        return Absent(Absence.MISSING, url)
    raise Refused(f"The site answered {status} to GET {response.url.path}.")


def _redirect(response: httpx2.Response) -> str | None:
    """Static hosts cannot send a redirect, so their generators write `<meta http-equiv="refresh">`."""
    if response.has_redirect_location:
        return response.headers["location"]
    head = response.content[:_REFRESH_WITHIN].decode(errors="replace")
    if not response.is_success or "html" not in response.headers.get("content-type", "") or "<meta" not in head.lower():
        return None
    for tag in BeautifulSoup(head, "html.parser").select('meta[http-equiv="refresh" i]:not(noscript *)'):
        delay, _, rest = str(tag.get("content", "")).partition(";")
        target = rest.partition("=")[2].strip(" '\"")
        if target and delay.strip().isdecimal() and int(delay) <= _MAX_REFRESH_SECONDS:
            return target
    return None
