"""Sums of money as spreadsheets write them."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal

from domain.errors import BadInput
from integrations.files.columns import shown

_MAX_LENGTH = 40
# A currency's code, or its sign with a country's letters before it, as in R$. The k of 5k is neither.
_CURRENCY = re.compile(r"[A-Z]{0,2}¤|(?<![A-Za-z])[A-Z]{3}(?![A-Za-z])")
_SIGNED = re.compile(r"\((?P<bracketed>.+)\)|[-−](?P<led>.+)|(?P<trailed>.+)-|\+?(?P<positive>.+)")
_EXPONENT = re.compile(r"-?\d(?:[.,]\d+)?e[+-]?\d\d?", re.ASCII | re.IGNORECASE)
_WITH_DECIMAL_MARK = {
    ".": re.compile(r"(\d*|[1-9]\d{0,2}(?:[,'’ ]\d{2,3})*[,'’ ]\d{3})(?:\.(\d+))?", re.ASCII),
    ",": re.compile(r"(\d*|[1-9]\d{0,2}(?:[.'’ ]\d{3})+)(?:,(\d+))?", re.ASCII),
}


class AmountColumn:
    """Reads 1.234 with the decimal mark that the column's other values prove, and never by a guess."""

    def __init__(self, values: Iterable[object]) -> None:
        readings = (_readings(value) for value in values if isinstance(value, str))
        self._marks = {mark for reading in readings if len(reading) == 1 for mark in reading}

    def read(self, value: object) -> Decimal:
        readings = _readings(str(value))
        if not readings:
            raise BadInput(f"{shown(value)} is not an amount. Write a number, such as 1490.00.")
        # A JSON number has only one meaning.
        marks = self._marks if isinstance(value, str) else {"."}
        amounts = set(readings.values())
        if len(amounts) == 1:
            return amounts.pop()
        if len(marks) == 1:
            return readings[next(iter(marks))]
        doubt = f"{shown(value)} may be {min(amounts)} or {max(amounts)}."
        raise BadInput(f"{doubt} Write it with two decimals, as in 1234.00.")


def _readings(text: str) -> dict[str, Decimal]:
    """What the text means with each decimal mark that fits it."""
    if len(text) > _MAX_LENGTH:
        return {}
    text = " ".join(unicodedata.normalize("NFKC", text).split())
    if _EXPONENT.fullmatch(text):
        return dict.fromkeys(_WITH_DECIMAL_MARK, Decimal(f"{Decimal(text.replace(',', '.')):f}"))
    text = "".join("¤" if unicodedata.category(sign) == "Sc" else sign for sign in text)
    signed = _SIGNED.fullmatch(_CURRENCY.sub("", text).strip())
    if not signed or not signed.lastgroup or not (digits := signed[signed.lastgroup].strip()):
        return {}
    sign = "" if signed["positive"] else "-"
    return {
        mark: Decimal(f"{sign}{re.sub(r'[^0-9]', '', parts[1]) or 0}.{parts[2] or ''}")
        for mark, pattern in _WITH_DECIMAL_MARK.items()
        if (parts := pattern.fullmatch(digits))
    }
