"""Whether a customer's report is of a problem that is known already. A wrong match loses the report."""

from collections.abc import Sequence

from domain.text import storable
from engines.local.intents import stances
from engines.local.intents.clauses import clauses, standing
from engines.local.intents.likeness import Likeness
from engines.local.intents.patterns import plain
from engines.local.intents.terms import PLACES, STATES, THINGS, stems, terms, word_list
from engines.local.sentences import sentences

_UNSPECIFIC = frozenset(stems(" ".join(word_list("incident"))))
_OPERATIONS = word_list("operations")
_MAX_KNOWN = 100
_MAX_MATCHES = 20
_MAX_CLAUSES = 4
_MAX_CHARACTERS = 400
# The likeness of meaning that is enough when the report names all of the incident's subject, half of it, and
# half of it with other words for the rest.
_ALL_NAMED = 0.35
_HALF_NAMED = 0.5
_OTHERWISE_NAMED = 0.7
# A clause that also names something else may be about that.
_MORE_NAMED = 0.1


def same_problem(report: str, known: Sequence[str], likeness: Likeness) -> int | None:
    said = standing(clauses(report))
    troubles = [clause.said for clause in said if stances.has_trouble(clause)][:_MAX_CLAUSES]
    # What a customer says works is no evidence of where the fault is.
    context = terms(" . ".join(clause.said for clause in said if not clause.has("works")))
    whole = " ".join(clause.said for clause in said)
    matches: list[tuple[int, str, str, float]] = []
    for index, text in enumerate(known[:_MAX_KNOWN]):
        title = next(iter(sentences(storable(text[:_MAX_CHARACTERS]))), "")
        if not _proper_names(title) <= context or len(matches) >= _MAX_MATCHES:
            continue
        for trouble in troubles:
            if enough := _enough(terms(trouble), context, terms(plain(title))):
                matches.append((index, plain(title), trouble, enough))
    if not matches:
        return None
    scores = likeness.table([whole, *troubles], [title for _, title, _, _ in matches])
    close = [
        (score, index)
        for column, (index, _, trouble, enough) in zip(scores.T, matches, strict=True)
        if (score := max(column[0], column[1 + troubles.index(trouble)])) >= enough
    ]
    return max(close)[1] if close else None


def _proper_names(title: str) -> set[str]:
    """An incident with Outlook is not one with Gmail. A title with every word in capitals shows no names."""
    words = [word for word in title.rpartition(":")[2].split()[1:] if len(word) > 3]
    names = [word for word in words if word.istitle()]
    return terms(plain(" ".join(names))) - PLACES - _UNSPECIFIC if 2 * len(names) <= len(words) else set()


def _enough(trouble: set[str], context: set[str], incident: set[str]) -> float | None:
    """How alike the two must be in meaning, or None if their words tell them apart."""
    subject = incident - STATES - PLACES - _UNSPECIFIC
    if incident & PLACES and not incident & PLACES & context:
        return None
    if not _same_symptom(trouble & STATES, incident & STATES):
        return None
    other_things = trouble & THINGS - incident
    if other_things & _OPERATIONS:
        return None
    if other_things and subject & THINGS - context:
        return None
    named = subject & context
    if 2 * len(named) < len(subject) and not (subject & THINGS and subject & THINGS <= named):
        return None
    # "The wrong name" has something else where "the wrong tax" has its subject.
    if trouble - incident - STATES - PLACES - _UNSPECIFIC and 3 * len(named) < 2 * len(subject):
        return _OTHERWISE_NAMED
    if not named and not incident & PLACES:
        return None
    return (_ALL_NAMED if named == subject else _HALF_NAMED) + _MORE_NAMED * len(other_things)


def _same_symptom(told: set[str], known: set[str]) -> bool:
    """A plain "fails" fits a crash or a wait, and never a wrong result."""
    if "DAMAGED" in told and known & {"MISSING", "SLOW"} and not told & known:
        return False
    told, known = told - {"DAMAGED"}, known - {"DAMAGED"}
    return bool(told & known) or not ((told and known) or "WRONG" in told | known)
