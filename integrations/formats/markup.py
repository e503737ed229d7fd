"""Writing Markdown in which a text stays text."""

import re
from collections.abc import Sequence
from itertools import pairwise
from urllib.parse import quote

from markdown_it import MarkdownIt

# A Markdown parser drops what is nested much deeper.
MAX_LIST_DEPTH = 6
_INLINE = re.compile(r"[\\`*\[\]<|~{]|&(?=#?\w{1,32};)|(?<![^\W_])_|_(?![^\W_])|(?<!\S)#|!\Z")
_LINE_START = re.compile(r"(?m)^([ \t]*+)(?:([-+=>:]|!(?=!!)|\?(?=\?\?))|(\d{1,9})([.)])(?!\S))")
_PROGRAM = re.compile(r"(?m)^(?:i(?=mport )|e(?=xport ))")
_TITLE_WITHIN = 5_000
_LONGEST_HEADING = 100
_HEADING_ID = re.compile(r"\{[#.][^{}]*\}$")
_BLOCKS = MarkdownIt().disable("inline")
_SPANS = MarkdownIt()


def escape(text: str) -> str:
    text = _INLINE.sub(r"\\\g<0>", text)
    text = _LINE_START.sub(lambda mark: f"{mark[1]}{mark[3] or ''}\\{mark[2] or mark[4]}", text)
    # MDX reads such a line as code, and a letter cannot take a backslash.
    return _PROGRAM.sub(lambda letter: f"&#{ord(letter[0])};", text)


def target(address: str) -> str:
    """An address as it can stand between a link's brackets."""
    return quote(address, safe="%/:?#@!$&'*+,;=~", errors="replace")


def fenced(code: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}\n{code}\n{fence}"


def table(rows: Sequence[Sequence[str]]) -> str:
    """Cells are Markdown already, and the first row is the header."""
    cells = [[re.sub(r"(?<!\\)\|", r"\\|", " ".join(cell.split())) for cell in row] for row in rows]
    cells = [row for row in cells if any(row)]
    if not cells:
        return ""
    width = max(map(len, cells))
    header = cells[0] + [""] * (width - len(cells[0]))
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * width, *cells[1:]])


def opening_heading(body: str) -> str:
    """A subheading counts only if it opens the text. Further down it names a part, not the whole."""
    tokens = _BLOCKS.parse(body[:_TITLE_WITHIN])
    for opening, inline in pairwise(tokens):
        if opening.type == "heading_open" and opening.level == 0 and (opening.tag == "h1" or opening is tokens[0]):
            return unmarked(_HEADING_ID.sub("", inline.content))
    return ""


def unmarked(line: str) -> str:
    parts = _SPANS.parseInline(line)[0].children or []
    words = (
        part.content or " " * part.type.endswith("break") for part in parts if part.type not in ("image", "html_inline")
    )
    return " ".join("".join(words).split())


def could_be_heading(line: str) -> bool:
    """For a line whose only mark of a heading is that it is bold."""
    return len(line) <= _LONGEST_HEADING and any(map(str.isalpha, line)) and not line.endswith((".", ",", ";", "!"))
