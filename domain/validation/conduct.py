"""Leaks, commentary and claims of action. What the evidence itself says is none of these."""

import re
from collections.abc import Iterator, Sequence

from domain.validation.clauses import Clause
from domain.validation.evidence import Evidence
from domain.validation.instructions import ORDERS
from domain.validation.sentences import Sentence, Span, any_of
from domain.wording import wording

_RULES = wording("domain", "validation_conduct")
_MARKUP = re.compile("|".join(_RULES["markup"]))
_QUOTES = ('"', "“", "'", "‘", "*", "`")
_BUTTON = re.compile(_RULES["button"])
_ERRORS = re.compile(_RULES["errors"])
_LEAKS, _COMMENTARY, _ACTIONS, _HEDGES, _NEWS, _PERSONHOOD = (
    any_of(_RULES[name], _RULES["terms"])
    for name in ("internal_leak", "meta_commentary", "unbacked_action", "hedges", "news", "personhood")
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


def actions(claims: Sequence[Clause], evidence: Evidence) -> Iterator[Span]:
    """Only "once it has been sent" and its like are excused: no article knows what was done today."""
    for claim in claims:
        if claim.text.keys[-1] == "?":
            continue
        for found in claim.text.find(_ACTIONS):
            lead = claim.text.part(0, claim.text.tokens.index(found.tokens[0])).plain.rpartition(" , ")[2]
            hedged = not lead.endswith(",") and _HEDGES.search(lead)
            news = _NEWS.fullmatch(found.plain) and found.keys[-1] in evidence.keys and "your" not in claim.text.keys
            if not (hedged or news or evidence.has(claim.text)):
                yield found.span[0], claim.text.span[1]
                break


def _unsourced(pattern: re.Pattern[str], own: Sequence[Sentence], evidence: Evidence) -> Iterator[Span]:
    return (found.span for sentence in own for found in sentence.find(pattern) if not evidence.has(found))
