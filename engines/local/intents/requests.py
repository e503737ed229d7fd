"""Whether a clause asks for what a tenant's examples ask for."""

import re
from dataclasses import dataclass
from functools import lru_cache

from engines.local.intents import stances
from engines.local.intents.clauses import Clause, clauses
from engines.local.intents.likeness import Likeness
from engines.local.intents.patterns import patterns, plain
from engines.local.intents.terms import DEEDS, STATES, THINGS, families, stems, terms, word_list

_GRAMMAR = patterns(__package__, "grammar")
# Deeds that mean the same whatever they are done to. Any other needs its object too.
_WHOLE = word_list("whole_deeds")
_BROAD = word_list("broad_deeds")
_IMPLIED = word_list("implied_deeds")
# How alike in meaning a clause and an example must be, when words give no other evidence, and when they give some.
_ALONE = 0.74
_SUPPORTED = 0.55
_NAMED = 0.45
_LOOSELY = 0.35
_STATEMENT = 0.66
_SAME_STATE = 0.3
_SAME_WORDS = 0.93
# A deed that comes later than this is not what the wish is for.
_WORDS_BEFORE_DEED = 5
_WORDS_DISOWNED = 3


@dataclass(frozen=True)
class Kind:
    """What one action's or report's examples have in common."""

    examples: tuple[str, ...]
    wishes: tuple[str, ...]
    statements: tuple[Clause, ...]
    deeds: frozenset[str]
    objects: frozenset[str]
    core: frozenset[str]
    """The objects that every example has."""
    any_fault: bool


@lru_cache(1024)
def kind_of(examples: tuple[str, ...]) -> Kind:
    wishes, statements, faults = [], [], 0
    for example in examples:
        said = clauses(example)
        asked = [wish for clause in said if (wish := stances.requested(clause) or _how_to(clause))]
        wishes += asked or [clause.said for clause in said if clause.has("asks_favour")]
        statements += [] if asked else [clause for clause in said if stances.states(clause)]
        faults += any(map(stances.is_software_fault, said))
    deeds = {deed for wish in wishes for deed in _deeds(wish) or _verb(wish)}
    objects = {term for example in examples for clause in clauses(example) for term in terms(clause.said)}
    core = frozenset(term for term in objects - DEEDS if all(term in terms(plain(text)) for text in examples))
    any_fault = 2 * faults >= len(examples) > 0 and not deeds & _WHOLE
    return Kind(
        examples,
        tuple(wishes),
        tuple(statements),
        frozenset(deeds),
        frozenset(objects - deeds - DEEDS),
        core,
        any_fault,
    )


def _how_to(clause: Clause) -> str | None:
    frame = _GRAMMAR["how_to"].search(clause.said)
    return frame and clause.said[frame.end() :]


def _deeds(wish: str) -> dict[str, re.Match[str]]:
    """Those that the wish is for. In "cancel my refund", that is only the first."""
    found = {name: match for name, match in families(wish).items() if name in DEEDS}
    first = min((match.end() for name, match in found.items() if name not in _IMPLIED), default=len(wish))
    return {
        name: match
        for name, match in found.items()
        if not _GRAMMAR["mention_before"].search(wish[: match.start()])
        and not _GRAMMAR["mention_after"].match(wish[match.end() :])
        and len(stems(wish[: match.start()])) <= _WORDS_BEFORE_DEED
        and (match.start() < first or _GRAMMAR["and_also"].search(wish[: match.start()]))
    }


def _verb(wish: str) -> set[str]:
    """Stands in for the deed where a tenant's is none of the known ones."""
    return terms(next((word for word in wish.rpartition(" be ")[2].split() if stems(word)), ""))


def fit(clause: Clause, context: set[str], kind: Kind, likeness: Likeness) -> float:
    """How like the examples a clause is, or zero unless it asks for them. `context` has the message's terms."""
    if (wish := stances.requested(clause)) and _wishes_for(wish, context, kind, likeness):
        return 1 + likeness.best(clause.said, kind.examples)
    if not terms(clause.said) & (kind.objects | kind.deeds):
        return 0
    negated = clause.has("negation")
    if clause.supposed or clause.has("supposes"):
        return 0
    if score := _same_state(clause, kind, likeness):
        return score
    if stances.states(clause) and not wish:
        alike = [example.said for example in kind.statements if example.has("negation") == negated]
        if alike and (score := likeness.best(clause.said, alike)) >= _STATEMENT:
            return score
    # A tenant may declare that even "How do I cancel?" is a request.
    if clause.has("how_to") and (alike := [text for text in kind.examples if any(map(_how_to, clauses(text)))]):
        return score if (score := likeness.best(clause.text, alike)) >= _SAME_WORDS else 0
    return 0


def _same_state(clause: Clause, kind: Kind, likeness: Likeness) -> float:
    """Whether it tells of the same event as an example: "hasn't turned up" is "never arrived"."""
    words = terms(stances.in_earnest(clause))
    if not words & kind.objects & STATES or clause.has("how_to") or clause.has("denies"):
        return 0
    if "IDEA" in words & kind.objects:
        return _SAME_STATE
    if words & THINGS and not words & THINGS & kind.objects:
        return 0
    score = likeness.best(clause.said, kind.examples)
    return score if score >= _SAME_STATE and kind.statements and not kind.any_fault else 0


def _wishes_for(wish: str, context: set[str], kind: Kind, likeness: Likeness) -> bool:
    deeds, words = _deeds(wish), terms(wish)
    shared = [match for name, match in deeds.items() if name in kind.deeds]
    if deeds.keys() & kind.deeds & _WHOLE:
        return True
    if deeds.keys() & kind.deeds <= _BROAD and shared and not kind.core & THINGS <= context:
        return False
    if shared:
        return _same_object(wish, shared[0], context, kind, likeness)
    if words & DEEDS - _IMPLIED or not kind.wishes:
        return False
    if (words - DEEDS) & kind.deeds:
        return likeness.best(wish, kind.wishes) >= _SUPPORTED
    # "I need my statement" asks to be sent it.
    if kind.deeds & _IMPLIED and kind.core and kind.core <= terms(_GRAMMAR["object_end"].sub("", wish)):
        return likeness.best(wish, kind.wishes) >= _NAMED
    return bool(words & kind.objects) and not kind.deeds & _WHOLE and likeness.best(wish, kind.wishes) >= _ALONE


def _same_object(wish: str, deed: re.Match[str], context: set[str], kind: Kind, likeness: Likeness) -> bool:
    before, after = wish[: deed.start()], wish[deed.end() :]
    direct = terms(f"{before} {deed[0]} {_GRAMMAR['object_end'].sub('', after)}") - DEEDS
    # "Can I extend it?" is about whatever its sentence names, and failing that its message.
    for words in (direct, terms(wish), context):
        if words & kind.objects:
            return True
        if words & THINGS:
            return False
        if direct and likeness.best(wish, kind.wishes) < _LOOSELY:
            return False
    if direct:
        return likeness.best(wish, kind.wishes) >= _STATEMENT
    return not terms(_GRAMMAR["circumstance"].sub("", wish)) - DEEDS or likeness.best(wish, kind.wishes) >= _NAMED


def disowns(clause: Clause, kind: Kind) -> bool:
    """Whether it takes back a request of this kind, as "don't refund me after all" does."""
    refusal = _GRAMMAR["disowns"].search(clause.said)
    after = " ".join(clause.said[refusal.end() :].split()[:_WORDS_DISOWNED]) if refusal else ""
    return bool(kind.deeds & families(after).keys())
