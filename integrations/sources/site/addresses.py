"""One spelling for the many addresses that a page goes by."""

from functools import lru_cache
from typing import Any
from urllib.parse import unquote, urljoin, urlsplit, urlunsplit

import httpx2

from domain.wording import wording

MAX_LENGTH = 1_000


def words(name: str) -> Any:
    return wording("integrations.sources", "site")[name]


def resolve(base: str, link: str) -> str | None:
    """Where a link leads, without fragment, credentials or tracking. None if that is no web page."""
    try:
        address = urljoin(base, link.strip()).partition("#")[0]
    except ValueError:
        return None
    url = _spelled(address) if len(address) <= MAX_LENGTH else None
    # Sites that moved to HTTPS are full of older links.
    if url and base.startswith("https:") and host(url) == host(base):
        return f"https:{url.partition(':')[2]}"
    return url


# Every page repeats the menu.
@lru_cache(maxsize=10_000)
def _spelled(address: str) -> str | None:
    try:
        url = httpx2.URL(address)
        parts = urlsplit(str(url))
    except (httpx2.InvalidURL, ValueError):
        return None
    if url.scheme not in ("http", "https") or not url.raw_host:
        return None
    path = parts.path.partition(";jsessionid=")[0] or "/"
    # A server may decode these after the scope and robots.txt were checked against the path as written.
    if ".." in unquote(path).replace("\\", "/").split("/"):
        return None
    query = "&".join(pair for pair in parts.query.split("&") if pair and not _tracks(_name(pair)))
    return urlunsplit((url.scheme, url.netloc.decode(), path, query, ""))


def host(url: str) -> str:
    return urlsplit(url).netloc


def path(url: str) -> str:
    """Decoded, and without a trailing slash or index file, so the root's is empty."""
    folder, _, name = unquote(urlsplit(url).path).rpartition("/")
    return (folder if name.lower() in words("indexes") else f"{folder}/{name}").rstrip("/")


def identity(url: str) -> str:
    """A page's document id."""
    query = "&".join(sorted(urlsplit(url).query.split("&")))
    return (path(url) or "/").replace("\0", "%00") + (f"?{query}" if query else "")


def has_parameter(url: str, kind: str) -> bool:
    return any(_name(pair) in words(kind) for pair in urlsplit(url).query.split("&"))


def _name(pair: str) -> str:
    return unquote(pair.partition("=")[0]).lower()


def _tracks(name: str) -> bool:
    return name in words("tracking") or name.startswith(tuple(words("tracking_prefixes")))
