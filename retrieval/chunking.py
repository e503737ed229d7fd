"""Cuts a document into sections for the writer, and each section into windows for the encoder."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache

from domain.knowledge import Document
from domain.wording import wording
from retrieval import markdown, prose
from retrieval.plain_text import Heading
from retrieval.prose import Kind

SECTION_TOKENS = 600
# Half a procedure is worse than a long section.
PROCEDURE_TOKENS = 800
# With the title and headings in front, a window still fits the encoder's 256 tokens.
WINDOW_TOKENS = 160
# WordPiece counts a word of any length as one unknown token, so characters are limited too.
_CHARACTERS_A_TOKEN = 10
_ASIDE = re.compile(wording("retrieval", "markup")["aside_heading"])

Count = Callable[[str], int]


@dataclass(frozen=True)
class Section:
    headings: tuple[str, ...]
    text: str
    windows: tuple[str, ...]


@dataclass
class _Topic:
    level: int
    heading: str
    blocks: list[str] = field(default_factory=list)
    children: list["_Topic"] = field(default_factory=list)

    def flattened(self) -> Iterator[str]:
        yield from self.blocks
        for child in self.children:
            yield child.heading if child.heading.endswith("?") else f"{child.heading.rstrip('.:')}:"
            yield from child.flattened()


def split(document: Document, count_tokens: Count, link: markdown.Link) -> list[Section]:
    @cache
    def count(text: str) -> int:
        return max(count_tokens(text), len(text) // _CHARACTERS_A_TOKEN)

    outline = _outline(markdown.read(document, link))
    return [
        Section(headings, text, tuple(_windows(text, count)))
        for headings, blocks in _topics(outline, (), document.title, count)
        for text in _pack(_parts(blocks, count), "\n\n", SECTION_TOKENS, count)
    ]


def _outline(parts: Iterable[Heading | str]) -> _Topic:
    path = [_Topic(0, "")]
    for part in parts:
        if isinstance(part, str):
            path[-1].blocks.append(part)
        elif part.text:
            while path[-1].level >= part.level:
                path.pop()
            path[-1].children.append(topic := _Topic(part.level, part.text[:200]))
            path.append(topic)
    return path[0]


def _topics(
    topic: _Topic, headings: tuple[str, ...], title: str, count: Count
) -> Iterator[tuple[tuple[str, ...], list[str]]]:
    """The blocks under each heading. Subheadings that are one procedure stay with their parent, if all fit."""
    steps = [at for at, child in enumerate(topic.children) if prose.is_step(child.heading)]
    first, last = (steps[0], steps[-1] + 1) if steps else (0, 0)
    while first and _ASIDE.match(topic.children[first - 1].heading):
        first -= 1
    while last < len(topic.children) and _ASIDE.match(topic.children[last].heading):
        last += 1
    own = [] if first else topic.blocks
    procedure = list(_Topic(0, "", own, topic.children[first:last]).flattened())
    if sum(map(count, procedure)) > SECTION_TOKENS:
        first, last, procedure = 0, 0, topic.blocks
    if first:
        yield headings, topic.blocks
    yield headings, procedure
    for child in topic.children[:first] + topic.children[last:]:
        is_title = child.heading.replace("`", "").casefold() == title.replace("`", "").casefold()
        yield from _topics(child, headings if is_title else (*headings, child.heading), title, count)


def _parts(blocks: list[str], count: Count) -> Iterator[str]:
    """Pieces that each fit a section. A procedure is one piece if it can be."""
    for run in _runs(blocks):
        has_steps = any(prose.kind(block) in (Kind.STEPS, Kind.BULLETS) for block in run)
        if sum(map(count, run)) <= (PROCEDURE_TOKENS if has_steps else SECTION_TOKENS):
            yield "\n\n".join(run)
            continue
        for before, block in zip(["", *run], run, strict=False):
            # The first piece of a long block has to share a section with the line that introduces it.
            room = SECTION_TOKENS - (min(count(before), WINDOW_TOKENS) if before.endswith(":") else 0)
            yield from _cut_block(block, room, count)


def _runs(blocks: list[str]) -> list[list[str]]:
    """Blocks that belong together: a list, table or code, its introduction, and the notes around it."""
    runs: list[list[str]] = []
    for before, block in zip(["", *blocks], blocks, strict=False):
        attached = prose.kind(block) is not Kind.PARAGRAPH or before.endswith(":")
        if runs and (attached or (prose.kind(before) is Kind.NOTE and len(runs[-1]) == 1)):
            runs[-1].append(block)
        else:
            runs.append([block])
    return runs


def _cut_block(block: str, limit: int, count: Count) -> Iterator[str]:
    """Each piece of a table gets the header, and each piece of code its fences."""
    lines = block.split("\n")
    kind = prose.kind(block)
    if kind is Kind.TABLE and len(lines) > 2 and count("\n".join(lines[:2])) < limit // 2:
        head, body, tail = lines[:2], lines[2:], []
    elif kind is Kind.CODE and len(lines) > 2 and count(lines[0]) < limit // 4:
        head, body, tail = lines[:1], lines[1:-1], lines[-1:]
    else:
        head, body, tail = [], lines, []
    for piece in _cut("\n".join(body), limit - sum(map(count, head + tail)), count):
        yield "\n".join([*head, piece, *tail])


def _windows(text: str, count: Count) -> Iterator[str]:
    pieces = (piece for block in prose.blocks(text) for piece in _cut(block, WINDOW_TOKENS, count))
    return _pack(pieces, "\n\n", WINDOW_TOKENS, count, within=text)


def _cut(text: str, limit: int, count: Count) -> Iterator[str]:
    """Pieces within the limit, cut at the coarsest boundary that will do."""
    if count(text) <= limit:
        yield text
        return
    for divide in prose.items, str.splitlines, prose.sentences, str.split, _halves:
        if len(parts := [part for part in divide(text) if part.strip()]) > 1:
            pieces = (piece for part in parts for piece in _cut(part, limit, count))
            yield from _pack(pieces, "", limit, count, within=text)
            return


def _halves(text: str) -> list[str]:
    return [text[: len(text) // 2], text[len(text) // 2 :]]


def _pack(pieces: Iterable[str], joint: str, limit: int, count: Count, within: str = "") -> Iterator[str]:
    held: list[str] = []
    size = position = 0
    for piece in pieces:
        if within:
            start = within.index(piece, position)
            joint, position = within[position:start], start + len(piece)
        if held and size + count(piece) > limit:
            yield "".join(held)
            held, size = [], 0
        held += [joint, piece] if held else [piece]
        size += count(piece)
    if held:
        yield "".join(held)
