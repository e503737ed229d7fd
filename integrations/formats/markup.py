"""Writing Markdown in which a text stays text."""

import re
from collections.abc import Sequence
from urllib.parse import quote

_INLINE = re.compile(r"[\\`*\[\]<|~{]|&(?=#?\w{1,32};)|(?<![^\W_])_|_(?![^\W_])|(?<!\S)#|!\Z")
_LINE_START = re.compile(r"(?m)^([ \t]*+)(?:([-+=>:]|!(?=!!)|\?(?=\?\?))|(\d{1,9})([.)])(?!\S))")
_PROGRAM = re.compile(r"(?m)^(?:i(?=mport )|e(?=xport ))")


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
