"""Markdown and MDX as headings and blocks of plain text."""

import posixpath
from collections.abc import Callable, Iterator
from functools import cache
from html import escape
from typing import Any
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, table
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.footnote import footnote_plugin

from domain.knowledge import Document
from domain.wording import wording
from retrieval.mdx import simplify
from retrieval.plain_text import Heading, PlainText

Link = Callable[[str], str | None]
"""From a document's id or URL to its URL: "" if no reply may link to it, and None if it is not known."""

# One definition can be referred to, and so copied, thousands of times.
_MAX_HREF = 500
# A table pads its short rows, so a few kilobytes can ask for millions of cells.
_MAX_TOKENS = 100_000
_LABELS = wording("retrieval", "markup")["labels"]


def read(document: Document, link: Link) -> list[Heading | str]:
    source, laid_out = simplify(document.text.replace("\r\n", "\n"))
    indented_code = not laid_out and not document.id.lower().endswith(".mdx")
    html = _parser(indented_code).render(source)
    return PlainText(lambda href: _address(href, document.id, link)).read(html)


@cache
def _parser(indented_code: bool) -> MarkdownIt:
    # Without HTML blocks, the Markdown between two tags is still read as Markdown, as it is in MDX.
    parser = MarkdownIt("commonmark", {"maxNesting": 24}).enable(["table", "strikethrough"])
    parser.disable(["html_block"] if indented_code else ["html_block", "code"])
    parser.use(admon_plugin).use(footnote_plugin, inline=False, move_to_end=False)
    # A paragraph is a mere break, since a <p> would close any tag that was opened inside it.
    fixed = {
        "image": "<img>",
        "paragraph_open": "<hr>",
        "paragraph_close": "<hr>",
        "admonition_close": "</blockquote>",
        "admonition_title_open": "",
        "admonition_title_close": "<hr>",
        "footnote_ref": "",
        "footnote_reference_open": f'<blockquote title="{_LABELS["note"]}">',
        "footnote_reference_close": "</blockquote>",
    }
    for rule, html in fixed.items():
        parser.add_render_rule(rule, lambda *_, html=html: html)
    parser.add_render_rule("admonition_open", _admonition)
    parser.add_render_rule("link_open", _link)
    parser.block.ruler.at("table", _table, {"alt": ["paragraph", "reference"]})
    return parser


def _table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    return len(state.tokens) < _MAX_TOKENS and table(state, start, end, silent)


def _link(_renderer: Any, tokens: Any, index: int, *_: Any) -> str:
    href = tokens[index].attrs["href"]
    return f'<a href="{escape(href)}">' if len(href) <= _MAX_HREF else "<a>"


def _admonition(_renderer: Any, tokens: Any, index: int, *_: Any) -> str:
    kind = tokens[index].meta["tag"]
    if tokens[index].content.lower() == kind:  # The default title would repeat the label.
        tokens[index + 2].children = []
    return f'<blockquote title="{escape(_LABELS.get(kind, _LABELS["note"]))}">'


def _address(href: str, document: str, link: Link) -> str | None:
    """Where a link leads for someone who has only the reply, if anywhere."""
    if href.startswith("//"):
        href = f"https:{href}"
    if href.lower().startswith(("https://", "http://")):
        return None if link(href.partition("#")[0].partition("?")[0].rstrip("/")) == "" else href
    if href.lower().startswith(("mailto:", "tel:")):
        return unquote(href.partition(":")[2].partition("?")[0])
    path, _, anchor = href.partition("#")
    for candidate in _paths(unquote(path.partition("?")[0]), document) if href else ():
        if (url := link(candidate)) is not None:
            return f"{url}#{anchor}" if url and anchor else url or None
    return None


def _paths(path: str, document: str) -> Iterator[str]:
    """The documents that a relative link may mean, likeliest first."""
    if not path:
        yield document
        return
    meant = [] if path.startswith("/") else [posixpath.join(posixpath.dirname(document), path)]
    if not path.startswith("."):
        # Sites also link from their own root, under which the folder is usually mounted, as in /docs/.
        meant += [path.lstrip("/"), path.lstrip("/").partition("/")[2]]
    for name in map(posixpath.normpath, filter(None, meant)):
        if not name.startswith("../"):
            yield from (name.removesuffix(".html"), posixpath.normpath(f"{name}/index"))
