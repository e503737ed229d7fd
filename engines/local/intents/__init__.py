"""Which of a tenant's actions, reports and tools a message calls for, from a few examples of each."""

from collections.abc import Mapping, Sequence
from itertools import islice

from engines.local.intents import incidents, purchases, stances
from engines.local.intents.clauses import Clause, clauses, rejoined, standing
from engines.local.intents.likeness import Likeness
from engines.local.intents.requests import Kind, fit, kind_of
from engines.local.intents.terms import terms
from retrieval.encoders import Encoder

__all__ = ["Intents"]

# How many clauses of one message may reach the encoder.
_MAX_CLAUSES = 12
_ABOUT = 0.5


class Intents:
    """Calls block, and may come from several threads at once."""

    def __init__(self, encoder: Encoder) -> None:
        self._likeness = Likeness(encoder)

    def wanted(self, text: str, declared: Mapping[str, Sequence[str]]) -> str | None:
        """The one that the customer asks for now. A request outranks the fault that is given as its reason."""
        kinds = {name: kind_of(tuple(examples)) for name, examples in declared.items()}
        said = standing(clauses(text)) if kinds else []
        context = terms(" ".join(clause.said for clause in said))
        fits = [
            (score, name)
            for name, kind in kinds.items()
            for clause in _candidates(said, kind)
            if (score := fit(clause, context, kind, self._likeness))
        ]
        if fits:
            return max(fits)[1]
        faults = [index for index, clause in enumerate(said) if stances.reports_fault(clause)]
        reports = [name for name, kind in kinds.items() if kind.any_fault]
        if not (faults and reports) or any(map(stances.is_mended, said[faults[-1] :])):
            return None
        return max(reports, key=lambda name: self._likeness.best(said[faults[0]].said, kinds[name].examples))

    def about(self, text: str, declared: Mapping[str, Sequence[str]]) -> list[str]:
        """The tools that are worth calling, in the order given."""
        said = clauses(text)[:_MAX_CLAUSES]
        return [
            name
            for name, examples in declared.items()
            if self._likeness.table([clause.said for clause in said], examples).max(initial=0) >= _ABOUT
        ]

    def same_problem(self, report: str, known: Sequence[str]) -> int | None:
        """The index of the known incident that the customer reports."""
        return incidents.same_problem(report, known, self._likeness)

    def named(self, text: str, products: Sequence[str]) -> list[int]:
        """The indexes of the purchases that the text names. A partial name that fits several gives them all."""
        return purchases.named(text, products)

    def rest(self, text: str, examples: Sequence[str]) -> str:
        """What else the message asks, besides the request that is like these examples."""
        kind, said = kind_of(tuple(examples)), standing(clauses(text))
        context = terms(" ".join(clause.said for clause in said))
        asked = [clause for clause in said if stances.asks_something(clause)][:_MAX_CLAUSES]
        return rejoined([clause for clause in asked if not fit(clause, context, kind, self._likeness)])


def _candidates(said: list[Clause], kind: Kind) -> list[Clause]:
    known = kind.deeds | kind.objects
    return list(islice((clause for clause in reversed(said) if terms(clause.said) & known), _MAX_CLAUSES))
