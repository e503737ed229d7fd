"""Words reduced to what they are about, so that a paraphrase meets its source."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from Stemmer import Stemmer

from domain.wording import wording

_WORDS = wording("domain", "validation_words")
_VOCABULARY = wording("domain", "validation_vocabulary")
_EMPTY = frozenset(_WORDS["empty"].split())
_PAIRS = {
    tuple(pair.split()): word
    for word, pairs in (_VOCABULARY["pairs"] | _VOCABULARY["short_names"]).items()
    for pair in pairs.split(", ")
}
_VOWELS = frozenset("aeiouy")
_UNSTEMMED = frozenset(_VOCABULARY["unstemmed"].split())


@lru_cache(maxsize=50_000)
def stem(key: str) -> str:
    # The stemmer leaves a word with no vowel alone, such as "pdfs".
    if len(key) > 3 and _VOWELS.isdisjoint(key):
        return key.removesuffix("s")
    # A stemmer has state, so threads must not share one.
    return key if key in _UNSTEMMED else str(Stemmer("english", 0).stemWord(key))


_SYNONYMS = {stem(word): stem(row.split()[0]) for row in _VOCABULARY["synonyms"] for word in row.split()}


@lru_cache(maxsize=50_000)
def term(key: str) -> str:
    root = stem(key) if key.isalpha() else key
    return _SYNONYMS.get(root, root)


def is_content(key: str) -> bool:
    return key[0].isalpha() and key not in _EMPTY and "://" not in key


def in_order(keys: Sequence[str]) -> Iterator[str]:
    """The terms of a text. Two words with one meaning, such as "turn off", give one."""
    words = [key for key in keys if key != "-"]
    paired = False
    for pair in zip(words, [*words[1:], ""], strict=False):
        if paired:
            paired = False
        elif paired := pair in _PAIRS:
            yield term(_PAIRS[pair])
        elif is_content(pair[0]):
            yield term(pair[0])


def terms(keys: Sequence[str]) -> frozenset[str]:
    return frozenset(in_order(keys))


def listed(words: Iterable[str]) -> frozenset[str]:
    """The terms of a word list."""
    return frozenset(map(term, words))


GENERAL = listed(_VOCABULARY["general"].split())
SHORT_NAMES = listed(_VOCABULARY["short_names"])
