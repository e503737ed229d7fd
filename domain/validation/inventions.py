"""Offers, promises and whole statements for which the evidence has nothing."""

from collections.abc import Iterator, Sequence

from domain.validation.clauses import Clause
from domain.validation.evidence import Evidence
from domain.validation.numerals import OPENERS
from domain.validation.sentences import Span, any_of
from domain.validation.terms import NEUTRAL, terms
from domain.wording import wording

_FACTS = wording("domain", "validation_facts")
_OFFERS = [any_of([pattern]) for pattern in _FACTS["offers"]]
_ANY_OFFER, _PROMISES, _COURTESY, _ASSURANCES = (
    any_of(_FACTS[name]) for name in ("offers", "promises", "courtesy", "assurances")
)
_UNREMARKABLE = NEUTRAL | terms(OPENERS)


def invented_offers(claims: Sequence[Clause], evidence: Evidence) -> Iterator[Span]:
    offered: dict[int, bool] = {}
    for claim in claims:
        if claim.supposed:
            continue
        for found in claim.text.find(_PROMISES):
            if terms(found.keys[-1:]) - evidence.terms - NEUTRAL and not _COURTESY.search(claim.sentence.plain):
                yield found.span[0], claim.text.span[1]
        for kind, pattern in enumerate(_OFFERS if _ANY_OFFER.search(claim.text.plain) else ()):
            for found in claim.text.find(pattern):
                if claim.negated and claim.text.tokens[claim.negator or 0] not in found.tokens:
                    continue
                if kind not in offered:
                    offered[kind] = any(pattern.search(sentence.plain) for sentence in evidence.sentences)
                if not offered[kind]:
                    yield found.span


def invented_statements(claims: Sequence[Clause], evidence: Evidence, question: Evidence) -> Iterator[Span]:
    """A paraphrase changes some of the words. An invention brings most of its own."""
    for claim in claims:
        if claim.supposed or _COURTESY.search(claim.text.plain):
            continue
        telling = claim.terms - _UNREMARKABLE
        new = telling - evidence.terms
        if _ASSURANCES.search(claim.text.plain) and not claim.negated:
            invented = len(new) >= 2 and len(new) * 2 >= len(telling)
        else:
            invented = len(new - question.terms) >= 3 and len(new) * 5 >= len(telling) * 3
        if invented:
            yield claim.text.span
