"""Finding the links in a passage, and taking some out."""

import re
from collections.abc import Collection
from urllib.parse import unquote

# A section writes a link as `text (address)`, or as the bare address.
_URL = r"https?://(?:[^\s<>`\"()]|\([^\s()]{0,200}\)){1,2000}"
_LINK = re.compile(rf" \((?P<wrapped>{_URL})\)|(?P<bare>{_URL}(?<![.,;:!?']))", re.IGNORECASE)
_SPELLING = re.compile(r"^https?://(?:www\.)?|(?:/index)?(?:\.html?|\.mdx?)?/?(?=\?|$)")
# An address is an index key.
_LONGEST = 500


def address(url: str) -> str:
    """One spelling for the many that lead to a page."""
    return _SPELLING.sub("", unquote(url.partition("#")[0][:_LONGEST]).lower().replace("\0", ""))


def addresses(text: str) -> set[str]:
    return {meant for link in _LINK.finditer(text) for meant in _meanings(link)}


def without_links(text: str, forbidden: Collection[str], instead: str) -> str:
    """A link keeps its words, and a bare address gives way to `instead`."""

    def kept(link: re.Match[str]) -> str:
        if not any(meant in forbidden for meant in _meanings(link)):
            return link[0]
        return instead if link["bare"] else ""

    return _LINK.sub(kept, text)


def _meanings(link: re.Match[str]) -> set[str]:
    """A query may name the page, or only track the visit."""
    url = link["wrapped"] or link["bare"]
    return {address(url), address(url.partition("?")[0])}
