"""What a tenant knows about a customer."""

import re
from datetime import date
from decimal import Decimal
from email.utils import parseaddr

from domain.values import Value

# Fewer digits are more likely a customer id, in which punctuation may matter. No country is ever guessed.
_PHONE = re.compile(r"\+(?:[\s().-]*\d){7,15}|(?:[\s().-]*\d){10,15}")


class Purchase(Value):
    product: str
    purchased_on: date | None = None
    amount: Decimal | None = None
    currency: str | None = None
    id: str | None = None
    """The tenant's own, or the charge's in Stripe."""


class Account(Value):
    addresses: tuple[str, ...]
    """Every `canonical_address` that names this customer, and no other."""
    name: str | None = None
    plan: str | None = None
    roles: tuple[str, ...] = ()
    vip: bool = False
    purchases: tuple[Purchase, ...] = ()
    details: dict[str, str] = {}  # noqa: RUF012 (pydantic copies defaults)
    """The tenant's other columns."""


def canonical_address(sender: str) -> str:
    """One spelling for an e-mail address, a phone number or the tenant's own id for a customer."""
    sender = sender.strip()
    if "@" in sender:
        return (parseaddr(sender)[1] or sender).lower()
    if _PHONE.fullmatch(sender):
        return re.sub(r"[^\d+]", "", sender)
    return sender
