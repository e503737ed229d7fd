import os
from io import BytesIO
from shutil import which

import pdfplumber
import pytest
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.pdfgen.canvas import Canvas

from domain.errors import BadInput
from domain.knowledge import Flaw
from domain.sources.folder import FolderSource
from integrations.formats.pdf import MAX_PAGE_BYTES, MAX_PAGES, read_pdf
from integrations.formats.pdf.__main__ import answer
from integrations.sources.folder import read_folder

needs_tesseract = pytest.mark.skipif(
    not (which("tesseract") or os.environ.get("CI")), reason="Tesseract is not installed"
)
PROSE = "The light turns green when the router has found the network."


def pdf(*pages, **options):
    """A page is a function that draws it, or lines of (left, top, text) with an optional size and font."""
    canvas = Canvas(file := BytesIO(), pagesize=(600, 800), **options)
    for page in pages:
        page(canvas) if callable(page) else write(canvas, page)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def write(canvas, lines):
    for left, top, text, size, font in ((*line, *(11, "Helvetica")[len(line) - 3 :]) for line in lines):
        canvas.setFont(font, size)
        canvas.drawString(left, 800 - top, text)


def scan(content, resolution=150):
    with pdfplumber.open(BytesIO(content)) as original:
        picture = original.pages[0].to_image(resolution=resolution, antialias=True).original
    picture.save(file := BytesIO(), "PDF", resolution=resolution)
    return file.getvalue()


def test_headings_paragraphs_and_steps_are_found_and_running_lines_are_not():
    bodies = [
        [
            (72, 120, "Router", 24),
            (72, 160, "Resetting", 16),
            (72, 190, "A reset clears all that you have set, and takes it all off the net-"),
            (72, 204, "work for a minute. Then"),
        ],
        [(72, 120, "it starts again."), (72, 150, "1. Unplug <it>."), (90, 164, "• Gently"), (72, 178, "2. Wait.")],
        [(72, 120, "Lights", 11, "Helvetica-Bold"), (72, 140, PROSE), (72, 170, "reset --all", 10, "Courier")],
    ]
    pages = [[(72, 40, "Acme manual", 9), *body, (72, 770, f"Issue B | {at}", 9)] for at, body in enumerate(bodies, 1)]
    page = read_pdf(pdf(*pages))
    assert (page.title, page.flaws) == ("Router", ())
    assert page.text.split("\n\n") == [
        "# Router",
        "## Resetting",
        "A reset clears all that you have set, and takes it all off the network for a minute. Then it starts again.",
        "1. Unplug \\<it>.",
        "   - Gently",
        "2. Wait.",
        "### Lights",
        PROSE,
        "```\nreset --all\n```",
    ]


def test_a_numbered_line_at_the_top_of_each_page_is_content():
    pages = [[(72, 60, f"Step {n}", 16), (72, 100, f"Turn screw {n}."), (300, 770, str(n))] for n in (1, 2)]
    assert answer(pdf(*pages), "").text == "## Step 1\n\nTurn screw 1.\n\n## Step 2\n\nTurn screw 2."


def test_the_outline_names_headings_that_look_like_the_rest_and_links_are_kept():
    def draw(canvas):
        write(canvas, [(72, 120, "Lights"), (72, 150, PROSE), (72, 180, "Amber"), (72, 210, "Ask us.")])
        canvas.linkURL("https://x.example/ask", (70, 585, 110, 602))
        for level, title in enumerate(["Lights", "Amber"]):
            canvas.bookmarkPage(title)
            canvas.addOutlineEntry(title, title, level)

    assert answer(pdf(draw), "").text == f"## Lights\n\n{PROSE}\n\n### Amber\n\n[Ask us](https://x.example/ask)."


