"""Cells that hold one of a few words, in any of their usual spellings."""

from domain.errors import BadInput
from domain.messages import Author
from domain.wording import wording
from integrations.files.columns import folded, shown


def read_flag(value: object) -> bool:
    return _choice("flags", value) == "true"


def read_author(value: object) -> Author:
    return Author(_choice("authors", value))


def is_blank(value: object) -> bool:
    """Empty, or an export's way of saying so."""
    blanks = wording("integrations.files", "spellings")["blanks"]
    return value is None or str(value).strip() in blanks


def _choice(kind: str, value: object) -> str:
    choices: dict[str, list[str]] = wording("integrations.files", "spellings")[kind]
    word = str(value).strip().casefold()
    for choice, spellings in choices.items():
        if word in spellings or (not word[-1:].isdigit() and folded(word) in spellings):
            return choice
    raise BadInput(f"{shown(value)} is not known. Write {' or '.join(map(shown, choices))}.")
