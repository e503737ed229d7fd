"""Plain text, and the loose Markdown of exports, as strict Markdown that loses none of their words."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from textwrap import dedent
from urllib.parse import urljoin

from integrations.formats import markup

Inline = Callable[[str], str]

_FENCE = re.compile(r" *+(`{3,}+|~{3,}+) ?[\w+#-]{0,20}$")
_ITEM = re.compile(r"( *+)(?:[-*+•◦▪‣·]|(\d{1,3})[.)]) ++(?=\S)")
_HEADING = re.compile(r" {0,3}(#{1,6}) ++(?=\S)")
_QUOTE = re.compile(r" {0,3}> ?(\[!\w{1,20}\])?")
_RULE = re.compile(r" *+([-=_*~])(?: ?\1){2,}+$")
_TABLE_RULE = re.compile(r"(?=[^|]*+\|)(?=[^-]*+-)[ |:-]++$")
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]{0,20}m")
_CELL_EDGE = re.compile(r"(?<!\\)\|")
_MARKED = re.compile(
    r"""
      (?P<kept>(?<!`)`[^`]{1,400}+`(?!`) | <https?://[^\s<>]{1,400}+>
              | (?<![\w:])\\[*_\[\]\#] | (?<=[a-z])\\_ | <br[ ]?/?> | &\#?\w{1,10};)
    | (?P<picture>!?)\[(?P<label>[^\[\]]{0,300}+)\]\((?P<address>(?:[^\s()]|\([^\s()]{0,99}+\)){1,500}+)
      (?:[ ]"[^"]{0,200}+")?\)
    | (?<![\w*])(?P<stars>\*{1,3}+)(?P<stressed>\w[^*]{0,300}+)(?<!\s)(?P=stars)(?![\w*])
    | <(?P<tag>b|strong|i|em)>(?P<tagged>[^<>]{1,300}+)</(?P=tag)>
    """,
    re.VERBOSE,
)
# A line this long that stops in the middle of a sentence was wrapped by an editor.
_WRAPPED = range(55, 101)
_LONGEST_HEADING = 120


def from_plain(text: str) -> str:
    return _Lines(text, markup.escape).markdown()


def from_loose(text: str, base_url: str | None = None) -> str:
    """Links, code and emphasis count as Markdown. Any other mark, such as `<name>`, is text."""

    def inline(line: str) -> str:
        parts, position = [], 0
        for mark in _MARKED.finditer(line):
            parts.append(markup.escape(line[position : mark.start()]))
            position = mark.end()
            if address := mark["address"]:
                with suppress(ValueError):
                    address = urljoin(base_url or "", address)
                # Exports often lose the space around a link, and the words would run together.
                before, after = (
                    " " * bool(re.match(r"[\w*]", line[at : at + 1])) for at in (mark.start() - 1, position)
                )
                parts.append(f"{before}{mark['picture']}[{inline(mark['label'])}]({markup.target(address)}){after}")
            else:
                parts.append(mark["kept"] or inline(mark["stressed"] or mark["tagged"]))
        return "".join([*parts, markup.escape(line[position:])])

    return _Lines(text, inline).markdown()


class _Lines:
    def __init__(self, text: str, inline: Inline) -> None:
        text = _TERMINAL_COLOUR.sub("", text)
        self._lines = [line.rstrip().expandtabs(4).replace("\N{NO-BREAK SPACE}", " ") for line in text.splitlines()]
        self._inline = inline
        self._last_fence = {line.strip(): at for at, line in enumerate(self._lines) if _FENCE.match(line)}
        self._at = 0
        self._items: list[tuple[int, int]] = []
        """For each open list item, the indent of its marker as written, and of its text in Markdown."""

    def markdown(self) -> str:
        return "\n\n".join(filter(None, self._blocks()))

    def _peek(self, ahead: int = 0) -> str:
        return self._lines[self._at + ahead] if self._at + ahead < len(self._lines) else ""

    def _take(self) -> str:
        self._at += 1
        return self._lines[self._at - 1]

    def _blocks(self) -> Iterator[str]:
        while self._at < len(self._lines):
            line = self._peek()
            if not line or (_RULE.match(line) and not self._opens_code()):
                self._take()
                continue
            depth = len(line) - len(line.lstrip())
            self._items = [item for item in self._items if item[0] < depth][: markup.MAX_LIST_DEPTH]
            margin = " " * self._items[-1][1] if self._items else ""
            yield margin + self._block(len(margin)).replace("\n", f"\n{margin}")

    def _block(self, margin: int) -> str:
        line = self._peek()
        if self._opens_code():
            fence, code = _FENCE.findall(self._take())[0], []
            while (line := self._take()).strip() != fence:
                code.append(line)
            return markup.fenced(dedent("\n".join(code)))
        if self._opens_table():
            rows = [self._take()]
            self._take()
            while "|" in self._peek():
                rows.append(self._take())
            cells = (_CELL_EDGE.split(row.strip().removeprefix("|").removesuffix("|")) for row in rows)
            return markup.table([[self._inline(cell.strip().replace("\\|", "|")) for cell in row] for row in cells])
        if heading := _HEADING.match(line):
            return f"{heading[1]} {self._inline(self._take()[heading.end() :])}"
        if item := _ITEM.match(line):
            marker = f"{item[2]}. " if item[2] else "- "
            self._items.append((len(item[1]), margin + len(marker)))
            return marker + self._paragraph(self._take()[item.end() :]).replace("\n", "\n" + " " * len(marker))
        if _QUOTE.match(line):
            quoted = []
            while quote := _QUOTE.match(self._peek()):
                quoted.append(f"> {quote[1] or ''}{self._inline(self._take()[quote.end() :].strip())}")
            return "\n".join(quoted)
        if (rule := _RULE.match(self._peek(1))) and rule[1] in "=-" and len(line) <= _LONGEST_HEADING:
            return f"{'#' if rule[1] == '=' else '##'} {self._inline(self._take().strip())}"
        return self._paragraph(self._take())

    def _opens_code(self) -> bool:
        fence = _FENCE.match(self._peek())
        return bool(fence and self._last_fence.get(fence[1], 0) > self._at and len(fence[1]) < 6)

    def _opens_table(self) -> bool:
        return "|" in self._peek() and bool(_TABLE_RULE.match(self._peek(1)))

    def _paragraph(self, first: str) -> str:
        """Keeps the line breaks that the author meant."""
        lines, last = [[first.strip()]], first
        while (line := self._peek()) and not (self._opens_code() or self._opens_table()):
            if any(pattern.match(line) for pattern in (_ITEM, _HEADING, _QUOTE, _RULE)):
                break
            unfinished = not last.endswith((".", ":", "!", "?", ";", ">", "}"))
            if unfinished and (len(last) in _WRAPPED or (line.lstrip()[0].islower() and len(last) > 30)):
                lines[-1].append(line.strip())
            else:
                lines.append([line.strip()])
            last = self._take()
        return "  \n".join(self._inline(" ".join(line)) for line in lines)
