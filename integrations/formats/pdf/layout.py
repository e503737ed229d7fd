"""A PDF's blocks as Markdown, with headings from its outline and its font sizes."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from integrations.formats import markup
from integrations.formats.pdf.blocks import ITEM, Block, read_blocks
from integrations.formats.pdf.lines import Line, Word
from integrations.formats.pdf.margins import body_size

_LARGER = 1.12
_LONGEST_HEADING = 200
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)?")
_BROKEN = re.compile(r"(?<![\w/.-])([^\W\d_]{2,30})-$")


def to_markdown(pages: list[list[Line]], outline: list[tuple[int, str]]) -> str:
    lines = [line for page in pages for line in page]
    if sum(line.code for line in lines) > 0.9 * len(lines):
        for line in lines:  # Typed throughout, so the font marks nothing.
            line.code = False
    blocks = read_blocks(pages)
    levels = _levels(blocks, body_size(pages), {_key(title): depth for depth, title in reversed(outline)})
    vocabulary = {word for line in lines for word in _WORD.findall(_BROKEN.sub("", line.text).lower())}
    return "\n\n".join(_written(blocks, levels, vocabulary))


def _key(title: str) -> str:
    """An outline may have a heading with or without its number."""
    return "".join(filter(str.isalnum, title.lower().lstrip("0123456789. ")))


def _levels(blocks: list[Block], body: float, outline: dict[str, int]) -> dict[int, int]:
    """The level of each heading, by its place among the blocks. Only a title gets level 1."""
    ranks: dict[int, tuple[float, int]] = {}
    for at, block in enumerate(blocks):
        first, text = block[0], " ".join(line.text for line in block)
        if first.rows or len(text) > _LONGEST_HEADING or not _key(text):
            continue
        item = ITEM.match(text)
        large = first.size > _LARGER * body and not (text.endswith(".") and not first.bold and len(text.split()) > 6)
        bold = all(line.bold for line in block) and first.size >= 0.95 * body and markup.could_be_heading(text)
        listed = _key(text) in outline and (first.bold or not (item or text.endswith(".")))
        if (listed or large or (bold and not first.code)) and not (item and not item["number"]):
            ranks[at] = -first.size, outline.get(_key(text), 0 if large else 9)
    top = min(ranks.values(), default=(0, 0))
    largest = [at for at, rank in ranks.items() if rank == top]
    has_title = len(largest) == 1 and largest[0] < 3 and -top[0] > _LARGER * body
    levels: dict[int, int] = {}
    above: list[tuple[float, int]] = []
    for at, rank in ranks.items():
        above = [*(outer for outer in above if outer < rank), rank]
        levels[at] = min(6, len(above) + (not has_title or above[0] != top))
    return levels


def _written(blocks: list[Block], levels: dict[int, int], vocabulary: set[str]) -> Iterator[str]:
    items: list[tuple[float, int]] = []  # For each open item, where its marker stands, and its text's indent.
    for at, block in enumerate(blocks):
        first = block[0]
        items = [item for item in items if item[0] < first.left - first.size / 1.5][: markup.MAX_LIST_DEPTH]
        margin = " " * items[-1][1] if items else ""
        if at in levels:
            items = []
            yield f"{'#' * levels[at]} {_prose(block, vocabulary)}"
        elif first.rows:
            items = []
            yield markup.table([[markup.escape(cell) for cell in row] for row in first.rows])
        elif first.code:
            yield margin + markup.fenced(_code(block)).replace("\n", f"\n{margin}")
        elif item := ITEM.match(first.text):
            marker = f"{item['number']}. " if item["number"] else "- "
            items.append((first.left, len(margin + marker)))
            yield margin + marker + _prose([_without(first, len(item[0].strip())), *block[1:]], vocabulary)
        else:
            yield margin + _prose(block, vocabulary)


def _without(line: Line, marker: int) -> Line:
    first = replace(line.words[0], text=line.words[0].text[marker:])
    return replace(line, words=[first, *line.words[1:]] if first.text else line.words[1:])


def _code(block: Block) -> str:
    left, first = min(line.left for line in block), block[0].words[0]
    width = max(1, (first.right - first.left) / len(first.text))
    return "\n".join(" " * min(80, round((line.left - left) / width)) + line.text for line in block)


def _prose(block: Block, vocabulary: set[str]) -> str:
    words: list[Word] = []
    for line in block:
        if words and line.words and words[-1].text.endswith("-") and words[-1].text[-2:-1].isalnum():
            words[-1] = replace(words[-1], text=_rejoined(words[-1].text, line.words[0].text, vocabulary))
            words += line.words[1:]
        else:
            words += line.words
    parts = []
    for link, run in groupby(words, lambda word: word.link):
        text = " ".join(word.text for word in run)
        label = text.rstrip(".,;:")
        parts.append(
            f"[{markup.escape(label)}]({markup.target(link)}){text[len(label) :]}" if link else markup.escape(text)
        )
    return " ".join(parts)


def _rejoined(start: str, end: str, vocabulary: set[str]) -> str:
    """A word that a line's end has cut. Its hyphen stays if the document speaks for that."""
    before, after = _BROKEN.search(start), _WORD.match(end)
    if not before or not after or not end[0].islower():
        return start + end
    head, tail = before[1].lower(), after[0].lower()
    compound = f"{head}-{tail}" in vocabulary or (head in vocabulary and head + tail not in vocabulary)
    return start + end if compound else start[:-1] + end
