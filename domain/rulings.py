"""Whether a customer gets the action that they asked for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from domain.accounts import Account, Purchase, canonical_address
from domain.actions import Action, Order, Unknowable, facts_of, fill, first_unmet
from domain.backends import StripeRefund
from domain.outcomes import Reason
from domain.wording import wording
from domain.work import Ruling

_ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}")
_WORDS = wording("domain", "replies")


@dataclass(frozen=True)
class Request:
    sender: str
    account: Account
    text: str
    named: Sequence[Purchase]
    """The account's purchases that the text names."""
    asked_before: bool
    today: date


@dataclass(frozen=True)
class Granted:
    order: Order
    words: str


def rule(action: Action, request: Request) -> Granted | Ruling:
    """By the conditions and the amount. How often it has been done is for the caller to count, under a lock."""
    try:
        return _rule(action, request)
    except Unknowable as doubt:
        return undecided(str(doubt))


def undecided(why: str) -> Ruling:
    return Ruling(reason=Reason.ACTION_UNDECIDED, detail=why)


def _rule(action: Action, request: Request) -> Granted | Ruling:
    account, purchase = request.account, None
    if action.on == "purchase":
        # A charge that is refunded or disputed has nothing left to refund.
        meant = [
            one for one in request.named or account.purchases if one.amount or not isinstance(action.run, StripeRefund)
        ]
        products = list(dict.fromkeys(one.product for one in meant))
        if len(meant) > 1 and len(products) == len(meant) and all(products) and not request.asked_before:
            return _asking(_WORDS["needs_purchase"].format(products=" or ".join(products)))
        if len(meant) != 1:
            raise Unknowable(
                "It is not clear which purchase is meant."
                if meant
                else "The account has no purchase that this can be done to."
            )
        (purchase,) = meant
    others = {canonical_address(found) for found in _ADDRESS.findall(request.text)} - {
        *account.addresses,
        request.sender,
    }
    recipient = others.pop() if action.needs_recipient and len(others) == 1 else None
    facts = facts_of(account, purchase, recipient)
    if unmet := first_unmet(action, facts, request.today):
        detail = f"A condition fails, because `{unmet.condition.fact}` is {facts[unmet.condition.fact]}."
        return Ruling(reason=Reason.ACTION_REFUSED, words=unmet.words, detail=detail)
    if action.needs_recipient and not recipient:
        if request.asked_before:
            raise Unknowable("The customer gave no single address to send it to.")
        return _asking(_WORDS["needs_recipient"])
    if action.max_amount is not None:
        if not purchase or purchase.amount is None:
            raise Unknowable("The amount is not known, so `max_amount` cannot be checked.")
        if purchase.amount > action.max_amount:
            raise Unknowable(f"The amount, {purchase.amount}, is over the limit of {action.max_amount}.")
    words = " ".join(fill(line, facts) for line in (action.yes, action.run and action.done) if line)
    order = Order(action=action.name, customer=request.sender, purchase=purchase, recipient=recipient)
    return Granted(order, words or _WORDS["qualifies"])


def _asking(words: str) -> Ruling:
    return Ruling(reason=Reason.ASKED_FOR_DETAILS, words=words)
