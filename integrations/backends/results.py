"""What one row of a tool means, wherever it was read."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal

from pydantic import HttpUrl, ValidationError

from domain.errors import BadInput
from domain.knowledge import Passage
from domain.text import storable
from domain.wording import wording
from integrations.files.addresses import read_email, read_id, read_phone
from integrations.files.choices import is_blank
from integrations.files.columns import cell_names, shown

MAX_RESULTS = 50
_MAX_LENGTHS = {"id": 200, "title": 200, "text": 1000, "url": 1000}
_OWNERS = {"customer": read_id, "email": read_email, "phone": read_phone}


@dataclass(frozen=True)
class Result:
    passage: Passage
    addresses: frozenset[str]
    """Of the customer whom it is about, if it names one."""


def column_names() -> list[str]:
    return [name for names in _spellings().values() for name in names]


def read_result(tool: str, row: Mapping[str, object]) -> Result:
    """Other columns are dropped, so that a staff note beside the text reaches no customer."""
    named = dict(zip(cell_names(row, column_names()), row.values(), strict=True))
    columns = {field: next((name for name in names if name in named), field) for field, names in _spellings().items()}
    cells = {field: named[name] for field, name in columns.items() if not is_blank(named.get(name))}
    texts = {field: _text(field, cells[field]) for field in _MAX_LENGTHS if field in cells}
    for field in ("title", "text"):
        if field not in texts:
            raise BadInput(f"The row has no `{field}`.")
    title = " ".join(texts["title"].split())
    passage = Passage(
        source=tool,
        document=texts.get("id") or hashlib.sha256(title.encode()).hexdigest()[:16],
        title=title,
        url=_url(texts["url"]) if "url" in texts else None,
        text=texts["text"],
        score=0,
    )
    return Result(passage, frozenset(read(cells[field]) for field, read in _OWNERS.items() if field in cells))


def _spellings() -> dict[str, list[str]]:
    return wording("integrations.backends", "tool_columns")


def _text(field: str, cell: object) -> str:
    if isinstance(cell, bool) or not isinstance(cell, str | int | float | Decimal):
        raise BadInput(f"`{field}` must be text.")
    # Never cut, since the end of a sentence may be its exception.
    if len(text := storable(str(cell)).strip()) > _MAX_LENGTHS[field]:
        raise BadInput(f"`{field}` is over {_MAX_LENGTHS[field]:,} characters long. Shorten it.")
    return text


def _url(text: str) -> str:
    try:
        return str(HttpUrl(text))
    except ValidationError:
        raise BadInput(f"{shown(text)} is not a web address. Start it with https://.") from None
