"""Regular expressions from data files, which may use each other by name."""

import re
from functools import cache

from domain.wording import wording

_REFERENCE = re.compile(r"<<(\w+)>>")
_QUOTES = str.maketrans("’‘´“”", "'''\"\"")


def plain(text: str) -> str:
    """What patterns are written for: lower case, single spaces and no apostrophes, which many writers leave out."""
    return " ".join(re.sub(r"(?<=\w)'(?=\w)", "", text.translate(_QUOTES).lower()).split())


@cache
def patterns(package: str, file: str) -> dict[str, re.Pattern[str]]:
    """Each key of the file is a list of choices. `<<name>>` stands for an earlier key."""
    found: dict[str, re.Pattern[str]] = {}
    for name, choices in wording(package, file).items():
        source = "|".join(f"(?:{choice})" for choice in choices)
        found[name] = re.compile(_REFERENCE.sub(lambda used: f"(?:{found[used[1]].pattern})", source))
    return found
