"""An account from a Stripe customer, in two round trips."""

import asyncio
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

import httpx2

from domain.accounts import Account, Purchase
from domain.backends import StripeAccounts
from domain.errors import Refused
from integrations.backends.stripe.api import PAGE_SIZE, Stripe
from integrations.backends.stripe.objects import Charge, Customer, Page, Subscription, day

_IN_FORCE = ("active", "trialing")


async def find_customer(source: StripeAccounts, sender: str, http: httpx2.AsyncClient) -> Account | None:
    stripe = Stripe(source, http)
    if "@" not in sender or not (customer := await _customer(stripe, sender, source.search)):
        return None
    with _first_failure():
        async with asyncio.TaskGroup() as group:
            charges = group.create_task(stripe.listing(Page[Charge], "charges", customer=customer.id))
            listed = await stripe.listing(Page[Subscription], "subscriptions", customer=customer.id, status="all")
    subscriptions = listed.data
    return Account(
        addresses=(sender, customer.id),
        name=customer.name,
        plan=_plan(subscriptions, source.plans),
        purchases=tuple(_purchase(charge) for charge in reversed(charges.result().data) if charge.paid),
        details=_details(subscriptions),
    )


async def _customer(stripe: Stripe, email: str, search: bool) -> Customer | None:
    """The list's filter heeds case, and the search lags behind by a minute. Each covers for the other."""
    questions = {"customers": {"email": email}}
    if search:
        quoted = email.replace("\\", "\\\\").replace('"', '\\"')
        questions["customers/search"] = {"query": f'email:"{quoted}"'}
    with _first_failure():
        async with asyncio.TaskGroup() as group:
            asked = [
                group.create_task(stripe.get(Page[Customer], path, {**query, "limit": PAGE_SIZE}))
                for path, query in questions.items()
            ]
    pages = [task.result() for task in asked]
    # A search also finds addresses that merely contain this one.
    found = {one.id: one for page in pages for one in page.data if has_email(one.email, email)}
    if len(found) > 1 or any(page.has_more for page in pages):
        raise Refused("Several Stripe customers have the sender's address, so it identifies none.", permanent=True)
    return next(iter(found.values()), None)


def has_email(saved: str | None, address: str) -> bool:
    return saved is not None and saved.strip().lower() == address


@contextmanager
def _first_failure() -> Iterator[None]:
    try:
        yield
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None


def _plan(subscriptions: Sequence[Subscription], names: Mapping[str, str]) -> str | None:
    """As in an accounts file, a customer with two plans gets neither."""
    prices = [item.price for one in subscriptions if one.status in _IN_FORCE for item in one.items.data]
    named = {names.get(price.id) or names.get(price.lookup_key or "") or names.get(price.product) for price in prices}
    plans = named - {None}
    return plans.pop() if len(plans) == 1 else None


def _details(subscriptions: Sequence[Subscription]) -> dict[str, str]:
    details = {}
    if subscriptions:
        current = next((one for one in subscriptions if one.status in _IN_FORCE), subscriptions[0])
        details["subscription_status"] = current.status
    if trials := [one.trial_end for one in subscriptions if one.trial_end]:
        details["trial_ends_on"] = day(max(trials)).isoformat()
    return details


def _purchase(charge: Charge) -> Purchase:
    return Purchase(
        id=charge.id,
        product=charge.description or "",
        purchased_on=day(charge.created),
        amount=charge.refundable,
        currency=charge.currency,
    )
