"""A cell's text, which help desks export as HTML or as it was typed."""

import re
import unicodedata

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString

from domain.errors import TooLarge
from domain.wording import wording

_EXPORTS = wording("integrations.sources", "exports")
_MAX_TAGS = 10_000


def is_html(body: str) -> bool:
    return bool(re.search(_EXPORTS["html"], body))


def as_typed(body: str) -> str:
    """Plain text with no escapes, in which personal details look as they do to a reader."""
    body = unicodedata.normalize("NFC", body)
    if not is_html(body):
        return body.replace("\xa0", " ")
    if body.count("<") > _MAX_TAGS:
        raise TooLarge(f"A message has more than {_MAX_TAGS:,} HTML tags. Shorten or remove it.")
    tree = BeautifulSoup(body, "html.parser")
    for unread in tree.select(_EXPORTS["unread"]):
        unread.extract()
    pieces: list[str] = []
    waiting: list[object] = [tree]
    while waiting:
        node = waiting.pop()
        if isinstance(node, Tag):
            before, after = _around(node)
            waiting += [after, *reversed(node.contents), before]
        elif type(node) is NavigableString:
            pieces.append(re.sub(r"\s+", " ", node))
        elif type(node) is str:
            pieces.append(node)
    # A block only asks to start on a new line, while each <br> makes one.
    text = re.sub(r"\v[\v ]*+", "\n", "".join(pieces))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(line.strip() for line in text.split("\n"))).strip()


def _around(tag: Tag) -> tuple[str, str]:
    address = str(tag.get("href", ""))
    if tag.name == "a" and address.startswith(("https://", "http://")):
        return "", "" if "://" in (tag.string or "") else f" ({address})"
    if tag.name == "li":
        ordered = tag.parent is not None and tag.parent.name == "ol"
        return f"\v{len(tag.find_previous_siblings('li', limit=99)) + 1}. " if ordered else "\v- ", ""
    if tag.name in _EXPORTS["paragraphs"]:
        return ("", "\n\n") if tag.parent is not None and tag.parent.name == "li" else ("\n\n", "\n\n")
    if tag.name in _EXPORTS["lines"]:
        return ("\n", "") if tag.name == "br" else ("\v", "\v")
    return "", " " if tag.name in ("td", "th") else ""
