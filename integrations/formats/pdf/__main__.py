"""Reads one PDF from standard input."""

import re
import resource
import sys
from contextlib import suppress
from datetime import datetime
from io import BytesIO
from itertools import islice

import pdfplumber
from pdfminer.pdfdocument import PDFEncryptionError
from pdfminer.pdfpage import PDFPage
from pdfminer.pdftypes import stream_value
from pdfplumber.pdf import PDF

from domain.errors import BadInput, TooLarge
from domain.knowledge import Flaw
from domain.text import storable
from integrations.formats import pdf as limits
from integrations.formats.page import Page, choose_title
from integrations.formats.pdf import ocr
from integrations.formats.pdf.layout import to_markdown
from integrations.formats.pdf.lines import Line, read_lines
from integrations.formats.pdf.margins import without_margins

# A scan often bears a stamp or a page number as real text.
_FEWEST_LETTERS = 40
_DATE = re.compile(r"(?:D:)?(\d{8})(\d{6})?(Z|[+-]\d\d'?\d\d)?")


def answer(content: bytes, ocr_language: str) -> Page | str:
    try:
        # Not closed, since closing reads every page of a file that was refused for having too many.
        return _read(pdfplumber.open(BytesIO(content)), ocr_language)
    except BadInput as error:
        return str(error)
    except Exception as error:  # noqa: BLE001 (a damaged file fails in the parser with any kind of error)
        cause = error.__context__ or error
        if isinstance(cause, PDFEncryptionError):
            return "It is encrypted. Save a copy without the password."
        if isinstance(cause, MemoryError):
            return f"It unpacks to more than {limits.MAX_UNPACKED_BYTES:,} bytes. Split it into several files."
        return limits.DAMAGED


def _read(pdf: PDF, ocr_language: str) -> Page:
    _refuse_oversized(pdf)
    pages: list[list[Line]] = []
    scans: list[int] = []
    for number, page in enumerate(pdf.pages):
        pages.append(lines := read_lines(page))
        pictured = sum(image["width"] * image["height"] for image in page.images) > page.width * page.height / 2
        drawn = page.images or page.curves or page.chars
        if (drawn and not lines) or (pictured and sum(len(line.text) for line in lines) < _FEWEST_LETTERS):
            scans.append(number)
        page.close()
    flaws = set()
    if ocr_language and scans:
        read, poor = ocr.read_pages(pdf, scans, ocr_language)
        pages = [read.get(number) or lines for number, lines in enumerate(pages)]
        flaws |= {Flaw.POOR_OCR} if poor else set()
    elif len(scans) == len(pages):
        raise BadInput(f"It is a scan, with no text to read. Set `ocr = true` on its source. {ocr.NEEDS}")
    flaws |= {Flaw.EMPTY_PAGES} if not all(pages) or (scans and not ocr_language) else set()
    if not (text := storable(to_markdown(without_margins(pages), _outline(pdf)))):
        raise BadInput("No text was found in it. Export it again, or scan it more sharply.")
    properties = {storable(name): storable(value) for name, value in pdf.metadata.items() if isinstance(value, str)}
    return Page(
        title=choose_title(text, properties.pop("Title", "")),
        text=text,
        updated_at=_date(properties.pop("ModDate", "")) or _date(properties.pop("CreationDate", "")),
        flaws=tuple(sorted(flaws)),
        settings=properties,
    )


def _refuse_oversized(pdf: PDF) -> None:
    pages = list(islice(PDFPage.create_pages(pdf.doc), limits.MAX_PAGES + 1))
    if not pages:
        raise BadInput(limits.DAMAGED)
    if len(pages) > limits.MAX_PAGES:
        raise TooLarge(f"It has more than {limits.MAX_PAGES} pages. Split it into several files.")
    total = 0
    for number, page in enumerate(pages, 1):
        total += (size := sum(len(stream_value(part).get_data()) for part in page.contents))
        if size > limits.MAX_PAGE_BYTES:
            raise TooLarge(f"Page {number} unpacks to more than {limits.MAX_PAGE_BYTES:,} bytes. Leave it out.")
        if total > limits.MAX_UNPACKED_BYTES:
            raise MemoryError


def _outline(pdf: PDF) -> list[tuple[int, str]]:
    with suppress(Exception):  # The text can do without an outline that is missing or damaged.
        return [(level, title) for level, title, *_ in islice(pdf.doc.get_outlines(), 10 * limits.MAX_PAGES)]
    return []


def _date(written: str) -> datetime | None:
    with suppress(ValueError):
        if parts := _DATE.match(written):
            return datetime.fromisoformat(f"{parts[1]}T{parts[2] or '000000'}{parts[3] or ''}".replace("'", ""))
    return None


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_CPU, (limits.MAX_CPU_SECONDS, limits.MAX_CPU_SECONDS))
    with suppress(ValueError, OSError):  # macOS has no such limit.
        resource.setrlimit(resource.RLIMIT_DATA, (limits.MAX_MEMORY_BYTES, limits.MAX_MEMORY_BYTES))
    sys.stdout.buffer.write(limits.ANSWER.dump_json(answer(sys.stdin.buffer.read(), sys.argv[1])))
