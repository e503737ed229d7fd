"""One spelling for the many addresses that a page goes by."""

from typing import Any
from urllib.parse import unquote, urlsplit, urlunsplit

import httpx2

from domain.wording import wording

MAX_LENGTH = 1_000


def words(name: str) -> Any:
    return wording("integrations.sources", "site")[name]


def resolve(base: str, link: str) -> str | None:
    """Where a link leads, without fragment, credentials or tracking. None if that is no web page."""
    try:
        url = httpx2.URL(base).join(link.strip().partition("#")[0])
        parts = urlsplit(str(url))
    except (httpx2.InvalidURL, ValueError):
        return None
    if url.scheme not in ("http", "https") or not url.host or len(str(url)) > MAX_LENGTH:
        return None
    path = parts.path.partition(";jsessionid=")[0] or "/"
    # A server may decode these after the scope and robots.txt were checked against the path as written.
    if ".." in unquote(path).replace("\\", "/").split("/"):
        return None
    query = "&".join(pair for pair in parts.query.split("&") if pair and not _tracks(_name(pair)))
    scheme = url.scheme
    # Sites that moved to HTTPS are full of older links.
    if base.startswith("https:") and url.netloc == httpx2.URL(base).netloc:
        scheme = "https"
    return urlunsplit((scheme, url.netloc.decode(), path, query, ""))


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
