"""Words reduced to what they are about, so that a paraphrase meets its source."""

from collections.abc import Iterable
from functools import lru_cache

from Stemmer import Stemmer

from domain.wording import wording

_WORDS = wording("domain", "validation_words")
_EMPTY = frozenset(_WORDS["empty"].split())


@lru_cache(maxsize=20_000)
def stem(key: str) -> str:
    # A stemmer has state, so threads must not share one.
    return str(Stemmer("english", 0).stemWord(key))


_SYNONYMS = {stem(word): stem(row.split()[0]) for row in _WORDS["synonyms"] for word in row.split()}


@lru_cache(maxsize=20_000)
def term(key: str) -> str:
    root = stem(key) if key.isalpha() else key
    return _SYNONYMS.get(root, root)


def is_content(key: str) -> bool:
    return key[0].isalpha() and key not in _EMPTY and "://" not in key


def terms(keys: Iterable[str]) -> frozenset[str]:
    return frozenset(term(key) for key in keys if is_content(key))


NEUTRAL = terms(_WORDS["neutral"].split())
