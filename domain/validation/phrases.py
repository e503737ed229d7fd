"""A tenant's banned phrases."""

import re
from collections.abc import Iterator
from functools import lru_cache

from domain.validation.sentences import Span, any_of, unbroken


@lru_cache(maxsize=256)
def _pattern(phrases: tuple[str, ...]) -> re.Pattern[str]:
    plain = {unbroken(phrase).plain for phrase in phrases} - {""}
    return any_of([re.escape(phrase) for phrase in sorted(plain, key=len, reverse=True)] or ["(?!)"])


def banned(text: str, phrases: tuple[str, ...]) -> Iterator[Span]:
    for found in unbroken(text).find(_pattern(phrases)):
        yield found.span
    # Emphasis marks give no token, so a phrase made of them alone is looked for as it is written.
    for phrase in phrases:
        if not phrase.strip("*_`\\") and phrase in text:
            yield text.index(phrase), text.index(phrase) + len(phrase)
