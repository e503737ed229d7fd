"""The rows of a CSV or JSONL file, each as a document."""

import json
import re
from collections.abc import Iterator, Mapping
from hashlib import sha256
from pathlib import Path
from textwrap import shorten
from typing import Any
from urllib.parse import quote

from domain.errors import BadInput
from domain.knowledge import Document, SourceType
from domain.listings import Entry, Known, Skipped, Unchanged
from domain.sources.folder import FolderSource
from domain.text import storable
from domain.wording import wording
from integrations.files.choices import is_blank
from integrations.files.columns import cell_names, listed, shown
from integrations.files.dates import DateColumn
from integrations.files.rows import Problem, Row, read_columns, read_rows
from integrations.formats import markup
from integrations.formats.page import Page
from integrations.formats.text import from_loose
from integrations.sources import file_settings, front_matter
from integrations.sources.folder_formats import refuse_too_many_marks

MAX_ID = 500
_RULES = wording("integrations.sources", "folder_rows")
_NAMES: dict[str, list[str]] = _RULES["columns"]
_DATES = ("publish_at", *file_settings.UPDATED_KEYS)
_WANTED = (*(name for names in _NAMES.values() for name in names), *file_settings.GUARDED, *_DATES)
_TITLE_FROM_TEXT = 80


def read_documents(
    source: FolderSource, path: Path, name: str, known: Known, taken: set[str], salt: bytes
) -> Iterator[Entry]:
    """`taken` holds the source's ids so far. Raises `BadInput` if the file as a whole cannot be read."""
    dates = {column: DateColumn(_values(path, column)) for column in _columns(path) if column in _DATES}
    for row in read_rows(path, _WANTED):
        # A row without an id of its own goes by its place, so that no other document is removed for it.
        place = document = f"{name} line {row.line}"
        try:
            if isinstance(row, Problem):
                raise BadInput(row.cause)
            cells = {key: value for key, value in row.cells.items() if not _is_blank(key, value)}
            document = _claim(_pop(cells, "id").strip(), taken)
            if not any(column in row.cells for column in _NAMES["text"]):
                raise BadInput("It has no `text`. Add one.")
            if not cells and not _is_json(path):
                raise BadInput("It has nothing but an `id`. Fill or remove it.")
            cells |= {key: _date(key, cells[key], column) for key, column in dates.items() if key in cells}
            stamp = sha256(salt + json.dumps(cells, sort_keys=True, default=str).encode()).hexdigest()
            yield Unchanged(document) if known.get(document) == stamp else _document(source, document, cells, stamp)
        except BadInput as error:
            yield Skipped(document, storable(str(error) if document == place else f"{place}: {error}"))


def _columns(path: Path) -> list[str]:
    written = read_columns(path, _WANTED)
    if not written:
        first = next(read_rows(path, _WANTED), None)
        raise BadInput(f"Line {first.line}: {first.cause}" if isinstance(first, Problem) else "It is empty. Add rows.")
    # Each row of a JSONL file has its own keys, and its own spelling of them.
    columns = list(dict.fromkeys(cell_names([column], _WANTED)[0] for column in written))
    for field in ("id", "text"):
        if not set(_NAMES[field]) & set(columns):
            raise BadInput(f"It has no `{field}` column, only {listed(written)}. Add or rename one.")
    for column in () if _is_json(path) else columns:
        if column not in file_settings.GUARDED and (meant := file_settings.resembles(column)):
            raise BadInput(f"It has the column {shown(column)}. Did you mean `{meant}`?")
    return columns


def _is_json(path: Path) -> bool:
    return path.suffix.lower() == ".jsonl"


def _values(path: Path, column: str) -> Iterator[object]:
    return (row.cells.get(column) for row in read_rows(path, _WANTED) if isinstance(row, Row))


def _is_blank(key: str, value: object) -> bool:
    """A `NULL` in an access column is not taken for "anyone"."""
    return is_blank(value) if key in (*_DATES, "url", "locale", "version") else value is None or not str(value).strip()


def _pop(cells: dict[str, Any], field: str) -> str:
    column = next((column for column in _NAMES[field] if column in cells), "")
    if isinstance(value := cells.pop(column, ""), list | dict | bool):
        raise BadInput(f"Its `{column}` is not text. Write it as a string.")
    return storable(str(value))


def _claim(document: str, taken: set[str]) -> str:
    if not document or len(document) > MAX_ID:
        raise BadInput(f"It needs an `id` of 1 to {MAX_ID} characters.")
    if document in taken:
        raise BadInput(f"The id {shown(document)} belongs to an earlier row or to a file. Give it its own.")
    taken.add(document)
    return document


def _date(key: str, value: object, column: DateColumn) -> str:
    try:
        return column.read(value).isoformat()
    except BadInput as error:
        raise BadInput(f"Its `{key}` cannot be read. {error}") from None


def _document(source: FolderSource, document: str, cells: Mapping[str, Any], stamp: str) -> Document:
    settings = dict(cells)
    title, written, url = _pop(settings, "title"), _pop(settings, "text"), _pop(settings, "url").strip()
    if url and not url.lower().startswith(("https://", "http://")):
        raise BadInput(f"Its `url` is {shown(url)}. Write the whole address, with https://.")
    for key in ("plans", "roles"):
        if isinstance(names := settings.get(key), str) and names.startswith("["):
            try:
                settings[key] = json.loads(names)
            except (ValueError, RecursionError):
                raise BadInput(f"Its `{key}` is not a list of names. Write it as `first; second`.") from None
    refuse_too_many_marks(written)
    front_matter.refuse_written_audience(written)
    text = _markdown(written, url or None)
    title = title or markup.opening_heading(text) or _opening_words(text) or document
    url = url or re.sub(r"\{path\}|\{file\}", quote(document), source.url or "")
    return file_settings.document(
        source, document, Page(title, text, settings=settings), url, stamp, SourceType.ARTICLE
    )


def _markdown(text: str, url: str | None) -> str:
    if re.match(_RULES["html"], text) and text.rstrip().endswith(">"):
        from integrations.formats.html import to_markdown

        return to_markdown(text, url)
    return from_loose(text, url)


def _opening_words(text: str) -> str:
    line = next((line for line in text[:2_000].split("\n") if any(map(str.isalpha, line))), "")
    return shorten(markup.unmarked(line.lstrip("#>- ")), _TITLE_FROM_TEXT, placeholder="…").removeprefix("…")