@pytest.mark.parametrize("ruled", [True, False])
def test_a_table_keeps_its_rows(ruled):
    def draw(canvas):
        rows = [("Code", "Cause"), ("E1", "Too hot"), ("E2", "No line")]
        write(canvas, [(80 + 100 * x, 215 + 20 * y, cell) for y, row in enumerate(rows) for x, cell in enumerate(row)])
        if ruled:
            write(canvas, [(180, 268, "at all")])
            canvas.grid([72, 172, 272], [600, 580, 560, 525])

    last = "No line at all" if ruled else "No line"
    assert answer(pdf(draw), "").text == f"| Code | Cause |\n| --- | --- |\n| E1 | Too hot |\n| E2 | {last} |"


def test_columns_are_read_one_after_the_other_and_a_watermark_not_at_all():
    def draw(canvas):
        write(canvas, [(72, 200, "The left column"), (72, 214, "runs on into"), (320, 200, "the right one.")])
        canvas.rotate(45)
        write(canvas, [(300, 700, "SAMPLE", 60)])

    assert answer(pdf(draw), "").text == "The left column runs on into the right one."


@pytest.mark.parametrize(
    ("make", "named"),
    [
        (lambda: b"", "damaged"),
        (lambda: pdf([(72, 200, PROSE)])[:400], "damaged"),
        (lambda: pdf([(72, 200, PROSE)], encrypt="password"), "encrypted"),
        (lambda: pdf(*[[]] * (MAX_PAGES + 1)), "more than 500 pages"),
        (lambda: pdf(lambda canvas: canvas.addLiteral(" " * MAX_PAGE_BYTES)), "Page 1 unpacks"),
        (lambda: scan(pdf([(72, 200, PROSE)]), 30), "ocr = true"),
        (lambda: pdf([]), "No text"),
    ],
)
def test_an_unreadable_file_is_refused_with_the_cause(make, named):
    assert named in answer(make(), "")


def test_a_file_that_only_forbids_printing_is_read_and_its_blank_page_is_a_flaw():
    page = answer(pdf([(72, 200, PROSE)], [], encrypt=StandardEncryption("", "owner", canPrint=0)), "")
    assert (page.text, page.flaws) == (PROSE, (Flaw.EMPTY_PAGES,))


def test_a_file_that_takes_too_long_is_given_up(monkeypatch):
    monkeypatch.setattr("integrations.formats.pdf.MAX_SECONDS", 0)
    with pytest.raises(BadInput, match="seconds to read"):
        read_pdf(pdf([(72, 200, PROSE)]))


def test_a_folder_names_its_bad_pdf_and_reads_the_rest(tmp_path):
    (tmp_path / "a.pdf").write_bytes(b"%PDF-1.4")
    (tmp_path / "b.PDF").write_bytes(b"\xef\xbb\xbf" + pdf([(72, 200, PROSE)]))
    bad, good = read_folder(FolderSource(name="a", kind="folder", path=".", visibility="public"), tmp_path)
    assert (bad.document, good.title, good.type, good.text) == ("a.pdf", "b", "pdf", PROSE)


@needs_tesseract
def test_a_scan_is_read_by_ocr_and_a_blurred_one_is_flagged():
    original = pdf([(72, 200 + 30 * line, PROSE) for line in range(3)])
    sharp = read_pdf(scan(original), "eng")
    assert (sharp.text.count(PROSE), sharp.flaws) == (3, ())
    assert answer(scan(original, 42), "eng").flaws == (Flaw.POOR_OCR,)
    assert "lacks the language `xx`" in answer(scan(original), "xx")


def test_ocr_without_tesseract_names_what_to_install(monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "`tesseract` program" in answer(scan(pdf([(72, 200, PROSE)]), 30), "eng")


def test_a_custom_property_restricts_the_file(tmp_path):
    content = pdf(lambda canvas: (canvas.setSubject("admin"), write(canvas, [(72, 200, PROSE)])))
    (tmp_path / "a.pdf").write_bytes(content.replace(b"/Subject", b"/Roles  "))
    (found,) = read_folder(FolderSource(name="a", kind="folder", path=".", visibility="public"), tmp_path)
    assert found.access.roles == ("admin",)
