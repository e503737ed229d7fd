"""Figures that one step of arithmetic gives, from the evidence and from what the customer said."""

from collections.abc import Iterator, Sequence
from itertools import permutations, product

from domain.validation.evidence import Evidence
from domain.validation.quantities import Quantity
from domain.validation.sentences import any_of
from domain.validation.terms import term
from domain.wording import wording

_RULES = wording("domain", "validation_facts")["arithmetic"]
_LEFT, _OVER, _GAP, _TOTAL = (any_of([_RULES[name]]) for name in ("left", "over", "gap", "total"))
_MONEY = frozenset(_RULES["money"].split())
_MONTHLY, _YEARLY = term("monthly"), term("yearly")
# Among more figures than this, some pair gives almost any result.
_MOST_OPERANDS = 12


def is_worked_out(figure: Quantity, evidence: Evidence, question: Evidence) -> bool:
    """The reply's own words must say which operation it is, so that a wrong figure seldom passes by chance."""
    for kind, size in figure.readings or {("", figure.values[0])}:
        results = _results(figure, kind, evidence.figures, question.figures)
        if not isinstance(size, str) and any(result > 0 and abs(result - size) < 0.005 for result in results):
            return True
    return False


def _results(figure: Quantity, kind: str, given: Sequence[Quantity], told: Sequence[Quantity]) -> Iterator[float]:
    keys = figure.clause.text.keys
    near = " ".join([*keys[max(figure.first - 5, 0) : figure.first], "#", *figure.text.keys, *keys[figure.stop :][:5]])
    rules, facts = _sizes(given, kind), _sizes(told, kind)
    if _LEFT.search(near):
        yield from (rule - fact for rule, fact in product(rules, facts))
    if _OVER.search(near):
        yield from (fact - rule for rule, fact in product(rules, facts))
    if _GAP.search(near):
        yield from (one - other for one, other in permutations(rules + facts, 2))
        if kind == "time":
            yield from ((one - other) * 60 for one, other in permutations(_sizes(given, "clock"), 2))
    if totalled := _TOTAL.search(near):
        yield from (one + other for one, other in permutations(rules + facts, 2))
    if kind in _MONEY:
        yield from _prices(figure, kind, given, told, totalled=bool(totalled))


def _prices(
    figure: Quantity, kind: str, given: Sequence[Quantity], told: Sequence[Quantity], *, totalled: bool
) -> Iterator[float]:
    """A price for each seat times the customer's seats, a monthly one for a year, or one less a percentage."""
    # Where the evidence has a yearly price, twelve months at the monthly one are not it.
    has_yearly = any(_YEARLY in one.rates for one in given if kind in one.kinds)
    for price in [one for one in given if kind in one.kinds][:_MOST_OPERANDS]:
        counts = _sizes(told, "") if price.rates - {_MONTHLY, _YEARLY} or "each" in price.clause.text.keys else []
        a_year = _MONTHLY in price.rates and _YEARLY in figure.rates
        if a_year and not has_yearly:
            counts = [12 * count for count in [*counts, 1]]
        elif figure.periodic and not figure.rates <= price.rates:
            continue
        if _MONTHLY in price.rates and not figure.periodic:
            counts = counts + _sizes(told, "months")
        if totalled:
            counts = counts + [1 - share / 100 for share in _sizes(given, "percent")]
        yield from (size * count for size, count in product(_sizes([price], kind), counts))


def _sizes(figures: Sequence[Quantity], kind: str) -> list[float]:
    """The kind of a count is empty."""
    readings = (one for figure in figures if not figure.weak for one in figure.readings or {("", figure.values[0])})
    return [size for found, size in readings if found == kind and not isinstance(size, str)][:_MOST_OPERANDS]
