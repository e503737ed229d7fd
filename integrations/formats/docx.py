"""Word documents as Markdown."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from io import BytesIO
from zipfile import ZipFile

import mammoth  # type: ignore[import-untyped]
from bs4 import BeautifulSoup, Tag
from lxml import etree

from domain.errors import BadInput, TooLarge
from domain.wording import wording
from integrations.formats import markup
from integrations.formats.html import to_markdown
from integrations.formats.page import Page, choose_title

MAX_UNPACKED_BYTES = 200_000_000
# The parser holds about fifty times the XML in memory.
MAX_XML_BYTES = 10_000_000
MAX_PARTS = 10_000
_RULES = wording("integrations.formats", "files")["docx"]
_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
# An encrypted document is no zip file, and neither is an old .doc.
_COMPOUND_FILE = bytes.fromhex("d0cf11e0")
_NUMBER = "deskhand-number-"
Styles = dict[str | None, etree._Element]


def read_docx(content: bytes) -> Page:
    if content.startswith(_COMPOUND_FILE):
        raise BadInput("It is encrypted, or an old .doc under another name. Save it as .docx without a password.")
    try:
        parts = _unpack(content)
        html = mammoth.convert_to_html(
            _repack(parts),
            style_map=_RULES["style_map"],
            include_embedded_style_map=False,
            convert_image=mammoth.images.img_element(lambda _: {}),
        ).value
        core, custom = (_properties(parts.get(f"docProps/{name}.xml")) for name in ("core", "custom"))
    except BadInput:
        raise
    except Exception:  # noqa: BLE001 (a damaged file fails in the parsers with any kind of error)
        raise BadInput("It is damaged, or is not a Word document. Save it again as .docx.") from None
    text = to_markdown(_mended(html))
    page = Page(choose_title(text, core.get("title", "")), text, core.get("description", ""), settings=custom)
    with suppress(ValueError):
        page = replace(page, updated_at=datetime.fromisoformat(core.get("modified", "")))
    return page


def _unpack(content: bytes) -> dict[str, etree._Element]:
    """The XML parts. `zipfile` never gives more than the size that a part declares."""
    with ZipFile(BytesIO(content)) as archive:
        parts = archive.infolist()
        xml = [part for part in parts if part.filename.endswith((".xml", ".rels"))]
        if len(parts) > MAX_PARTS or sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
            raise TooLarge(f"It unpacks to more than {MAX_UNPACKED_BYTES:,} bytes or {MAX_PARTS:,} parts. Split it.")
        if sum(part.file_size for part in xml) > MAX_XML_BYTES:
            raise TooLarge(f"Its text unpacks to more than {MAX_XML_BYTES:,} bytes. Split it into several files.")
        parser = etree.XMLParser(resolve_entities=False)
        return {part.filename: etree.fromstring(archive.open(part).read(part.file_size), parser) for part in xml}


def _repack(parts: dict[str, etree._Element]) -> BytesIO:
    """Mammoth shows hidden text, and starts a list at 1 again after each picture or note."""
    styles = {style.get(f"{_W}styleId"): style for part in parts.values() for style in part.iter(f"{_W}style")}
    with ZipFile(packed := BytesIO(), "w") as archive:
        for name, part in parts.items():
            for tag in list(part.iter(f"{_W}r", f"{_W}p")):
                if _property(tag, "rPr/vanish", styles) in ("true", "1", "on"):
                    tag.clear()
            _mark_numbers(part, styles)
            archive.writestr(name, etree.tostring(part))
    return packed


def _value(tag: etree._Element, path: str) -> str | None:
    found = tag.find("/".join(_W + step for step in path.split("/")))
    return None if found is None else found.get(f"{_W}val", "true")


def _property(tag: etree._Element, path: str, styles: Styles) -> str | None:
    """As a run or a paragraph sets it, or else its style."""
    style = styles.get(_value(tag, "rPr/rStyle") or _value(tag, "pPr/pStyle") or "")
    return _value(tag, path) or (None if style is None else _value(style, path))


def _mark_numbers(part: etree._Element, styles: Styles) -> None:
    """Puts the number of each top-level item in a bookmark, which Mammoth hands through."""
    counts: Counter[str] = Counter()
    for paragraph in part.iter(f"{_W}p"):
        listing = _property(paragraph, "pPr/numPr/numId", styles)
        if listing and _property(paragraph, "pPr/numPr/ilvl", styles) in ("0", None):
            counts[listing] += 1
            etree.SubElement(paragraph, f"{_W}bookmarkStart", {f"{_W}name": f"{_NUMBER}{counts[listing]}"})


def _mended(html: str) -> str:
    tree = BeautifulSoup(html, "html.parser")
    for listing in tree.find_all("ol"):
        if listing.li and (mark := listing.li.find("a", id=re.compile(f"^{_NUMBER}"), recursive=False)):
            listing["start"] = str(mark["id"]).removeprefix(_NUMBER)
    for back in tree.find_all("a", href=re.compile("^#(?:foot|end)note-ref")):
        back.decompose()
    if not tree.find(("h2", "h3", "h4")):
        for paragraph in filter(_is_bold_line, tree.find_all("p", recursive=False)):
            paragraph.name = "h2"
    return str(tree)


def _is_bold_line(paragraph: Tag) -> bool:
    """How people make a heading who do not use styles."""
    text = paragraph.get_text().strip()
    bold = "".join(tag.get_text() for tag in paragraph.find_all("strong")).strip()
    return text == bold and markup.could_be_heading(text)


def _properties(part: etree._Element | None) -> dict[str, str]:
    tags = () if part is None else part.iterchildren("{*}*")
    return {tag.get("name") or etree.QName(tag).localname: "".join(map(str, tag.itertext())).strip() for tag in tags}
