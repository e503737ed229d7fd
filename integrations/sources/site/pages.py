"""What one answer of the site holds: an article, only links, or a stand-in for the article."""

import re
import warnings
from contextlib import suppress
from dataclasses import dataclass, replace
from email.utils import parsedate_to_datetime

import httpx2
from bs4 import BeautifulSoup, Tag, UnusualUsageWarning
from markdown_it import MarkdownIt

from domain.errors import TooLarge
from domain.knowledge import SourceType
from integrations.formats.html import read_page
from integrations.formats.page import Page
from integrations.formats.pdf import read_pdf
from integrations.sources.site.addresses import resolve, words
from integrations.sources.site.visitor import AGENT

MAX_HTML_BYTES = 5_000_000
# An article about signing in, or about an error page, is longer than the page that it describes.
_NOTICE_WORDS = 40
_SIGN_IN_WORDS = 150
_TITLE_PARTS = re.compile(r" [-|·•:\u2013\u2014] ")
_MARKDOWN = MarkdownIt()


@dataclass(frozen=True)
class Reading:
    page: Page | None = None
    """None if there is nothing to index."""
    type: SourceType = SourceType.ARTICLE
    links: tuple[str, ...] = ()
    canonical: str | None = None
    private: bool = False
    why: str = ""
    """Why there is no page, as it follows the page's name in a sentence."""
    mend: str = ""
    """Set if the operator should hear of it."""


def read_answer(response: httpx2.Response) -> Reading:
    """Raises `BadInput` for a page that is past a limit or broken."""
    directives = {word for line in response.headers.get_list("x-robots-tag") for word in _directives(line)}
    if response.content.startswith(b"%PDF-") or "application/pdf" in response.headers.get("content-type", ""):
        return Reading(why="is marked noindex") if directives & {"noindex", "none"} else _read_pdf(response)
    if "html" not in response.headers.get("content-type", "html").lower():
        return Reading(why="is neither HTML nor PDF")
    if len(response.content) > MAX_HTML_BYTES:
        raise TooLarge(f"It is larger than {MAX_HTML_BYTES:,} bytes. Split it into several pages.")
    url = str(response.url)
    page = read_page(response.content, url, response.charset_encoding)
    with warnings.catch_warnings(action="ignore", category=UnusualUsageWarning):
        tree = BeautifulSoup(response.content, "lxml", from_encoding=response.charset_encoding)
    for tag in tree.select(f'meta[name="robots" i], meta[name="{AGENT}" i]'):
        directives |= _directives(str(tag.get("content", "")))
    base = next(iter(_targets(tree, "base[href]", url)), url)
    links = _targets(tree, 'a[href]:not([rel~="nofollow" i]), link[rel~="next" i][href]', base)
    reading = _judge(page, tree)
    if reading.private:
        return reading
    if directives & {"noindex", "none"}:
        reading = Reading(why="is marked noindex")
    return replace(
        reading,
        links=() if directives & {"nofollow", "none"} else links,
        canonical=next(iter(_targets(tree, 'link[rel~="canonical" i][href]', base)), None),
    )


def _read_pdf(response: httpx2.Response) -> Reading:
    page = read_pdf(response.content)
    with suppress(ValueError):
        # For a page this is only the time of the last deployment, but a PDF is rarely written again.
        page = replace(
            page, updated_at=page.updated_at or parsedate_to_datetime(response.headers.get("last-modified", ""))
        )
    return Reading(page, SourceType.PDF)


def _directives(line: str) -> set[str]:
    """A header can name the robot that it is meant for, as in `googlebot: noindex`."""
    name, colon, rest = line.lower().partition(":")
    if colon and re.fullmatch(r"[\w-]+", name.strip()) and not name.strip().startswith(("max-", "unavailable_")):
        line = rest if name.strip() == AGENT.lower() else ""
    # `max-image-preview: none` is a setting with a value, and no `none`.
    return {word for part in line.lower().split(",") if ":" not in part for word in part.split()}


def _targets(tree: Tag, selector: str, base: str) -> tuple[str, ...]:
    written = dict.fromkeys(str(tag["href"]) for tag in tree.select(selector))
    return tuple(dict.fromkeys(url for link in written if (url := resolve(base, link))))


def _judge(page: Page, tree: Tag) -> Reading:
    prose, linked, links = _measure(page.text)
    titles = {part.strip(" .!") for part in _TITLE_PARTS.split(page.title.lower())}
    fields = tree.select('form, input[type="password" i]', limit=20) if prose < _SIGN_IN_WORDS else []
    own = {tag.name for tag in fields if not tag.css.closest(words("furniture"))}
    asks_password, has_form = "input" in own, "form" in own
    titled_sign_in = not titles.isdisjoint(words("sign_in_titles")) and (has_form or prose < _NOTICE_WORDS / 2)
    if asks_password or (titled_sign_in and prose < _NOTICE_WORDS):
        return Reading(private=True, why="asks visitors to sign in")
    if prose < _NOTICE_WORDS and not titles.isdisjoint(words("missing_titles")):
        return Reading(why="says that it was not found")
    if links > 1 and (prose * 5 < linked or (prose < linked and prose < _NOTICE_WORDS)):
        return Reading(why="is only a list of links")
    waiting = prose < _NOTICE_WORDS / 2 and any(phrase in page.text.lower() for phrase in words("placeholders"))
    # A shell has nothing of its own, while an empty category page has at least its heading.
    if tree.script and (waiting or not page.text):
        mend = "Deskhand runs no scripts. Have the site render its pages on the server, or read them from their source."
        return Reading(why="has no text without JavaScript", mend=mend)
    return Reading(page) if prose else Reading(why="has no text")


def _measure(markdown: str) -> tuple[int, int, int]:
    """The words outside headings and links, the words in links, and the links."""
    prose = linked = links = 0
    in_heading = in_link = False
    for block in _MARKDOWN.parse(markdown):
        if block.type in ("heading_open", "heading_close"):
            in_heading = block.nesting > 0
        for token in block.children or [block]:
            if token.type in ("link_open", "link_close"):
                in_link = token.nesting > 0
                links += in_link
            elif token.type != "image":
                # Counted by letters, since some languages put no spaces between words.
                size = sum(1 if letter < "\u2e80" else 3 for letter in token.content if letter.isalnum())
                linked += size * in_link
                prose += size * (not in_link and not in_heading)
    return -(-prose // 5), -(-linked // 5), links
