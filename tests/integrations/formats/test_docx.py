from datetime import UTC, datetime
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import docx
import pytest

from domain.errors import BadInput
from integrations.formats.docx import MAX_XML_BYTES, read_docx


def saved(document):
    document.save(file := BytesIO())
    return file.getvalue()


def test_a_document_keeps_its_headings_steps_and_tables_and_nothing_unseen():
    document = docx.Document()
    document.core_properties.title = "Left over from a template"
    document.core_properties.modified = datetime(2026, 3, 4, tzinfo=UTC)
    document.sections[0].header.paragraphs[0].text = "Running header"
    document.add_heading("Router", 0)
    document.add_heading("Resetting", 1)
    document.add_paragraph("Unplug <it>.", "List Number")
    document.add_paragraph("Gently", "List Bullet 2")
    document.add_paragraph("Wait.").add_run(" Staff know a trick.").font.hidden = True
    document.add_paragraph("Plug it in.", "List Number")
    for cell, text in zip(document.add_table(2, 2)._cells, ["Code", "Cause", "E1", "Heat"], strict=True):
        cell.text = text
    page = read_docx(saved(document))
    assert (page.title, page.updated_at) == ("Router", datetime(2026, 3, 4, tzinfo=UTC))
    assert page.text == (
        "# Router\n\n## Resetting\n\n1. Unplug \\<it>.\n   - Gently\n\nWait.\n\n2. Plug it in.\n\n"
        "| Code | Cause |\n| --- | --- |\n| E1 | Heat |"
    )


def test_without_heading_styles_a_bold_line_is_a_heading():
    document = docx.Document()
    for text in "Fees", "Never share your card's number.":
        document.add_paragraph().add_run(text).bold = True
    assert read_docx(saved(document)).text == "## Fees\n\nNever share your card's number."


def zipped(text):
    with ZipFile(file := BytesIO(), "w", ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", text)
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "named"),
    [
        (b"", "damaged"),
        (saved(docx.Document())[:-100], "damaged"),
        (zipped("<a>"), "damaged"),
        (bytes.fromhex("d0cf11e0a1b11ae1"), "encrypted"),
        (zipped(" " * (MAX_XML_BYTES + 1)), "unpacks to more than 10,000,000"),
    ],
    ids=["empty", "cut short", "broken XML", "encrypted", "oversized"],
)
def test_an_unreadable_document_is_refused_with_the_cause(content, named):
    with pytest.raises(BadInput, match=named):
        read_docx(content)
