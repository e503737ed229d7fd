"""Every check of a reply's own sentences against its evidence."""

import re
from collections.abc import Iterator, Sequence

from domain.validation.clauses import clauses, is_heading
from domain.validation.contacts import contacts, known_contacts
from domain.validation.contradictions import contradictions
from domain.validation.courtesy import greeting
from domain.validation.evidence import Evidence
from domain.validation.figures import wrong_figures
from domain.validation.inventions import invented_offers, invented_statements
from domain.validation.names import unknown_names
from domain.validation.sentences import Sentence, Span, any_of
from domain.validation.swaps import swaps
from domain.wording import wording

_FACTS = wording("domain", "validation_facts")
_SIGN_OFF = any_of(_FACTS["sign_offs"])
_REFERRAL = re.compile(_FACTS["referral"])
_SIGNATURE_LINES = 2
_SIGNATURE_WORDS = 5


def fabrications(text: str, own: Sequence[Sentence], evidence: Evidence, question: Evidence) -> Iterator[Span]:
    found = list(contacts(text))
    yield from _unknown_contacts(text, found, evidence, question)
    # A contact has been judged whole, so its digits and capitals are not judged again.
    judged = {place for span, _ in found for place in range(*span)}
    body = []
    for sentence in unsigned(own):
        if rest := [token for token in sentence.tokens[len(greeting(sentence).tokens) :] if token.start not in judged]:
            body.append(Sentence(text, rest))
    if claims := list(clauses(body)):
        yield from wrong_figures(claims, evidence, question)
        yield from unknown_names(text, claims, evidence, question)
        yield from contradictions(claims, evidence, question)
        yield from swaps(claims, evidence)
        yield from invented_offers(claims, evidence)
        yield from invented_statements(claims, evidence, question)


def _unknown_contacts(
    text: str, found: list[tuple[Span, str]], evidence: Evidence, question: Evidence
) -> Iterator[Span]:
    known = known_contacts(evidence.text) if found else set()
    unknown = [(span, contact) for span, contact in found if contact not in known]
    asked = known_contacts(question.text) if unknown else set()
    for (start, end), contact in unknown:
        if contact not in asked or _REFERRAL.search(text[max(start - 40, 0) : start]):
            yield start, end


def unsigned(own: Sequence[Sentence]) -> Sequence[Sentence]:
    """Without a closing "Best, Sam", which is no claim."""
    for index in range(max(len(own) - _SIGNATURE_LINES - 1, 0), len(own)):
        if _SIGN_OFF.match(own[index].plain) and all(map(_is_signature, own[index + 1 :])):
            return own[:index]
    return own


def _is_signature(line: Sentence) -> bool:
    return is_heading(line) and len(line.keys) <= _SIGNATURE_WORDS and not any(map(str.isdigit, line.plain))
