"""Whether a tool has anything to say about a message. A needless call costs little, so this is loose."""

from collections.abc import Mapping, Sequence

from engines.local.intents import stances
from engines.local.intents.clauses import Clause, clauses
from engines.local.intents.likeness import Likeness
from engines.local.intents.terms import THINGS, terms

_MAX_CLAUSES = 6
# The likeness of meaning that is enough: alone, beside a shared subject, and for a question that documents answer.
_ALIKE = 0.45
_SAME_SUBJECT = 0.35
_HOW_TO = 0.7


def worth_calling(text: str, declared: Mapping[str, Sequence[str]], likeness: Likeness) -> list[str]:
    said = [clause for clause in clauses(text) if terms(clause.said) or stances.has_trouble(clause)]
    said.sort(key=lambda clause: not (stances.has_trouble(clause) or stances.asks_something(clause)))
    del said[_MAX_CLAUSES:]
    examples = [(name, clause) for name, texts in declared.items() for text in texts for clause in clauses(text)]
    scores = likeness.table([clause.said for clause in said], [example.said for _, example in examples])
    found = {
        name
        for clause, row in zip(said, scores, strict=True)
        for (name, example), score in zip(examples, row, strict=True)
        if _fits(clause, example, score)
    }
    return [name for name in declared if name in found]


def _fits(clause: Clause, example: Clause, score: float) -> bool:
    if stances.is_software_fault(example) and stances.reports_fault(clause):
        return True
    if score < _SAME_SUBJECT:
        return False
    if stances.has_trouble(example) and not stances.has_trouble(clause) and clause.has("question"):
        return score >= _HOW_TO and not clause.has("how_to")
    if clause.has("how_to") and not example.has("how_to"):
        return score >= _HOW_TO and not stances.is_software_fault(example)
    return score >= _ALIKE or bool(terms(clause.said) & terms(example.said) & THINGS)
