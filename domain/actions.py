"""What a tenant lets the agent do for a customer, and whether this customer may have it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from decimal import Decimal, InvalidOperation
from enum import StrEnum
from typing import Annotated, Literal, Self
from uuid import UUID

from pydantic import Field, model_validator

from domain.accounts import Account, Purchase
from domain.backends import Performer, StripeRefund
from domain.tables import Name, Phrase, Table
from domain.values import Value

Facts = Mapping[str, str]
_SLOT = re.compile(r"\{(\w+)\}")


class Unknowable(Exception):
    """A fact is missing or unreadable, so a person must decide. The text is for staff."""


class Condition(Table):
    """One test of one fact."""

    fact: Phrase
    one_of: tuple[Phrase, ...] | None = None
    at_least: Decimal | None = None
    at_most: Decimal | None = None
    within_days: Annotated[int, Field(ge=0)] | None = None
    otherwise: Phrase | None = None
    """What a customer who fails it is told. Without this, a person gets the request."""

    @model_validator(mode="after")
    def _tests_something(self) -> Self:
        if (self.one_of, self.at_least, self.at_most, self.within_days) == (None,) * 4:
            raise ValueError("Give one of `one_of`, `at_least`, `at_most` and `within_days`")
        return self

    def holds(self, facts: Facts, today: date) -> bool:
        value = _fact(facts, self.fact)
        try:
            return (
                (self.one_of is None or value.casefold() in map(str.casefold, self.one_of))
                and (self.at_least is None or Decimal(value) >= self.at_least)
                and (self.at_most is None or Decimal(value) <= self.at_most)
                and (self.within_days is None or abs(today - date.fromisoformat(value[:10])).days <= self.within_days)
            )
        except (ValueError, InvalidOperation):
            raise Unknowable(
                f"The account's `{self.fact}` is `{value[:50]}`, which its condition cannot read."
            ) from None


class Action(Table):
    name: Name
    examples: tuple[Phrase, ...] = Field(min_length=1)
    on: Literal["account", "purchase"] = "account"
    needs_recipient: bool = False
    conditions: tuple[Condition, ...] = ()
    if_refused: Literal["reply", "escalate"] = "reply"
    per_customer: int = Field(1, ge=1)
    """For each purchase, if it acts on one."""
    per_day: int = Field(20, ge=1)
    max_amount: Annotated[Decimal, Field(gt=0)] | None = None
    approval: bool = True
    run: Performer | None = None
    """Without one, a request that meets the conditions goes to staff to carry out."""
    yes: Phrase | None = None
    done: Phrase | None = None

    @model_validator(mode="after")
    def _can_be_reported(self) -> Self:
        if self.run and not self.done:
            raise ValueError("An action with `run` needs `done`, which tells the customer what was done")
        if isinstance(self.run, StripeRefund) and self.on != "purchase":
            raise ValueError('A Stripe refund needs `on = "purchase"`')
        return self


class Order(Value):
    """All that a performer is told. Code fills it from the verified sender's account."""

    action: str
    customer: str
    purchase: Purchase | None = None
    recipient: str | None = None


class Receipt(Value):
    """A performer's word that it has acted."""

    reference: str | None = None


class Status(StrEnum):
    PROPOSED = "proposed"
    APPROVED = "approved"
    CLAIMED = "claimed"
    """An attempt has begun and is not known to have failed."""
    DONE = "done"
    PASSED_ON = "passed_on"


class Deed(Value):
    """One request for an action, from its proposal to its receipt."""

    id: UUID
    turn: UUID
    order: Order
    status: Status
    words: str
    """What the customer is told once it is done."""
    reference: str | None = None
    owed: bool = False


@dataclass(frozen=True)
class Unmet:
    condition: Condition
    words: str | None


def facts_of(account: Account, purchase: Purchase | None, recipient: str | None) -> Facts:
    known = {
        **account.details,
        "name": account.name,
        "plan": account.plan,
        "vip": str(account.vip).lower(),
        "recipient": recipient,
        **(dict(purchase) if purchase else {}),
    }
    return {name: str(value) for name, value in known.items() if value not in (None, "")}


def first_unmet(action: Action, facts: Facts, today: date) -> Unmet | None:
    for condition in action.conditions:
        if not condition.holds(facts, today):
            return Unmet(condition, condition.otherwise and fill(condition.otherwise, facts))
    return None


def fill(template: str, facts: Facts) -> str:
    """One pass, so that a fact which holds braces stays text."""
    return _SLOT.sub(lambda slot: _spoken(_fact(facts, slot[1])), template)


def _fact(facts: Facts, name: str) -> str:
    if name not in facts:
        raise Unknowable(f"The account has no `{name}`.")
    return facts[name]


def _spoken(value: str) -> str:
    if not re.fullmatch(r"\d{4}-\d\d-\d\d(T.*)?", value):
        return " ".join(value.split())
    try:
        day = date.fromisoformat(value[:10])
    except ValueError:
        return value
    return f"{day.day} {day:%B %Y}"
