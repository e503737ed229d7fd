"""What a clause does, whatever it is about. The encoder sees a topic, and hardly sees any of this."""

import re

from engines.local.intents.clauses import Clause
from engines.local.intents.patterns import patterns
from engines.local.intents.terms import DEEDS, THINGS, families, terms, word_list

_GRAMMAR = patterns(__package__, "grammar")
_FAULTS = patterns(__package__, "faults")
# "Refund." and "Trial extension" ask for something without saying so.
_BARE_WORDS = 4
_BARE = word_list("bare")


def requested(clause: Clause) -> str | None:
    """The words that say what is wanted now, if the clause is a request."""
    if clause.supposed or clause.has("not_now"):
        return None
    said = _GRAMMAR["reason"].sub("", clause.said)
    if frame := _GRAMMAR["request_before"].search(said):
        if _GRAMMAR["doubt"].search(said[: frame.start()]):
            return None
        wish = said[frame.end() :]
    elif clause.has("question"):
        return None
    elif frame := _GRAMMAR["request_after"].search(said):
        wish = said[: frame.start()]
    elif _GRAMMAR["imperative"].search(said) or _is_bare(said):
        wish = said
    else:
        return None
    wish = _GRAMMAR["lead_in"].sub("", wish.strip())
    return None if _GRAMMAR["no_wish"].search(wish) else _GRAMMAR["disowned_tail"].sub("", wish)


def _is_bare(said: str) -> bool:
    if len(said.split()) > _BARE_WORDS or _GRAMMAR["tells"].search(said):
        return False
    found = families(said)
    covered = {word for name in found.keys() & (DEEDS | THINGS) for word in found[name][0].split()}
    return bool(DEEDS & found.keys()) and set(re.findall(r"[a-z]+", said)) <= covered | _BARE


def states(clause: Clause) -> bool:
    return not (clause.supposed or clause.has("supposes") or clause.has("question"))


def reports_fault(clause: Clause) -> bool:
    """Whether it says that the product misbehaves. "I can't sign in" says only that the writer is stuck."""
    if clause.supposed or _FAULTS["not_a_report"].search(clause.said):
        return False
    return bool(_FAULTS["fault"].search(in_earnest(clause)))


def in_earnest(clause: Clause) -> str:
    """Without a fault's words in another sense, as in "crash course" or "I broke my arm"."""
    return _FAULTS["harmless"].sub(" ", clause.said)


def has_trouble(clause: Clause) -> bool:
    return reports_fault(clause) or bool(_FAULTS["stuck"].search(clause.said) and not clause.has("how_to"))


def is_mended(clause: Clause) -> bool:
    return bool(_FAULTS["mended"].search(clause.said)) and not clause.has("question")


def is_software_fault(clause: Clause) -> bool:
    return reports_fault(clause) and bool(_FAULTS["software"].search(clause.said))


def asks_something(clause: Clause) -> bool:
    """A question or a request with a subject of its own, which "Can you help?" lacks."""
    asks = clause.has("question") or clause.has("request_before") or clause.has("imperative") or clause.has("enquiry")
    return asks and bool(terms(clause.said)) and not clause.has("courtesy")
