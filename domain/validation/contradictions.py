"""Claims that say the opposite of the evidence nearest to them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from domain.validation.clauses import Clause
from domain.validation.evidence import Evidence
from domain.validation.sentences import Span
from domain.validation.terms import is_content, term, terms
from domain.wording import wording


def _opposites() -> dict[str, set[str]]:
    opposites: dict[str, set[str]] = defaultdict(set)
    for row in wording("domain", "validation_words")["opposites"]:
        group = set(map(term, row.split()))
        for word in group:
            opposites[word] |= group - {word}
    return dict(opposites)


_OPPOSITES = _opposites()
# A claim that meets more clauses equally well has no one source to contradict.
_MOST_SOURCES = 20


def contradictions(claims: Sequence[Clause], evidence: Evidence, question: Evidence) -> Iterator[Span]:
    for claim in claims:
        if not claim.supposed and _is_contradicted(claim, evidence):
            yield claim.text.span
    # A plain "yes" affirms the question in the question's own words.
    if claims and claims[0].text.keys[0] == "yes" and not any(claim.negated for claim in claims):
        asked = [clause for clause in question.clauses if clause.supposed and not clause.negated]
        if asked and _is_contradicted(asked[-1], evidence):
            yield claims[0].text.span


def _is_contradicted(claim: Clause, evidence: Evidence) -> bool:
    sources = [source for source in evidence.nearest(claim.terms)[:_MOST_SOURCES] if not source.supposed]
    against = [source for source in sources if _is_flipped(claim, source) or _is_opposite(claim, source)]
    return bool(against) and not any(
        source.negated == claim.negated and source.sentence.keys[-1] in ".!|" and source not in against
        for source in sources
    )


def _is_flipped(claim: Clause, source: Clause) -> bool:
    if claim.negated == source.negated:
        return False
    denial, affirmation = (claim, source) if claim.negated else (source, claim)
    # A dropped "only" or "unless" is no excuse for an affirmation that the evidence denies.
    if affirmation.qualifiers - denial.qualifiers or (claim.negated and denial.qualifiers - affirmation.qualifiers):
        return False
    if source.negated and source.qualifiers - claim.qualifiers:
        return False
    if not claim.negated or source.sentence.keys[0] != "#":
        return _denies(denial, affirmation.terms)
    return False


def _denies(denial: Clause, affirmed: frozenset[str]) -> bool:
    keys = denial.text.keys
    subject = terms(keys[: denial.negator]) | denial.labels
    denied = [term(key) for key in keys[denial.negator :][1:] if is_content(key)]
    if not denied:
        return len(subject & affirmed) * 2 > len(subject)
    if denied[0] not in affirmed:
        return False
    # "Starter has no API" does not deny "Pro has an API".
    if subject and subject.isdisjoint(affirmed) and affirmed - denial.terms:
        return False
    return len(denial.terms & affirmed) * 2 >= min(len(denial.terms), len(affirmed) + 1)


def _is_opposite(claim: Clause, source: Clause) -> bool:
    if claim.negated != source.negated or len(claim.terms & source.terms) * 2 < max(len(claim.terms), 3):
        return False
    said, given = (set(map(term, clause.text.keys)) | clause.labels for clause in (claim, source))
    return any(not _OPPOSITES.get(word, set()).isdisjoint(given - said) for word in said - given)
