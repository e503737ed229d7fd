"""The words that BM25 counts."""

import re

import Stemmer

_WORD = re.compile(r"\w+")
# Longer runs are hashes and encoded data, and would not fit an index key.
_LONGEST = 64


def terms(text: str) -> list[str]:
    words = [word for word in _WORD.findall(text.casefold()) if len(word) <= _LONGEST]
    # A stemmer must not be shared between threads.
    stems: list[str] = Stemmer.Stemmer("english").stemWords(words)
    return stems
