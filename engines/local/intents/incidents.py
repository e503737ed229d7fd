"""Whether a customer's report is of a problem that is known already."""

from collections.abc import Sequence

from engines.local.intents import stances
from engines.local.intents.clauses import clauses
from engines.local.intents.likeness import Likeness
from engines.local.intents.patterns import patterns, plain
from engines.local.intents.terms import terms

_FAULTS = patterns(__package__, "faults")
_MAX_KNOWN = 100
_MAX_CLAUSES = 8
_MAX_CHARACTERS = 400
_ALIKE = 0.5


def same_problem(report: str, known: Sequence[str], likeness: Likeness) -> int | None:
    said = [clause.said for clause in clauses(report) if stances.has_trouble(clause)][:_MAX_CLAUSES]
    titles = [plain(text[:_MAX_CHARACTERS]) for text in known[:_MAX_KNOWN]]
    if not (said and titles):
        return None
    scores = likeness.table(said, titles).max(axis=0)
    best = int(scores.argmax())
    return best if scores[best] >= _ALIKE and terms(" ".join(said)) & terms(titles[best]) else None
