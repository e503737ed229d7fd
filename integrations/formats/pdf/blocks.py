"""Joins a PDF's lines into paragraphs, items, code and tables."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from integrations.formats.pdf.lines import RULES, Line, Word

Block = list[Line]
ITEM = re.compile(RULES["item"])
# In units of the font's size, the gap that parts two cells of a table without rules.
_GUTTER = 1.2


def read_blocks(pages: list[list[Line]]) -> list[Block]:
    pitch = _pitch(pages)
    blocks: list[Block] = []
    for page in pages:
        for at, line in enumerate(_with_tables(page)):
            last = blocks[-1][-1] if blocks else None
            if last and line.rows and last.rows and not at and len(line.rows[0]) == len(last.rows[0]):
                _extend(last.rows, line.rows)
            elif last and _continues(blocks[-1], line, page if at else [], pitch):
                blocks[-1].append(line)
            else:
                blocks.append([line])
    return blocks


def _extend(rows: list[list[str]], more: list[list[str]]) -> None:
    """A table that goes on over the page may repeat its header, and finish a row."""
    more = more[more[0] == rows[0] :]
    if more and not more[0][0]:
        rows[-1] = [f"{start} {end}" for start, end in zip(rows[-1], more.pop(0), strict=True)]
    rows += more


def _pitch(pages: list[list[Line]]) -> float:
    """The usual distance between the lines of a paragraph, in units of the font's size."""
    steps = Counter(
        round((line.top - last.top) / line.size, 1)
        for page in pages
        for last, line in pairwise(page)
        if line.size == last.size and line.top > last.top and line.text[0].islower() and not line.code
    )
    return min(steps.most_common(1)[0][0], 2.4) if steps else 1.3


def _continues(block: Block, line: Line, page: list[Line], pitch: float) -> bool:
    """`page` is empty if the line is the first on its own."""
    last = block[-1]
    if last.rows or line.rows or abs(line.size - last.size) > last.size / 10:
        return False
    step = (line.top - last.top) / line.size
    if block[0].code and line.code:
        return step < 3 * pitch
    mid_sentence = not last.text.endswith((".", "!", "?", ":"))
    if block[0].code or (ITEM.match(line.text) and not (mid_sentence and _wraps_to_number(block, line))):
        return False
    if not page or step < 0:
        return mid_sentence and line.text[0].islower() and not last.bold and not line.code
    if step > 1.2 * pitch + 0.05:
        return False
    if mid_sentence and line.text[0].islower() and not line.code:
        return True
    column = max((other.right for other in page if abs(other.left - last.left) < 3 * last.size), default=last.right)
    full = last.right + line.words[0].right - line.left + last.size > column
    return (last.bold == line.bold or len(block) > 1) and (full or (last.bold and line.bold and mid_sentence))


def _wraps_to_number(block: Block, line: Line) -> bool:
    """As in a paragraph that ends one line with "error" and starts the next with "404. Then"."""
    number = (item := ITEM.match(line.text)) and item["number"]
    in_prose = not ITEM.match(block[0].text) and len(block[-1].words) > 8 and abs(line.left - block[-1].left) < 1
    return number not in (None, "1") and in_prose


def _with_tables(page: list[Line]) -> Iterator[Line]:
    """Turns each run of lines whose gaps stand above one another into a table."""
    at = 0
    while at < len(page):
        head, end = _cells(page[at]), at + 1
        while len(head) > 1 and end < len(page) and _aligned(head, _cells(page[end])):
            end += 1
        if end - at > (2 if len(head) == 2 else 1):
            rows = [[" ".join(word.text for word in cell) for cell in _cells(line)] for line in page[at:end]]
            page[at].rows = rows
        else:
            end = at + 1
        yield page[at]
        at = end


def _cells(line: Line) -> list[list[Word]]:
    cells = [[line.words[0]]]
    for last, word in pairwise(line.words):
        if word.left - last.right > _GUTTER * line.size:
            cells.append([])
        cells[-1].append(word)
    listed = len(cells) == 2 and len(cells[0]) == 1 and ITEM.match(line.text)
    return [] if line.rows or line.code or listed else cells


def _aligned(head: list[list[Word]], cells: list[list[Word]]) -> bool:
    return len(head) == len(cells) and all(
        above[0].left < cell[-1].right and cell[0].left < above[-1].right
        for above, cell in zip(head, cells, strict=True)
    )
