"""A sentence of the evidence, said of another plan, role or kind, or with an item added to its list."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from domain.validation.clauses import Clause, is_heading
from domain.validation.evidence import Evidence
from domain.validation.sentences import Span
from domain.validation.terms import GENERAL, is_content, term
from domain.wording import wording

_RULES = wording("domain", "validation_words")["clauses"]
_PLACING = frozenset(_RULES["placing"].split())
# A word before one of these is a verb, and no item of a list.
_OBJECTS = frozenset(f"{_RULES['objects']} {_RULES['determiners']}".split())


def swaps(claims: Sequence[Clause], evidence: Evidence) -> Iterator[Span]:
    for claim in claims:
        if claim.supposed or claim.negated:
            continue
        related = [one for one in evidence.related(claim.terms) if not is_heading(one.sentence)]
        sources = [one for one in related if len(one.terms & claim.terms) == len(related[0].terms & claim.terms)]
        if sources and all(_is_altered(claim, source, evidence) for source in sources):
            yield claim.text.span


def _is_altered(claim: Clause, source: Clause, evidence: Evidence) -> bool:
    shared = claim.terms & source.terms
    strangers = claim.stated - source.terms - source.context
    if source.negated or len(shared) < 2 or len(shared) < 2 * len(strangers - GENERAL) or len(shared) < len(strangers):
        return False
    unrelated = {
        word for word in strangers - GENERAL if not any(shared & one.context for one in evidence.related([word]))
    }
    if len(strangers) <= 2 and _lengthens_a_list(claim, source, unrelated):
        return True
    if len(strangers) > 1:
        return False
    dropped = source.stated - claim.context
    for stranger in strangers:
        homes = evidence.related([stranger])
        if any(shared <= home.terms | home.context for home in homes):
            continue
        taken = _roles(claim, {stranger}) & _roles(source, dropped)
        if any(taken & _roles(home, {stranger}) for home in homes if not is_heading(home.sentence)):
            return True
    return False


def _roles(clause: Clause, wanted: set[str] | frozenset[str]) -> set[tuple[str, ...]]:
    """What these terms do in a clause. "Basic" and "Plus" share a role if both stand before "account"."""
    roles: set[tuple[str, ...]] = set()
    keys = [key for key in clause.text.keys if key not in ("only", "the", "-")]
    for index, (key, following) in enumerate(pairwise([*keys, "."])):
        if is_content(key) and term(key) in wanted:
            if is_content(following):
                roles.add(("before", term(following)))
            if index == 0 and key.endswith("s") and term(key) in clause.names:
                roles.add(("subject",))
            if index and keys[index - 1] in _PLACING and term(key) in clause.names:
                roles.add(("place",))
    return roles


def _lengthens_a_list(claim: Clause, source: Clause, new: set[str]) -> bool:
    """Whether a new word is joined to an item of the source, as in "cards, cheques or cash"."""
    keys = [*claim.text.keys, "."]
    joined = (
        term(key) in new and joint in (",", "and", "or") and term(item) in source.terms and after not in _OBJECTS
        for item, joint, key, after in zip(keys, keys[1:], keys[2:], keys[3:], strict=False)
    )
    return any(joined) and all("and" in one.text.keys or "or" in one.text.keys for one in (claim, source))
