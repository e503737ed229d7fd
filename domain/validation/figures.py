"""Figures that the evidence does not give, or gives for something else."""

from collections.abc import Iterator, Sequence

from domain.validation.clauses import Clause
from domain.validation.echoes import is_echo
from domain.validation.evidence import Evidence
from domain.validation.quantities import Quantity, quantities
from domain.validation.sentences import Span
from domain.validation.terms import NEUTRAL, term, terms
from domain.wording import wording

_FACTS = wording("domain", "validation_facts")
_OWN_COUNTS = terms(_FACTS["own_counts"].split()) | set(_FACTS["own_counts"].split())
_COUNTABLES = terms(_FACTS["countables"].split())
_UNIT_TERMS = terms(name for sizes in _FACTS["units"].values() for names in sizes for name in names.split())
# Each figure is compared with all of the evidence's, so a reply with more is refused unread.
MOST_FIGURES = 200


def wrong_figures(claims: Sequence[Clause], evidence: Evidence, question: Evidence) -> Iterator[Span]:
    claimed = {
        (claim.text.plain, figure.first): figure
        for claim in reversed(claims)
        for figure in quantities(claim)
        if not _is_incidental(figure)
    }
    given = [figure for clause in evidence.clauses for figure in quantities(clause)] if claimed else []
    for count, figure in enumerate(claimed.values()):
        if count >= MOST_FIGURES or not (_is_given(figure, given, evidence) or _is_echoed(figure, question)):
            yield figure.text.span


def _is_incidental(figure: Quantity) -> bool:
    """A count of the reply's own steps, or the mark of a citation."""
    keys = ["", *figure.clause.text.keys, ""]
    before, after = keys[figure.first], keys[figure.stop + 1]
    counts_own = term(after) in _OWN_COUNTS or figure.nouns & _OWN_COUNTS
    spelled = keys[figure.first + 1].isalpha()
    return not figure.readings and bool((before, after) == ("[", "]") or before == "step" or (spelled and counts_own))


def _is_echoed(figure: Quantity, question: Evidence) -> bool:
    return is_echo(figure.clause, figure.first, figure.stop) and any(
        _agrees(figure, asked, question) for clause in question.clauses for asked in quantities(clause)
    )


def _is_given(figure: Quantity, given: list[Quantity], evidence: Evidence) -> bool:
    sources = [other for other in given if _agrees(figure, other, evidence)]
    rivals = [other for other in given if _same_kind(figure, other) and not _same_size(figure, other)]
    if not sources:
        return not rivals and (figure.weak or _counts_a_list(figure))
    source = max(sources, key=lambda other: _fit(figure, other))
    return not any(_fits_better(figure, rival, source) for rival in rivals)


def _counts_a_list(figure: Quantity) -> bool:
    keys = figure.clause.sentence.keys
    return not figure.readings and figure.text.keys[0].isalpha() and ":" in keys


def _same_size(figure: Quantity, other: Quantity) -> bool:
    if figure.readings and other.readings:
        return not figure.readings.isdisjoint(other.readings)
    return any(value in other.values for value in figure.values)


def _same_kind(figure: Quantity, other: Quantity) -> bool:
    if figure.readings and other.readings:
        return not figure.kinds.isdisjoint(other.kinds)
    if other.readings or other.weak:
        return False
    return bool((figure.nouns or terms(figure.text.keys)) & (other.nouns or other.clause.labels))


def _agrees(figure: Quantity, other: Quantity, evidence: Evidence) -> bool:
    return (
        _same_size(figure, other)
        and _same_thing(figure, other, evidence)
        and (figure.rate in (None, other.rate) or (other.rate is None and figure.rate in evidence.terms))
        and not _bound_is_flipped(figure, other)
    )


def _same_thing(figure: Quantity, other: Quantity, evidence: Evidence) -> bool:
    if figure.readings:
        # A bare number may have its unit in a table's header.
        return bool(other.readings) or not (other.nouns or other.weak)
    if not figure.nouns or figure.nouns & other.clause.terms:
        return True
    if other.readings:
        return figure.nouns.isdisjoint(_COUNTABLES)
    counted = other.nouns or other.clause.labels
    if figure.nouns & _COUNTABLES and counted & _COUNTABLES:
        return False
    return not counted or (figure.nouns - NEUTRAL).isdisjoint(evidence.terms)


def _bound_is_flipped(figure: Quantity, other: Quantity) -> bool:
    return (
        figure.clause.negated == other.clause.negated
        and not figure.clause.supposed
        and len(figure.clause.terms & other.clause.terms - _UNIT_TERMS) * 2 > len(figure.clause.terms - _UNIT_TERMS)
        and {figure.bound, other.bound} == {"upper_bounds", "lower_bounds"}
    )


def _subject(figure: Quantity) -> frozenset[str]:
    return (figure.clause.terms | figure.clause.heading) - _UNIT_TERMS - NEUTRAL


def _fit(figure: Quantity, other: Quantity) -> int:
    """Names count double: they are what tells one row from the next."""
    shared = _subject(figure) & _subject(other)
    return len(shared) + len(shared & figure.clause.names)


def _fits_better(figure: Quantity, rival: Quantity, source: Quantity) -> bool:
    return _fit(figure, rival) > _fit(figure, source)
