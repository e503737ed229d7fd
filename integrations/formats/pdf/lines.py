"""A page's characters as lines, in the order in which they were drawn, which keeps columns apart."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from pdfplumber.page import Page
from pdfplumber.table import Table
from pdfplumber.utils.text import extract_words

from domain.text import REPLACEMENT
from domain.wording import wording

RULES = wording("integrations.formats", "files")["pdf"]
# Finding tables takes time by the square of this, and a page with more is a drawing.
_MAX_EDGES = 2_000
_UNNAMED = re.compile(r"\(cid:(\d+)\)")
Shape = dict[str, Any]


@dataclass(frozen=True)
class Word:
    text: str
    left: float
    right: float
    link: str = ""


@dataclass
class Line:
    words: list[Word]
    top: float
    size: float
    height: float
    """Of its page."""
    bold: bool = False
    code: bool = False
    rows: list[list[str]] = field(default_factory=list)
    """A ruled table counts as one line."""

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def left(self) -> float:
        return self.words[0].left

    @property
    def right(self) -> float:
        return self.words[-1].right


def read_lines(page: Page) -> list[Line]:
    # Slanted text is a watermark or a note in the margin.
    level = [char for char in page.chars if abs(char["matrix"][1]) <= abs(char["matrix"][0]) / 10]
    chars = level if 2 * len(level) > len(page.chars) or len(page.chars) < 200 else page.chars
    if 2 * sum(char["text"].startswith("(cid:") for char in chars) > len(chars):
        return []  # Its fonts do not say which letter a shape is.
    words = extract_words(chars, use_text_flow=True, x_tolerance_ratio=0.15, y_tolerance_ratio=0.6, return_chars=True)
    for word in words:
        word["text"] = _UNNAMED.sub(_stand_in, word["text"]).replace("\xad", "-")
    tables = [table for table in page.find_tables() if _is_grid(table)] if len(page.edges) < _MAX_EDGES else []
    links = [link for link in page.hyperlinks if str(link["uri"]).startswith(("https://", "http://", "mailto:"))]
    dots = [dot for dot in page.curves if 2 < dot["width"] < 7 and abs(dot["width"] - dot["height"]) < 1]
    lines = []
    waiting = list(tables)
    for group in _groups(words):
        table = next((table for table in tables if _is_within(group[0], table.bbox)), None)
        if table is None:
            lines.append(_line(group, links, dots, page.height))
        elif table in waiting:
            waiting.remove(table)
            lines.append(line := _line(group, links, dots, page.height))
            line.rows = _rows(table, [word for word in words if _is_within(word, table.bbox)])
    return lines


def _stand_in(shape: re.Match[str]) -> str:
    """For a shape that its font does not name. The standard fonts draw a bullet for 127."""
    return "•" if shape[1] == "127" else REPLACEMENT


def _groups(words: list[Shape]) -> Iterator[list[Shape]]:
    group: list[Shape] = []
    for word in words:
        last = group[-1] if group else word
        if group and word["text"] == last["text"] and abs(word["x0"] - last["x0"]) + abs(word["top"] - last["top"]) < 1:
            continue  # Printed twice, to look bold.
        overlap = min(word["bottom"], last["bottom"]) - max(word["top"], last["top"])
        if group and (overlap < min(word["height"], last["height"]) / 3 or word["x0"] < last["x0"]):
            yield group
            group = []
        group.append(word)
    if group:
        yield group


def _line(group: list[Shape], links: list[Shape], dots: list[Shape], height: float) -> Line:
    chars = [char for word in group for char in word["chars"]]
    size = Counter(round(char["size"] * 2) / 2 for char in chars).most_common(1)[0][0] or 1
    fonts = {str(char["fontname"]) for char in chars if char["text"].isalpha()} or {str(chars[0]["fontname"])}
    words = [Word(word["text"], word["x0"], word["x1"], _link(word, links)) for word in group]
    first = group[0]
    # Browsers draw a bullet, and do not write it.
    for dot in dots:
        if first["top"] < dot["top"] < first["bottom"] and 0 < first["x0"] - dot["x1"] < 1.5 * size:
            words.insert(0, Word("•", dot["x0"], dot["x1"]))
            break
    bold, code = (all(re.search(RULES[kind], font) for font in fonts) for kind in ("bold_font", "code_font"))
    return Line(words, group[-1]["bottom"] - size, size, height, bold, code)


def _link(word: Shape, links: list[Shape]) -> str:
    over = (link for link in links if _is_within(word, (link["x0"], link["top"], link["x1"], link["bottom"])))
    return next((str(link["uri"]) for link in over), "")


def _is_within(word: Shape, box: tuple[float, float, float, float]) -> bool:
    left, top, right, bottom = box
    return bool(left <= (word["x0"] + word["x1"]) / 2 < right and top <= (word["top"] + word["bottom"]) / 2 < bottom)


def _is_grid(table: Table) -> bool:
    """A frame around a note, or around the page, is none."""
    return sum(len(list(filter(None, row.cells))) > 1 for row in table.rows) > 1


def _rows(table: Table, words: list[Shape]) -> list[list[str]]:
    """A merged cell is repeated in each row and column that it covers."""
    across, down = (sorted({cell[side] for cell in table.cells} | {table.bbox[side + 2]}) for side in (0, 1))
    texts = {cell: " ".join(word["text"] for word in words if _is_within(word, cell)) for cell in table.cells}
    return [
        [
            next((text for cell, text in texts.items() if cell[0] <= left < cell[2] and cell[1] <= top < cell[3]), "")
            for left, right in pairwise(across)
            if right - left > 6  # Word shades a cell's padding as a box of its own.
        ]
        for top, bottom in pairwise(down)
        if bottom - top > 4
    ]
