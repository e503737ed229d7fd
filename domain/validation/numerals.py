"""Numbers, dates and times of day, in digits or in words."""

import re
from typing import NamedTuple

from domain.wording import wording

_FACTS = wording("domain", "validation_facts")
_NUMBERS: dict[str, int] = _FACTS["numbers"]
_SCALES: dict[str, int] = _FACTS["scales"]
_ORDINALS = {word: number for number, word in enumerate(_FACTS["ordinals"].split(), 1)}
MONTHS = {name: number for number, month in enumerate(_FACTS["months"].split(), 1) for name in (month, month[:3])}
_MONTH = "|".join(MONTHS)
_DAY = rf"(?P<day>\d\d?|{'|'.join(_ORDINALS)})(?: (?:st|nd|rd|th))?"
_DATES = [
    re.compile(rf"{pattern}(?![^ ])")
    for pattern in (
        rf"(?P<month>{_MONTH})(?: \.)?(?: the)? {_DAY}",
        rf"{_DAY}(?: of)? (?P<month>{_MONTH})(?! (?:be|not|take|have)\b)",
        r"- (?P<month>\d\d) - (?P<day>\d\d)",
    )
]
_CLOCK = re.compile(r"(\d\d?)(?:[:.](\d\d))?")
_DECIMAL = re.compile(r"\d{1,15}(?:\.\d{1,15})?")
_HALF_DAY = 12 * 60
ARTICLES = frozenset(_FACTS["articles"].split())
OPENERS = frozenset({*_NUMBERS, *_ORDINALS, *MONTHS, *_FACTS["hours"], "-", "half", "quarter"})


class Numeral(NamedTuple):
    length: int
    """In tokens."""
    values: tuple[float | str, ...]
    """A version such as 2.3.1 stays text, and 5:30 has two values."""
    kind: str = ""


def numeral(keys: list[str]) -> Numeral | None:
    """The numeral with which these tokens begin."""
    return _date(keys) or _clock(keys) or _number(keys)


def _date(keys: list[str]) -> Numeral | None:
    plain = " ".join(keys[:5])
    for pattern in _DATES:
        if match := pattern.match(plain):
            month, day = MONTHS.get(match["month"]) or int(match["month"]), match["day"]
            return Numeral(len(match[0].split()), (f"{month}/{_ORDINALS.get(day) or int(day)}",), "date")
    return None


def _clock(keys: list[str]) -> Numeral | None:
    if keys[0] in _FACTS["hours"]:
        return Numeral(1, (_FACTS["hours"][keys[0]] * 60,), "clock")
    match = _CLOCK.fullmatch(str(_NUMBERS.get(keys[0], keys[0])))
    if not match:
        return None
    minutes = int(match[1]) * 60 + int(match[2] or 0)
    for length in 1, 2, 3:
        if (later := _FACTS["halves_of_day"].get(" ".join(keys[1 : 1 + length]))) is not None:
            return Numeral(1 + length, (minutes % _HALF_DAY + _HALF_DAY * later,), "clock")
    opens_a_range = keys[1:2] in (["-"], ["–"], ["to"], ["and"]) and keys[3:4] in (["am"], ["pm"])
    if ":" in keys[0] or opens_a_range:
        certain = minutes >= _HALF_DAY or keys[0].startswith("0")
        return Numeral(1, (minutes,) if certain else (minutes, minutes + _HALF_DAY), "clock")
    return None


def _number(keys: list[str]) -> Numeral | None:
    if keys[0] == "half" and keys[1:2] in (["a"], ["an"]):
        return Numeral(2, (0.5,))
    if keys[0] == "quarter" and keys[1:4] == ["of", "an", "hour"]:
        return Numeral(3, (0.25,))
    if keys[0] == "half" and keys[1:2] in (["of"], ["off"]):
        return Numeral(1, (50,), "percent")
    if keys[0] in _NUMBERS:
        return _spelled(keys)
    if not keys[0][0].isdecimal():
        return None
    digits = keys[0].replace(",", "")
    if not _DECIMAL.fullmatch(digits):
        return Numeral(1, (digits,))
    if keys[1:] and keys[1] in _SCALES:
        return Numeral(2, (float(digits) * _SCALES[keys[1]],))
    return Numeral(1, (float(digits),))


def _spelled(keys: list[str]) -> Numeral:
    total, group, length = 0, _NUMBERS[keys[0]], 1
    for index, key in enumerate(keys[1:], 1):
        if key in _SCALES and len(key) > 1:
            scaled = group * _SCALES[key]
            total, group = (total + scaled, 0) if _SCALES[key] >= 1000 else (total, scaled)
        elif key in _NUMBERS and key not in ARTICLES and _has_room(group, _NUMBERS[key]):
            group += _NUMBERS[key]
        elif key == "-" or (key == "and" and keys[index - 1] in _SCALES):
            continue
        else:
            break
        length = index + 1
    return Numeral(length, (total + group,))


def _has_room(group: int, number: int) -> bool:
    """ "Twenty five" is one number, and "two five" is not."""
    return group % 100 == 0 or (group % 10 == 0 and group % 100 >= 20 and number < 10)
