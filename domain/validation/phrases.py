"""A tenant's banned phrases and policy words."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from domain.validation.sentences import Sentence, Span, any_of, joined, sentences

# These give no token, so a phrase that has one is looked for as it is written.
_EMPHASIS = frozenset("*_`\\")


@lru_cache(maxsize=256)
def _pattern(phrases: tuple[str, ...]) -> re.Pattern[str]:
    plain = {joined(phrase, sentences(phrase)).plain for phrase in phrases if _EMPHASIS.isdisjoint(phrase)} - {""}
    return any_of([re.escape(phrase) for phrase in sorted(plain, key=len, reverse=True)] or ["(?!)"])


def occurrences(text: str, whole: Sequence[Sentence], phrases: tuple[str, ...]) -> Iterator[Span]:
    if phrases:
        yield from (found.span for found in joined(text, whole).find(_pattern(phrases)))
    for phrase in phrases:
        if not _EMPHASIS.isdisjoint(phrase) and (match := re.search(re.escape(phrase), text, re.IGNORECASE)):
            yield match.span()
