"""Which of a customer's purchases a message names."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from itertools import pairwise

import Stemmer

from engines.local.intents.clauses import clauses
from engines.local.intents.patterns import patterns, plain
from engines.local.intents.terms import word_list

_GRAMMAR = patterns(__package__, "grammar")
_WORD = re.compile(r"[^\W_]{1,30}[+#]{0,2}")
_JOINING = word_list("joining")
# These tell two purchases apart only beside another word of the name.
_WEAK = word_list("slight") | word_list("generic_in_names")
_MAX_NAME = 200
_MAX_PRODUCTS = 200
# A slip of the finger in a shorter word tends to make another word.
_MISSPELT_LETTERS = 6
_MISSPELT_LIKENESS = 0.87
_MAX_GUESSES = 10


def named(text: str, products: Sequence[str]) -> list[int]:
    said = " . ".join(_GRAMMAR["passed_over"].sub(" . ", clause.said) for clause in clauses(text))
    written = _WORD.findall(said)
    # "Book shelf" names a bookshelf.
    words = set(_stems([*written, *map("".join, pairwise(written))]))
    names = [_WORD.findall(plain(product[:_MAX_NAME])) for product in products[:_MAX_PRODUCTS]]
    hits = [_hits(name, words) for name in names]
    whole = [len(hit) == len(set(name) - _JOINING) for name, hit in zip(names, hits, strict=True)]
    # "Advanced React" names neither "React Basics" nor "Advanced Python".
    return [
        index
        for index, hit in enumerate(hits)
        if hit
        and not any(
            hit < other or (hit == other and full > whole[index]) for other, full in zip(hits, whole, strict=True)
        )
    ]


def _stems(words: list[str]) -> list[str]:
    return list(Stemmer.Stemmer("english", 0).stemWords(words))


def _hits(name: list[str], words: set[str]) -> set[str]:
    """The words of a name that the message uses, if they are enough to point at it."""
    parts = {word: stem for word, stem in zip(name, _stems(name), strict=True) if word not in _JOINING}
    hits = {word for word, stem in parts.items() if stem in words or _misspelt(stem, words)}
    telling = any(word not in _WEAK and not word.isdigit() and len(word) > 1 for word in hits)
    return hits if telling or len(hits) == len(parts) else set()


def _misspelt(stem: str, words: set[str]) -> bool:
    if len(stem) < _MISSPELT_LETTERS:
        return False
    return bool(
        get_close_matches(
            stem, sorted(word for word in words if word[:3] == stem[:3])[:_MAX_GUESSES], 1, _MISSPELT_LIKENESS
        )
    )
