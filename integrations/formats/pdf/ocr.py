"""Reads scanned pages with Tesseract."""

from shutil import which
from statistics import fmean, median

from lxml import etree
from pdfplumber.pdf import PDF

from domain.errors import BadInput, TooLarge
from integrations.formats.pdf import MAX_OCR_PAGES
from integrations.formats.pdf.lines import Line, Word

NEEDS = "OCR needs `pip install 'deskhand[ocr]'` and the `tesseract` program."
_DOTS_AN_INCH = 300
_MAX_PIXELS_A_SIDE = 5_000
# Tesseract's mean confidence in a page's words, out of 100.
_POOR = 80
# Its estimate of a line's size wavers, so only a line that is clearly larger counts as a heading.
_CLEARLY_LARGER = 1.25


def read_pages(pdf: PDF, numbers: list[int], language: str) -> tuple[dict[int, list[Line]], bool]:
    """The lines of these pages, and whether any of them was read poorly."""
    if len(numbers) > MAX_OCR_PAGES:
        raise TooLarge(f"It has more than {MAX_OCR_PAGES} scanned pages. Split it into several files.")
    try:
        import pytesseract  # type: ignore[import-untyped]
    except ImportError:
        raise BadInput(f"It has scanned pages. {NEEDS}") from None
    if not (installed := pytesseract.get_languages() if which("tesseract") else []):
        raise BadInput(f"It has scanned pages. {NEEDS}")
    if missing := set(language.split("+")) - set(installed):
        raise BadInput(f"Tesseract lacks the language `{min(missing)}`. Install it, or correct `ocr_language`.")
    pages, poor = {}, False
    for number in numbers:
        page = pdf.pages[number]
        scale = min(_DOTS_AN_INCH / 72, _MAX_PIXELS_A_SIDE / max(page.width, page.height))
        picture = page.to_image(resolution=72 * scale, antialias=True).original.convert("L")
        picture.format = "PPM"  # Compressing it for the way to Tesseract would take as long as reading it.
        found = etree.fromstring(pytesseract.image_to_pdf_or_hocr(picture, lang=language, extension="hocr"))
        pages[number] = _lines(found, scale, page.height)
        confidences = [_measure(word, "x_wconf")[0] for word in found.iterfind(".//*[@class='ocrx_word']")]
        poor |= bool(pages[number]) and fmean(confidences) < _POOR
    usual = median([line.size for lines in pages.values() for line in lines for _ in line.words] or [1])
    for line in (line for lines in pages.values() for line in lines):
        line.size = round(usual * (round(2 * line.size / usual) / 2 if line.size > _CLEARLY_LARGER * usual else 1))
    return pages, poor


def _lines(found: etree._Element, scale: float, height: float) -> list[Line]:
    lines = []
    for line in found.iterfind(".//*[@class='ocr_par']/*"):
        words = [
            Word(text, _measure(word, "bbox")[0] / scale, _measure(word, "bbox")[2] / scale)
            for word in line
            if (text := "".join(map(str, word.itertext())).strip())
        ]
        if words:
            size = max(1, _measure(line, "x_size")[0] / scale)
            baseline = _measure(line, "bbox")[3] + _measure(line, "baseline")[-1]
            lines.append(Line(words, baseline / scale - size, size, height))
    return lines


def _measure(tag: etree._Element, name: str) -> list[float]:
    """hOCR keeps them in the title, as in `bbox 1 2 3 4; x_size 40`."""
    measures = (part.split() for part in tag.get("title", "").split(";"))
    return next(([*map(float, values)] for key, *values in measures if key == name), [0])
