"""Repeating the customer's details back to them, as against claiming that they hold for the product."""

from domain.validation.clauses import Clause
from domain.validation.sentences import any_of
from domain.wording import wording

_FACTS = wording("domain", "validation_facts")
_LEADS = any_of([f"(?:{pattern})$" for pattern in _FACTS["echoes"]])
_ENDINGS = any_of(_FACTS["echo_endings"])
_GRANTS = any_of(_FACTS["grants"])
_ASSURANCES = any_of(_FACTS["assurances"])


def is_echo(clause: Clause, first: int, stop: int) -> bool:
    """Whether these tokens, which the question also has, are denied, supposed or about the customer."""
    keys = clause.text.keys
    return bool(
        clause.negated
        or clause.supposed
        or _LEADS.search(" ".join(keys[:first]))
        or _ENDINGS.search(" ".join(keys[stop : stop + 4]))
    )


def grants(clause: Clause) -> bool:
    return vouches(clause) or bool(_GRANTS.search(clause.text.plain))


def vouches(clause: Clause) -> bool:
    """Whether this says that something is on offer, as "yes", "we also accept" and "works with" do."""
    return not clause.negated and bool(_ASSURANCES.search(clause.text.plain))
