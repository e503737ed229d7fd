"""Notion's extended Markdown, in which a line is a block and a tab nests it, as ordinary Markdown."""

import re
from collections.abc import Iterator
from itertools import takewhile
from math import inf

from domain.wording import wording
from integrations.formats.markup import fenced, table

_DIALECT = wording("integrations.sources", "notion")
_ATTRIBUTES = r"""(?:"[^"\n]{0,5000}+"|[^<>"\n]{1,500}+){0,40}+"""
# Code and escaped characters are matched first, so that no tag is found in them.
_LITERAL = r"\\.|`[^`\n]{1,2000}+`"
_FENCED = r"^[ \t]*+(?P<fence>```++)[^`\n]*+\n(?s:.*?)(?:^[ \t]*+(?P=fence)[ \t]*+$|\Z)"
_FOREIGN = re.compile(
    rf"(?m){_FENCED}|{_LITERAL}|<(?P<end>/?)(?P<name>{'|'.join(_DIALECT['foreign'])})(?=[\s/>]){_ATTRIBUTES}>"
)
_MEDIA = "|".join(_DIALECT["media"])
_INLINE = re.compile(
    rf"""\$(?P<formula>`[^`\n]{{1,2000}}+`)\$|(?P<literal>{_LITERAL})
    |(?P<picture>!\[[^\[\]\n]{{0,2000}}+\]\([^()\s]{{0,5000}}+\))
    |<mention-date\ (?P<date>{_ATTRIBUTES})>
    |</?(?:mention-[\w-]{{1,20}}|{"|".join(_DIALECT["wrappers"])})(?=[\s/>]){_ATTRIBUTES}>
    |\{{(?:\w{{1,20}}="[^"\n]{{0,100}}"\ ?){{1,5}}\}}|\[\^[^\[\]\s]{{1,2000}}+\]
    |\]\((?=/)""",
    re.VERBOSE,
)
_SILENT_LINE = re.compile(rf"<(?:{_MEDIA})[\s/>]|-{{3,}}$")
_OPENS = re.compile(rf"<(callout|table)(?=[\s>])({_ATTRIBUTES})>")
_ITEM = re.compile(r"(?:[-*]|\d{1,9}\.) |> ?")
_CELL = re.compile(rf"<t[dh](?=[\s>]){_ATTRIBUTES}>")
_MAX_DEPTH = 10


def without_foreign(markdown: str) -> str:
    """A tag that is never closed takes the rest of the page with it."""
    kept, start, depth = [], 0, 0
    for tag in _FOREIGN.finditer(markdown):
        if not tag["name"]:
            continue
        if not depth:
            kept.append(markdown[start : tag.start()])
        depth = max(0, depth + (-1 if tag["end"] else not tag[0].endswith("/>")))
        start = tag.end()
    return "".join(kept) + ("" if depth else markdown[start:])


def standard(markdown: str) -> str:
    output: list[str] = []
    # Each open list item or quotation: the depth that ends it, and what the lines inside it start with.
    around: list[tuple[float, str]] = []
    previous = ""
    for depth, block in _blocks(markdown):
        if block == "</callout>":
            while around and around.pop()[0] != -inf:
                pass
            continue
        while around and around[-1][0] >= depth:
            around.pop()
        margin = "".join(start for _, start in around[:_MAX_DEPTH])
        if not (block.startswith("|") and previous.startswith("|")):
            output.append(margin.rstrip())
        if block.startswith("<callout"):
            around.append((-inf, "> "))
            block = f"> [!{_callout_kind(block)}]"
        elif item := _ITEM.match(block):
            around.append((depth, "> " if block[0] == ">" else " " * item.end()))
        output += (margin + line for line in block.split("\n"))
        previous = block
    return "\n".join(output).strip()


def _blocks(markdown: str) -> Iterator[tuple[int, str]]:
    lines = iter(markdown.split("\n"))
    for line in lines:
        text = line.lstrip()
        indent = line[: len(line) - len(text)]
        depth, opened = indent.count("\t") + indent.count("  "), _OPENS.match(text)
        if fence := re.match(r"```+(?=[^`]*$)|\$\$$", text):
            code = [inner.removeprefix(indent) for inner in _until(lines, fence[0])]
            yield depth, fenced("\n".join(code))
        elif opened and opened[1] == "table":
            rows = text if "</table>" in text else "".join([text, *_until(lines, "</table>")])
            yield depth, table([_cells(row) for row in rows.split("</tr>")])
        else:
            if opened:
                yield depth, opened[0]
            text = text[opened.end() :] if opened else text
            if not _SILENT_LINE.match(text) and (block := _inline(text.removesuffix("</callout>"))):
                yield depth, block
            if text.endswith("</callout>"):
                yield depth, "</callout>"


def _until(lines: Iterator[str], end: str) -> Iterator[str]:
    return takewhile(lambda line: line.strip() != end, lines)


def _cells(row: str) -> list[str]:
    return [_inline(re.split("</t[dh]>", cell)[0]) for cell in _CELL.split(row)[1:]]


def _inline(text: str) -> str:
    text = _INLINE.sub(_replacement, text).strip()
    # At the start of a line, these would be read as MDX.
    return f"&#{ord(text[0])};{text[1:]}" if text.startswith(("import ", "export ", ":::", "!!!")) else text


def _replacement(found: re.Match[str]) -> str:
    if found["date"]:
        return " to ".join(re.findall(r'\b(?:start|end)="([^"]*)"', found["date"]))
    if found[0] == "](":
        return "](https://www.notion.so"
    # The reader drops a sentence that only introduces a picture, so it must know that there was one.
    return "![]()" if found["picture"] else found["formula"] or found["literal"] or ""


def _callout_kind(tag: str) -> str:
    return next((kind for kind, signs in _DIALECT["callouts"].items() if any(f'"{s}' in tag for s in signs)), "NOTE")
