"""A refund that is made once, however often it is attempted."""

import re
from http import HTTPStatus
from uuid import UUID

import httpx2

from domain.accounts import Purchase
from domain.actions import Order, Receipt
from domain.backends import StripeRefund
from domain.errors import Refused, Unconfirmed
from integrations.attempts import Declined
from integrations.backends.answers import read_as
from integrations.backends.stripe.api import Stripe, fault
from integrations.backends.stripe.customers import has_email
from integrations.backends.stripe.objects import Charge, Customer, Page, Refund

KEY_FIELD = "deskhand_key"
_CHARGE_ID = re.compile(r"\w{1,255}", re.ASCII)


async def refund(source: StripeRefund, key: UUID, order: Order, http: httpx2.AsyncClient, *, repeat: bool) -> Receipt:
    stripe, purchase = Stripe(source, http), order.purchase
    if not (purchase and purchase.id and _CHARGE_ID.fullmatch(purchase.id)):
        raise Declined("The purchase needs the id of its Stripe charge.")
    # The charge is read first. If it already shows an earlier attempt's refund, the list will hold that too.
    charge = await stripe.get(Charge, f"charges/{purchase.id}", {"expand[]": "customer"})
    if repeat and (earlier := await _made_under(key, stripe, charge)):
        return _receipt(earlier)
    if not _paid_by(order.customer, charge):
        raise Declined(f"The Stripe charge {charge.id} is not this customer's.")
    return _receipt(await _create(key, stripe, charge, _smallest_units(purchase, charge)))


async def _made_under(key: UUID, stripe: Stripe, charge: Charge) -> Refund | None:
    """Stripe forgets a key after a day, and would then refund again."""
    refunds = await stripe.listing(Page[Refund], "refunds", charge=charge.id)
    earlier = next((one for one in refunds.data if (one.metadata or {}).get(KEY_FIELD) == str(key)), None)
    if refunds.has_more and not earlier:
        raise Unconfirmed(f"The Stripe charge {charge.id} has too many refunds to look through.")
    return earlier


def _paid_by(address: str, charge: Charge) -> bool:
    if isinstance(charge.customer, Customer):
        return address == charge.customer.id or has_email(charge.customer.email, address)
    return address == charge.customer if charge.customer else has_email(charge.receipt_email, address)


def _smallest_units(purchase: Purchase, charge: Charge) -> int:
    if (purchase.currency or charge.currency).upper() != charge.currency:
        raise Declined(f"The purchase is in {purchase.currency}, and its Stripe charge in {charge.currency}.")
    if not charge.refundable:
        raise Declined(f"The Stripe charge {charge.id} is unpaid, disputed or already refunded.")
    if purchase.amount is None:
        raise Declined("The purchase has no amount to refund.")
    units = purchase.amount.scaleb(charge.decimals)
    if not 0 < purchase.amount <= charge.refundable or units != int(units):
        left = f"{charge.refundable} {charge.currency}"
        raise Declined(f"{purchase.amount} cannot be refunded from the Stripe charge {charge.id}, which has {left}.")
    return int(units)


async def _create(key: UUID, stripe: Stripe, charge: Charge, amount: int) -> Refund:
    form = {
        "charge": charge.id,
        "amount": amount,
        "reason": "requested_by_customer",
        f"metadata[{KEY_FIELD}]": str(key),
    }
    answer = await stripe.request("POST", "refunds", {"idempotency-key": str(key)}, data=form)
    error = fault(answer)
    key_in_use = error.type == "idempotency_error" or error.code == "idempotency_key_in_use"
    if key_in_use or answer.status == HTTPStatus.CONFLICT or httpx2.codes.is_server_error(answer.status):
        raise Unconfirmed(str(answer))
    if error.type and answer.status in (HTTPStatus.BAD_REQUEST, HTTPStatus.PAYMENT_REQUIRED):
        raise Declined(f"Stripe declined the refund: {error.code or error.type}.")
    answer.require_success()
    try:
        return read_as(Refund, answer.service, answer.body)
    except Refused as malformed:
        raise Unconfirmed(str(malformed)) from None


def _receipt(made: Refund) -> Receipt:
    if made.status == "succeeded":
        return Receipt(reference=made.id)
    if made.status in ("failed", "canceled"):
        raise Declined(f"The Stripe refund {made.id} returned no money: {made.failure_reason or made.status}.")
    raise Unconfirmed(f"The Stripe refund {made.id} is `{made.status}`, and may yet go through. Do not make another.")
