"""The kinds of file that hold one document, each with its reader and its limit.

The parsers of HTML, PDF and DOCX are imported when such a file is met.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from domain.errors import BadInput, TooLarge
from domain.knowledge import SourceType
from domain.sources.folder import FolderSource
from integrations.formats import markup
from integrations.formats.page import Page
from integrations.formats.text import from_plain
from integrations.sources import front_matter
from integrations.sources.file_settings import GUARDED, snake_case

# Parsing Markdown takes time by the line, link, tag and cell, far more than by the byte.
MAX_MARKS = 50_000
_MARKS = "\n[<|"


@dataclass(frozen=True)
class Format:
    read: Callable[[bytes, FolderSource], Page]
    max_bytes: int
    has_relative_links: bool = True
    type: SourceType = SourceType.ARTICLE


def refuse_too_many_marks(text: str) -> None:
    if sum(map(text.count, _MARKS)) > MAX_MARKS:
        raise TooLarge(f"It has more than {MAX_MARKS:,} lines, links, tags and cells. Split it into several.")


def _separate(content: bytes) -> tuple[dict[str, Any], str]:
    try:
        text = content.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        raise BadInput(f"Byte {error.start} is not UTF-8. Save the file as UTF-8.") from None
    if "\0" in text:  # UTF-16 can pass for UTF-8, and its front matter would go unseen.
        raise BadInput("It holds NUL bytes. Save the file as UTF-8 text.")
    refuse_too_many_marks(text)
    # A no-break space looks like a space in an editor, and after `#` or `visibility:` is not read as one.
    settings, body = front_matter.separate(text.replace("\N{NO-BREAK SPACE}", " "))
    front_matter.refuse_stray_settings(body)
    return settings, body


def _markdown(content: bytes, _: FolderSource) -> Page:
    settings, body = _separate(content)
    return Page(markup.opening_heading(body), body, settings=settings)


def _text(content: bytes, _: FolderSource) -> Page:
    settings, body = _separate(content)
    text = from_plain(body)
    return Page(markup.opening_heading(text), text, settings=settings)


def _html(content: bytes, _: FolderSource) -> Page:
    from integrations.formats import html

    settings, body = front_matter.separate(html.decode(content).replace("\N{NO-BREAK SPACE}", " "))
    return _with_properties(html.read_decoded(body), settings)


def _docx(content: bytes, _: FolderSource) -> Page:
    from integrations.formats.docx import read_docx

    return _with_properties(read_docx(content), {})


def _pdf(content: bytes, source: FolderSource) -> Page:
    from integrations.formats.pdf import read_pdf

    return _with_properties(read_pdf(content, source.ocr_language if source.ocr else None), {})


def _with_properties(page: Page, front: Mapping[str, Any]) -> Page:
    front_matter.refuse_written_audience(page.text)
    settings = dict(front)
    for name, value in page.settings.items():
        if settings.setdefault(key := snake_case(name), value) != value and key in GUARDED:
            raise BadInput(f"It sets `{key}` twice. Keep one.")
    return replace(page, settings=settings)


FORMATS = {
    **dict.fromkeys((".md", ".markdown", ".mdx"), Format(_markdown, 1_000_000)),
    **dict.fromkeys((".html", ".htm", ".xhtml"), Format(_html, 5_000_000)),
    ".txt": Format(_text, 1_000_000, has_relative_links=False),
    ".docx": Format(_docx, 50_000_000),
    ".pdf": Format(_pdf, 50_000_000, has_relative_links=False, type=SourceType.PDF),
}
