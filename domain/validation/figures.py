"""Figures that the evidence does not give, or gives for something else."""

from collections.abc import Iterator, Sequence
from functools import partial

from domain.validation.clauses import Clause
from domain.validation.echoes import is_echo
from domain.validation.evidence import Evidence
from domain.validation.quantities import Quantity, quantities
from domain.validation.sentences import Span
from domain.validation.terms import GENERAL, listed, term
from domain.wording import wording

_FACTS = wording("domain", "validation_facts")
_OWN_COUNTS = listed(_FACTS["own_counts"].split())
_COUNTABLES = listed(_FACTS["countables"].split())
_UNIT_TERMS = listed(
    name
    for names in (_FACTS["working"], *(n for sizes in _FACTS["units"].values() for n in sizes))
    for name in names.split()
) - {term("business")}
_TIME_TERMS = listed(" ".join(_FACTS["units"]["time"]).split())
_TIMES = listed(["times"])
_BOUND_TERMS = listed(_FACTS["bound_words"].split())
# Each figure is compared with all of the evidence's. Those that this leaves no room for are refused unread.
_MOST_COMPARISONS = 200_000
# What one shared term adds to a fit.
_TERM = 2


def wrong_figures(claims: Sequence[Clause], evidence: Evidence, question: Evidence) -> Iterator[Span]:
    figures = (figure for claim in claims for figure in quantities(claim) if not _is_incidental(figure))
    for count, figure in enumerate(figures):
        too_many = count * (len(evidence.figures) + len(question.figures)) > _MOST_COMPARISONS
        if too_many or not _is_backed(figure, evidence, question):
            yield figure.text.span


def _is_incidental(figure: Quantity) -> bool:
    """A count of the reply's own steps, or the mark of a citation."""
    keys = ["", *figure.clause.text.keys, ""]
    before, after = keys[figure.first], keys[figure.stop + 1]
    counts_own = term(after) in _OWN_COUNTS or figure.nouns & _OWN_COUNTS
    spelled = keys[figure.first + 1].isalpha()
    return not figure.readings and bool((before, after) == ("[", "]") or before == "step" or (spelled and counts_own))


def _is_backed(figure: Quantity, evidence: Evidence, question: Evidence) -> bool:
    sources = [other for other in evidence.figures if _agrees(figure, other, evidence)]
    rivals = [other for other in evidence.figures if _competes(figure, other)]
    subject, names = figure.clause.terms - _UNIT_TERMS - figure.nouns, figure.clause.names
    fit = partial(_fit, subject, names)
    beside = [other for other in quantities(figure.clause) if _competes(figure, other)]
    if sources:
        own = max(map(fit, sources))
        # A clause that gives both figures is comparing them, and its words belong to either.
        unnamed = (rival for rival in rivals if not any(_same_size(rival, other) for other in beside))
        if figure.clause.negated or not any(fit(rival) >= _needed(figure, rival, own) for rival in unnamed):
            return True
    displaces = any(fit(rival) >= 2 * _TERM for rival in rivals)
    if not sources and not displaces and _is_loose(figure, rivals):
        return True
    asked = [other for other in question.figures if _same_size(figure, other) and _same_thing(figure, other, question)]
    if asked and is_echo(figure.clause, figure.first, figure.stop):
        return True
    # What the customer told us may be repeated, unless it stands where the evidence has another figure.
    told = any(other.clause.sentence.keys[-1] != "?" for other in asked)
    return told and bool(beside or not (displaces or figure.clause.text.keys[0] == "yes"))


def _needed(figure: Quantity, rival: Quantity, own: int) -> int:
    """The fit at which a figure was taken from the wrong row. Hours are seldom mistaken for days."""
    return max(own + (_TERM if figure.unit == rival.unit else 2 * _TERM), _TERM + 1)


def _is_loose(figure: Quantity, rivals: list[Quantity]) -> bool:
    """ "In a minute", "one of them", or a small count in words of something that the evidence does not count."""
    if figure.weak:
        return not (figure.readings and any(figure.clause.terms & one.clause.terms - _UNIT_TERMS for one in rivals))
    spelled = not figure.readings and figure.text.keys[0].isalpha()
    few = figure.values in ((2,), (3,)) and figure.text.keys != ["twice"] and _TIMES.isdisjoint(figure.nouns)
    return spelled and not (rivals or figure.bound) and (few or ":" in figure.clause.sentence.keys[:120])


def _competes(figure: Quantity, other: Quantity) -> bool:
    return _same_kind(figure, other) and not _same_size(figure, other)


def _fit(subject: frozenset[str], names: frozenset[str], other: Quantity) -> int:
    """Two for a term in the figure's clause, one for a term nearby. Names count double: they tell rows apart."""
    clause = other.clause
    return sum((_TERM if word in clause.terms else word in clause.context) * (1 + (word in names)) for word in subject)


def _same_size(figure: Quantity, other: Quantity) -> bool:
    if figure.readings and other.readings:
        return not figure.readings.isdisjoint(other.readings)
    return any(value in other.values for value in figure.values)


def _same_kind(figure: Quantity, other: Quantity) -> bool:
    if figure.readings and other.readings:
        return not figure.kinds.isdisjoint(other.kinds)
    if figure.readings or other.readings or (other.weak and not other.nouns):
        return False
    return not figure.nouns.isdisjoint(other.nouns or other.clause.implied)


def _agrees(figure: Quantity, other: Quantity, evidence: Evidence) -> bool:
    return (
        _same_size(figure, other)
        and _same_thing(figure, other, evidence)
        and _same_rate(figure, other, evidence)
        and not _bound_is_flipped(figure, other)
    )


def _same_rate(figure: Quantity, other: Quantity, evidence: Evidence) -> bool:
    if figure.rates and other.rates:
        return (
            figure.rates <= other.rates
            or other.rates <= figure.rates
            or figure.rates <= other.rates | other.clause.terms
        )
    return not figure.periodic or figure.rates <= evidence.terms or not other.clause.terms.isdisjoint(_TIME_TERMS)


def _same_thing(figure: Quantity, other: Quantity, evidence: Evidence) -> bool:
    if figure.readings:
        # A bare number may have its unit in a table's header.
        return bool(other.readings) or not (other.nouns or other.weak)
    if not figure.nouns or figure.nouns & other.clause.terms:
        return True
    if other.readings:
        return figure.nouns.isdisjoint(_COUNTABLES)
    counted = other.nouns or other.clause.implied
    if figure.nouns & _COUNTABLES and counted & _COUNTABLES:
        return False
    return not counted or (figure.nouns - GENERAL).isdisjoint(evidence.terms)


def _bound_is_flipped(figure: Quantity, other: Quantity) -> bool:
    """ "Free under $50" for "free over $50". A claim with other words may be about the other side of the line."""
    said, given = figure.clause, other.clause
    return (
        said.negated == given.negated
        and not said.supposed
        and said.stated - _UNIT_TERMS - _BOUND_TERMS <= given.terms | given.context
        and len(said.terms & given.terms - _UNIT_TERMS) * 2 > len(given.stated - _UNIT_TERMS - _BOUND_TERMS)
        and {figure.bound, other.bound} == {"upper_bounds", "lower_bounds"}
    )
