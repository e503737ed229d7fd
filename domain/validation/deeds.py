"""Claims that something was done or will be. A writer does nothing, and may only report what the evidence records."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from domain.validation.clauses import Clause
from domain.validation.evidence import Evidence
from domain.validation.sentences import Sentence, Span, any_of
from domain.validation.terms import terms
from domain.wording import wording

_RULES = wording("domain", "validation_conduct")
_ACTIONS, _HEDGES, _NEWS, _RECORDS, _OWN, _FUTURE, _REQUESTS, _HANDOVERS = (
    any_of(_RULES[name], _RULES["terms"])
    for name in ("unbacked_action", "hedges", "news", "records", "own_deeds", "future", "requests", "handovers")
)
_THINGS, _DATES = (any_of([name], _RULES["terms"]) for name in ("<THING>", "<DATE>"))
_RECEIPTS = any_of(_RULES["receipts"])
_SAME_DEEDS = [frozenset(row.split()) for row in _RULES["same_deeds"]]


class _Event(NamedTuple):
    verb: str
    record: str


def actions(claims: Sequence[Clause], evidence: Evidence) -> Iterator[Span]:
    events = cache(lambda: _events(evidence))
    for claim in claims:
        if claim.text.keys[-1] == "?":
            continue
        for found in claim.text.find(_ACTIONS):
            news = _NEWS.fullmatch(found.plain) and found.keys[-1] in evidence.keys and "your" not in claim.text.keys
            if not (
                news
                or _is_hedged(found, claim)
                or evidence.has(claim.text)
                or _is_an_offer(found, claim, evidence)
                or _is_a_report(found, claim, events(), evidence)
            ):
                yield found.span[0], claim.text.span[1]
                break


def _is_hedged(found: Sentence, clause: Clause) -> bool:
    """As in "once it has been sent"."""
    lead = clause.text.part(0, clause.text.tokens.index(found.tokens[0])).plain.rpartition(" , ")[2]
    return not lead.endswith(",") and bool(_HEDGES.search(lead))


def _is_an_offer(found: Sentence, claim: Clause, evidence: Evidence) -> bool:
    """ "Send me the number and I'll cancel it" waits for the customer. The evidence must speak of such a thing."""
    if not (_FUTURE.search(found.plain) and _REQUESTS.search(claim.sentence.plain[:600])):
        return False
    offered = claim.text.part(claim.text.tokens.index(found.tokens[0]), len(claim.text.tokens))
    return bool(_HANDOVERS.search(offered.plain)) or any(
        not source.negated for source in evidence.related(terms(offered.keys[:6]))
    )


def _is_a_report(found: Sentence, claim: Clause, events: Sequence[_Event], evidence: Evidence) -> bool:
    """An event in the evidence has the same verb, and the claim is not about some other thing."""
    verbs = frozenset(found.keys).union(*(row for row in _SAME_DEEDS if not row.isdisjoint(found.keys)))
    records = [event.record for event in events if event.verb in verbs or "done" in verbs]
    if _OWN.search(found.plain):
        # A refund of last April does not show that one was made in this conversation.
        dated = _DATES.search(claim.sentence.plain[:600])
        records = [record for record in records if _RECEIPTS.search(record) and (dated or not _DATES.search(record))]
    things = terms([key for thing in claim.text.find(_THINGS) for key in thing.keys])
    return bool(records) and (things <= evidence.terms or any(key[0].isdigit() for key in claim.text.keys))


def _events(evidence: Evidence) -> list[_Event]:
    """Such as "shipped on 3 May". A rule, such as "refunds are sent by post", is no event."""
    return [
        _Event(found.keys[-1], clause.sentence.plain[:600])
        for clause in evidence.clauses
        if not (clause.negated or clause.supposed)
        for found in clause.text.find(_RECORDS)
        if not _is_hedged(found, clause)
    ]
