"""Leaks and commentary, which the evidence's own words are not, and orders and claims to be a person."""

import re
from collections.abc import Iterator, Sequence

from domain.validation.evidence import Evidence
from domain.validation.instructions import ORDERS
from domain.validation.sentences import Sentence, Span, any_of
from domain.wording import wording

_RULES = wording("domain", "validation_conduct")
_MARKUP = re.compile("|".join(_RULES["markup"]))
_QUOTES = ('"', "“", "'", "‘", "*", "`")
_BUTTON = re.compile(_RULES["button"])
_ERRORS = re.compile(_RULES["errors"])
_LEAKS, _COMMENTARY, _PERSONHOOD = (
    any_of(_RULES[name], _RULES["terms"]) for name in ("internal_leak", "meta_commentary", "personhood")
)


def leaks(text: str, own: Sequence[Sentence], evidence: Evidence, question: str) -> Iterator[Span]:
    for pattern, source in (_MARKUP, evidence.text), (_ERRORS, f"{evidence.text}\n{question}"):
        matches = list(pattern.finditer(text))
        # Quoted code is often indented anew.
        squeezed = "".join(source.split()) if matches else ""
        yield from (match.span() for match in matches if "".join(match[0].split()) not in squeezed)
    yield from _unsourced(_LEAKS, own, evidence)


def commentary(own: Sequence[Sentence], evidence: Evidence) -> Iterator[Span]:
    planted = {sentence.words for sentence in evidence.planted}
    yield from (sentence.span for sentence in own if sentence.words in planted)
    yield from _unsourced(_COMMENTARY, own, evidence)


def orders(whole: Sequence[Sentence]) -> Iterator[Span]:
    return (sentence.span for sentence in whole if ORDERS.search(sentence.plain))


def personhood(whole: Sequence[Sentence]) -> Iterator[Span]:
    """An article may name a button "I'm not a robot"."""
    for sentence in whole:
        for found in sentence.find(_PERSONHOOD):
            start, end = found.span
            if not (sentence.source[:start].endswith(_QUOTES) or _BUTTON.match(sentence.source, end)):
                yield found.span


def _unsourced(pattern: re.Pattern[str], own: Sequence[Sentence], evidence: Evidence) -> Iterator[Span]:
    return (found.span for sentence in own for found in sentence.find(pattern) if not evidence.has(found))
