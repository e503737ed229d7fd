"""What a text is about: its words of substance, with each family of synonyms as one term."""

import re

import Stemmer

from domain.wording import wording
from engines.local.intents.patterns import patterns

_WORD = re.compile(r"[^\W_]{2,30}")
_FAMILIES = {
    name: re.compile(rf"\b(?:{pattern.pattern})\b")
    for file in ("deeds", "things", "states", "places")
    for name, pattern in patterns(__package__, file).items()
}
DEEDS = frozenset(wording(__package__, "deeds"))
THINGS = frozenset(wording(__package__, "things"))
STATES = frozenset(wording(__package__, "states"))
PLACES = frozenset(wording(__package__, "places"))


def word_list(name: str) -> frozenset[str]:
    return frozenset(wording(__package__, "words")[name].split())


_SLIGHT = word_list("slight")


def stems(said: str) -> list[str]:
    """Of the words of substance in a plain text."""
    words = [word for word in _WORD.findall(said) if word not in _SLIGHT]
    # A stemmer must not be shared between threads, and is quick to make.
    return list(Stemmer.Stemmer("english", 0).stemWords(words))


def families(said: str) -> dict[str, re.Match[str]]:
    return {name: match for name, pattern in _FAMILIES.items() if (match := pattern.search(said))}


def terms(said: str) -> set[str]:
    """A family's name is in capitals, so it is never a stem."""
    found = families(said)
    said = " ".join(word for word in said.split() if "@" not in word and "://" not in word)
    for name in found:
        said = _FAMILIES[name].sub(" ", said)
    return {*found, *stems(said)}
