"""The patterns in `data/redaction.toml`, in which `<<name>>` stands for one of its parts."""

import re
from functools import cache

from domain.wording import wording

_DATA = wording("domain", "redaction")
LABELS = _DATA["labels"]
WORDS = {kind: frozenset(words.split()) for kind, words in _DATA["words"].items()}


@cache
def compiled(name: str) -> re.Pattern[str]:
    return _compile(_DATA["patterns"][name])


@cache
def rules() -> list[tuple[str, re.Pattern[str]]]:
    return [(rule["kind"], _compile(pattern)) for rule in _DATA["rules"] for pattern in rule["patterns"]]


@cache
def name_cues() -> list[re.Pattern[str]]:
    return [_compile(pattern) for pattern in _DATA["names"]["cues"]]


def _compile(pattern: str) -> re.Pattern[str]:
    return re.compile(_expanded(pattern), re.VERBOSE | re.MULTILINE)


def _expanded(pattern: str) -> str:
    return re.sub(r"<<(\w+)>>", lambda part: f"(?:{_expanded(_DATA['parts'][part[1]])})", pattern)
