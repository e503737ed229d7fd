"""HTML as the plain text that a customer may be sent. `retrieval.prose` reads the same shape back."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from textwrap import dedent, indent
from urllib.parse import quote

from bs4 import BeautifulSoup, Tag
from bs4.builder import HTMLTreeBuilder
from bs4.element import NavigableString, PageElement

from domain.wording import wording
from retrieval.prose import Kind, kind, sentences

_MARKUP = wording("retrieval", "markup")
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BLOCKS = (*_HEADINGS, "blockquote", "hr", "li", "ol", "pre", "table", "ul")
_ALERT = re.compile(r"\[!(\w{1,20})\]\s*")
_VOID = re.compile(rf"(?i)<({'|'.join(sorted(HTMLTreeBuilder.DEFAULT_EMPTY_ELEMENT_TAGS or ()))})(?=[\s/>])[^<>]*+>")
_TASK = re.compile(r"^\[[ xX]\] ")
# Stand-ins for what is left out, so that the sentence which introduces it can go too.
_PICTURE, _CONTENTS = "\0picture", "\0contents"
# Tags that are never closed nest without end, and Python's stack does not.
_MAX_DEPTH = 40
_LONGEST_POINTER = 1_000


@dataclass(frozen=True)
class Heading:
    level: int
    text: str


class PlainText:
    def __init__(self, address: Callable[[str], str | None]) -> None:
        self._address = address

    def read(self, html: str) -> list[Heading | str]:
        # Beautiful Soup searches a list of every void tag that did not close itself, at each end tag.
        return self._blocks(BeautifulSoup(_VOID.sub(r"<\1/>", f"<hr>{html}"), "html.parser"), 0)

    def _blocks(self, parent: Tag, depth: int) -> list[Heading | str]:
        if depth > _MAX_DEPTH:
            return [" ".join(parent.get_text(" ").split())]
        found: list[Heading | str] = []
        for is_block, nodes in groupby(parent.children, lambda node: _name(node) in _BLOCKS):
            group = list(nodes)
            if is_block:
                found += (part for tag in group if isinstance(tag, Tag) for part in self._block(tag, depth + 1))
            elif text := self._line(group, depth):
                found.append(text)
            elif any(isinstance(tag, Tag) and (tag.name == "img" or tag.img) for tag in group):
                found.append(_PICTURE)
        return _without_pointers(found)

    def _texts(self, parent: Tag, depth: int) -> list[str]:
        return [part.text if isinstance(part, Heading) else part for part in self._blocks(parent, depth)]

    def _block(self, tag: Tag, depth: int) -> Iterator[Heading | str]:
        if tag.name in _HEADINGS:
            yield Heading(int(tag.name[1]), self._line(tag.children, depth, links=False).replace("\n", " "))
        elif tag.name == "pre":
            if code := dedent(tag.get_text()).strip("\n").rstrip():
                fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
                yield f"{fence}\n{code}\n{fence}"
        elif tag.name == "table":
            yield self._table(tag, depth)
        elif tag.name in ("ol", "ul"):
            yield self._list(tag, depth)
        elif tag.name == "blockquote":
            yield from self._quotation(tag, depth)
        else:
            yield from self._blocks(tag, depth)

    def _quotation(self, tag: Tag, depth: int) -> Iterator[Heading | str]:
        parts = self._blocks(tag, depth)
        # An admonition that was never closed must not swallow the headings after it.
        end = next((at for at, part in enumerate(parts) if at and isinstance(part, Heading)), len(parts))
        text = "\n".join(part.text if isinstance(part, Heading) else part for part in parts[:end])
        label = tag.get("title")
        if alert := _ALERT.match(text):
            label = _MARKUP["labels"].get(alert[1].lower(), _MARKUP["labels"]["note"])
            text = text[alert.end() :]
        if label and text and kind(text) is not Kind.NOTE:
            text = f"{label}: {text}" if kind(text) is Kind.PARAGRAPH else f"{label}:\n{text}"
        yield from (text, *parts[end:])

    def _list(self, tag: Tag, depth: int) -> str:
        links = [link.get_text() for link in tag.find_all("a", href=re.compile("^#"))]
        if len(links) > 1 and "".join("".join(links).split()) == "".join(tag.get_text().split()):
            return _CONTENTS
        start = str(tag.get("start", ""))
        entries = (self._texts(item, depth) for item in tag.find_all(True, recursive=False))
        lines = []
        for number, parts in enumerate(filter(None, entries), int(start[:9]) if start.isdecimal() else 1):
            marker = f"{number}. " if tag.name == "ol" else "- "
            text = indent(_TASK.sub("", "\n".join(parts)), " " * len(marker))
            lines.append(marker + text.lstrip() if kind(parts[0]) is not Kind.CODE else f"{marker}\n{text}")
        return "\n".join(lines)

    def _table(self, tag: Tag, depth: int) -> str:
        rows = [
            [self._cell(cell, depth) for cell in row.find_all(("td", "th"), recursive=False)]
            for row in tag.find_all("tr")
            if row.find_parent("table") is tag
        ]
        rows = [row for row in rows if any(row)]
        if rows:
            rows.insert(1, ["---"] * len(rows[0]))
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)

    def _cell(self, tag: Tag, depth: int) -> str:
        return " ".join(" ".join(self._texts(tag, depth)).split()).replace("|", r"\|")

    def _line(self, nodes: Iterable[PageElement], depth: int, links: bool = True) -> str:
        text = "".join(self._inline(node, depth + 1, links) for node in nodes)
        text = re.sub(_MARKUP["mentions_picture"], "", text)
        return "\n".join(filter(None, (" ".join(line.split()) for line in text.split("\n"))))

    def _inline(self, node: PageElement, depth: int, links: bool) -> str:
        if not isinstance(node, Tag) or depth > _MAX_DEPTH:
            return node.get_text().replace("\n", " ") if isinstance(node, Tag | NavigableString) else ""
        if node.name in _MARKUP["unread"] or (node.name == "sup" and node.a):
            return ""
        if node.name in ("br", "hr"):
            return "\n"
        text = "".join(self._inline(child, depth + 1, links) for child in node.children)
        if not text.strip():
            return text
        if node.name == "code":
            return f"`` {text} ``" if "`" in text else f"`{text}`"
        if node.name == "sup" and text.isdigit():  # Or ten to the third would read as 103.
            return f"^{text}"
        return self._link(text, str(node.get("href", ""))) if node.name == "a" and links else text

    def _link(self, text: str, href: str) -> str:
        spelled_out = text.startswith(("http://", "https://"))
        if not (address := self._address(href)):
            return "" if spelled_out and text == href else text
        address = quote(address, safe="%/:?#[]@!$&'*+,;=~")
        if spelled_out or text.strip("`/ ") == address.rstrip("/"):
            return address
        return f"{text.rstrip()} ({address}){text[len(text.rstrip()) :]}"


def _name(node: PageElement) -> str:
    return node.name if isinstance(node, Tag) else ""


def _continues(before: str, block: str) -> bool:
    """Whether the two are one list, which a picture had cut in two."""
    listed = kind(block) in (Kind.BULLETS, Kind.STEPS) and not block.startswith("1. ")
    return listed and kind(before) is kind(block)


def _without_pointers(parts: list[Heading | str]) -> list[Heading | str]:
    """Removes the stand-ins, and mends each paragraph that introduced one."""
    kept: list[Heading | str] = []
    parts = [part for part in parts if part]
    for part, following in zip(parts, [*parts[1:], None], strict=False):
        lead = kept[-1] if kept else None
        if isinstance(part, str) and isinstance(lead, str) and _continues(lead, part):
            kept[-1] = f"{lead}\n{part}"
            continue
        if part not in (_PICTURE, _CONTENTS):
            kept.append(part)
            continue
        if not isinstance(lead, str) or not lead.endswith((":", ".")):
            continue
        if part == _PICTURE and isinstance(following, str) and kind(following) in (Kind.STEPS, Kind.CODE):
            continue
        last = sentences(lead[-_LONGEST_POINTER:])[-1]
        pattern = _MARKUP["points_at_picture" if last.endswith(":") else "only_points_at_picture"]
        pointer = (part == _CONTENTS and last.endswith(":")) or re.search(pattern, last)
        kept[-1] = lead.removesuffix(last).rstrip() if pointer else f"{lead[:-1]}."
    return [part for part in kept if part]
