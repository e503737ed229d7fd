"""Whether two excerpts that both answer a question give different answers."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, product

from domain.validation.agreement import competes, same_size
from domain.validation.clauses import Clause, clauses
from domain.validation.quantities import UNIT_TERMS, Quantity, quantities
from domain.validation.sentences import sentences
from domain.validation.terms import is_content, listed, term, terms
from domain.wording import wording
from engines.local.writing.candidates import Candidate
from retrieval.prose import without_addresses

_RULES = wording("engines.local.writing", "disagreement")
_NEUTRAL = listed(_RULES["neutral"].split()) | UNIT_TERMS
_NARROWING, _CONDITIONS = (frozenset(_RULES[name].split()) for name in ("narrowing", "conditions"))


@dataclass(frozen=True)
class _Side:
    clauses: list[Clause]
    headings: list[Clause]

    @property
    def subject(self) -> frozenset[str]:
        return frozenset().union(*(heading.stated for heading in self.headings))

    @property
    def figures(self) -> list[Quantity]:
        return [figure for clause in self.clauses for figure in quantities(clause) if not figure.weak]


def disagree(question: str, one: Candidate, other: Candidate) -> bool:
    """Another figure for the same thing, or yes against no, in what the question is about."""
    asked = _topic(frozenset().union(*(clause.stated for clause in _clauses(question))))
    first, second = _side(one), _side(other)
    return any(
        asked & (ours.terms | first.subject) & (theirs.terms | second.subject)
        and not _is_narrower(ours, first, theirs, second)
        and not _is_narrower(theirs, second, ours, first)
        for ours, theirs in (*_other_figures(first, second), *_denials(first, second), *_mirrored(second, first))
    )


def _other_figures(first: _Side, second: _Side) -> Iterator[tuple[Clause, Clause]]:
    """A figure that the other excerpt also gives somewhere is not in dispute."""
    ours, theirs = first.figures, second.figures
    own = [one for one in ours if not any(same_size(one, other) for other in theirs)]
    rivals = [other for other in theirs if not any(same_size(other, one) for one in ours)]
    for one, other in product(own, rivals):
        mine, its = _topic(one.clause.terms), _topic(other.clause.terms)
        related = mine & (its | second.subject) or its & first.subject or not (mine or its)
        same_rate = one.rates <= other.rates or other.rates <= one.rates
        if competes(one, other) and same_rate and related:
            yield one.clause, other.clause


def _denials(first: _Side, second: _Side) -> Iterator[tuple[Clause, Clause]]:
    """The first denies what the second states, and the second denies it nowhere."""
    for denial in first.clauses:
        denied = _topic(denial.terms)
        if denial.negated and not denial.supposed and denied:
            about = [one for one in second.clauses if not one.supposed and denied & one.terms]
            if not any(one.negated for one in about):
                yield from ((denial, one) for one in about if len(denied & one.terms) * 3 >= len(denied) * 2)


def _mirrored(first: _Side, second: _Side) -> Iterator[tuple[Clause, Clause]]:
    return ((statement, denial) for denial, statement in _denials(first, second))


def _is_narrower(clause: Clause, side: _Side, rival: Clause, rivals_side: _Side) -> bool:
    """Whether it is about a particular plan, place, kind or case that the other does not speak of."""
    known = rival.context | rival.terms | rivals_side.subject
    particulars = {word for one in (clause, *side.headings) for word in _particulars(one, known)}
    keys = clause.sentence.keys
    condition = next((at for at, key in enumerate(keys) if key in _CONDITIONS), len(keys))
    return bool(_topic(terms(keys[condition:]) | particulars | clause.implied) - known)


def _particulars(clause: Clause, known: frozenset[str]) -> Iterator[str]:
    """Names, and words that stand after "for" or the like, or before a word that both sides use."""
    yield from clause.inner_names
    keys = [key for key in clause.text.keys if is_content(key) or key in _NARROWING]
    yield from (term(word) for before, word in pairwise(keys) if before in _NARROWING and is_content(word))
    for word, after in pairwise(clause.text.keys):
        if is_content(word) and is_content(after) and term(after) in known - UNIT_TERMS:
            yield term(word)


def _topic(found: frozenset[str]) -> frozenset[str]:
    return frozenset(word for word in found - _NEUTRAL if not word[:1].isdigit())


def _side(candidate: Candidate) -> _Side:
    headings = "\n".join((candidate.passage.title, *candidate.passage.headings))
    return _Side(_clauses(without_addresses(candidate.excerpt)), _clauses(headings))


def _clauses(text: str) -> list[Clause]:
    return list(clauses(sentences(text)))
