"""A verified sender's account, from a system that the tenant runs."""

from collections.abc import Mapping, Sequence
from typing import Any

import httpx2
from pydantic import ConfigDict, Field

from domain.accounts import Account, canonical_address
from domain.backends import SignedEndpoint, SqlQuery, StripeAccounts
from domain.errors import BadInput, Refused
from domain.values import Value
from integrations.backends import endpoint, sql
from integrations.backends.stripe.customers import find_customer
from integrations.files.accounts import read_customer

MAX_ROWS = 500


class _Purchase(Value):
    purchase_id: Any = Field(None, alias="id")
    product: Any = None
    purchased_on: Any = None
    amount: Any = None
    currency: Any = None


class _Customer(Value):
    """Its other keys are the columns of an accounts file."""

    model_config = ConfigDict(extra="allow")

    purchases: list[_Purchase] | None = Field(None, max_length=MAX_ROWS)

    def rows(self) -> list[dict[str, object]]:
        own = self.model_extra or {}
        return [{**own, **dict(purchase)} for purchase in self.purchases or ()] or [own]


class _Found(Value):
    account: _Customer | None


async def look_up(
    source: SignedEndpoint | SqlQuery | StripeAccounts, sender: str, http: httpx2.AsyncClient
) -> Account | None:
    """None if there is no such customer. Anything doubtful is `Refused`, so that access narrows."""
    sender = canonical_address(sender)
    match source:
        case StripeAccounts():
            return await find_customer(source, sender, http)
        case SqlQuery():
            service = "The accounts query"
            rows = await sql.select(source, service, sender, MAX_ROWS + 1)
        case SignedEndpoint():
            service = "The accounts endpoint"
            found = await endpoint.ask(source, service, {"type": "account.look_up", "sender": sender}, _Found, http)
            rows = found.account.rows() if found.account else []
    return _account(service, rows, sender) if rows else None


def _account(service: str, rows: Sequence[Mapping[str, object]], sender: str) -> Account:
    if len(rows) > MAX_ROWS:
        raise Refused(f"{service} gave more than {MAX_ROWS} rows for one sender.", permanent=True)
    try:
        account = read_customer(rows)
    except BadInput as error:
        raise Refused(f"{service} gave a doubtful answer. {error}", permanent=True) from None
    if sender not in account.addresses:
        raise Refused(f"{service} gave an account whose `id`, `email` or `phone` is not the sender.", permanent=True)
    return account
