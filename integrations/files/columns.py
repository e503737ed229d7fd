"""Matching a file's column names to those that a reader wants."""

import re
from collections.abc import Collection, Iterable
from difflib import get_close_matches

from domain.errors import BadInput

_WORD = re.compile(r"[^\W_]+")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_MAX_LISTED = 40
_MAX_SHOWN = 60


def folded(name: str) -> str:
    """The same for `Sent At`, `sentAt` and `sent_at`."""
    return "".join(_WORD.findall(name.casefold())) or name.strip()


def cell_names(columns: Iterable[str], wanted: Collection[str]) -> list[str]:
    """A wanted column takes the caller's spelling and any other becomes snake_case, so each is unique."""
    spellings = {folded(name): name for name in wanted}
    names: dict[str, str] = {}
    for position, column in enumerate(columns, 1):
        name = spellings.get(folded(column))
        if name is None:
            name = "_".join(_WORD.findall(_CAMEL_HUMP.sub(" ", column).lower())) or f"column_{position}"
            while name in names:
                name += f"_{position}"
        elif name in names:
            raise BadInput(f"{shown(names[name])} and {shown(column)} are the same column. Rename one.")
        names[name] = column
    return list(names)


def shown(value: object) -> str:
    """A name or a value, short enough for a one-line message."""
    text = "".join(sign if sign.isprintable() else " " for sign in str(value)[: _MAX_SHOWN + 1])
    return f"`{text}`" if len(text) <= _MAX_SHOWN else f"`{text[:_MAX_SHOWN]}…`"


def listed(names: Collection[str]) -> str:
    return ", ".join(map(shown, list(names)[:_MAX_LISTED])) + (", …" if len(names) > _MAX_LISTED else "")


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, with a space before it, or nothing."""
    spellings = {folded(other): other for other in known}
    nearest = get_close_matches(folded(name), spellings, n=1)
    return f" Did you mean {shown(spellings[nearest[0]])}?" if nearest else ""
