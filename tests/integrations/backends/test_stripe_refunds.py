"""Refunds through Stripe."""

from uuid import uuid4

import pytest

from domain.accounts import Purchase
from domain.actions import Order
from domain.backends import StripeRefund
from domain.errors import Refused, Unconfirmed
from integrations.backends.actions import perform
from tests.rig.standin import Response
from tests.rig.stripe import error

ANA = "ana@example.com"
KEY = uuid4()


@pytest.fixture
def charge(stripe):
    return stripe.charge(stripe.customer("Ana@example.com"), 15000)


@pytest.fixture
def refund(stripe, charge, http):
    """Of a third of the charge, so that Stripe itself would allow a second."""

    def run(*, repeat=False, key=KEY, customer=ANA, **fields):
        purchase = Purchase(**{"id": charge["id"], "product": "Course", "amount": "50", **fields})
        order = Order(action="refund", customer=customer, purchase=purchase)
        return perform(StripeRefund(**stripe.table("stripe_refund")), key, order, http, repeat=repeat)

    return run


def posted(request):
    return request.method == "POST"


@pytest.mark.parametrize(("currency", "units"), [("usd", 5000), ("jpy", 50)])
async def test_a_refund_states_its_amount_and_its_key(stripe, charge, refund, currency, units):
    charge["currency"] = currency
    receipt = await refund(currency=currency)
    [made] = stripe.refunds
    assert (made["id"], made["charge"], made["amount"]) == (receipt.reference, charge["id"], units)
    assert (made["reason"], made["metadata"]) == ("requested_by_customer", {"deskhand_key": str(KEY)})
    assert list(stripe.keys) == [str(KEY)]


@pytest.mark.parametrize("amount", ["50", "150"])
@pytest.mark.parametrize("expired", [False, True])
async def test_a_refund_whose_answer_was_lost_is_made_once(stripe, refund, expired, amount):
    stripe.lose = 1
    with pytest.raises(Unconfirmed):
        await refund(amount=amount)
    if expired:
        stripe.keys.clear()
    receipt = await refund(amount=amount, repeat=True)
    assert [made["id"] for made in stripe.refunds] == [receipt.reference]


async def test_an_earlier_refund_is_found_behind_later_ones(stripe, refund):
    stripe.page_size, first = 1, await refund()
    await refund(key=uuid4(), amount="1")
    stripe.keys.clear()
    assert await refund(repeat=True) == first
    for _ in range(2):
        await refund(key=uuid4(), amount="1")
    with pytest.raises(Unconfirmed, match="too many"):
        await refund(repeat=True)
    assert len(stripe.refunds) == 4


async def test_a_repeat_refunds_if_the_first_attempt_never_arrived(stripe, refund):
    stripe.fail(posted, None)
    with pytest.raises(Unconfirmed):
        await refund()
    await refund(repeat=True)
    assert len(stripe.refunds) == 1


async def test_a_repeat_that_cannot_look_makes_no_refund_and_stays_in_doubt(stripe, refund):
    stripe.busy("refunds")
    with pytest.raises(Unconfirmed):
        await refund(repeat=True)
    assert not stripe.refunds


@pytest.mark.parametrize("status", ["pending", "requires_action"])
async def test_an_unsettled_refund_has_a_receipt_only_once_it_succeeds(stripe, refund, status):
    stripe.refund_status = status
    for repeat in False, True:
        with pytest.raises(Unconfirmed, match=status):
            await refund(repeat=repeat)
    [made] = stripe.refunds
    made["status"] = "succeeded"
    assert (await refund(repeat=True)).reference == made["id"]


@pytest.mark.parametrize("status", ["failed", "canceled"])
async def test_a_failed_refund_is_refused_for_good(stripe, refund, status):
    stripe.refund_status = status
    for repeat in False, True:
        with pytest.raises(Refused, match=status) as refusal:
            await refund(repeat=repeat)
        assert refusal.value.permanent
    assert len(stripe.refunds) == 1


@pytest.mark.parametrize(
    ("order", "saved", "cause"),
    [
        ({"customer": "bo@example.com"}, {}, "not this customer's"),
        ({"customer": "bo@example.com"}, {"receipt_email": "bo@example.com"}, "not this customer's"),
        ({}, {"customer": None}, "not this customer's"),
        ({"id": None}, {}, "needs the id"),
        ({"id": "../customers"}, {}, "needs the id"),
        ({"id": "ch_unknown"}, {}, "404"),
        ({"currency": "EUR"}, {}, "in EUR"),
        ({"amount": None}, {}, "no amount"),
        ({"amount": "0"}, {}, "cannot be refunded"),
        ({"amount": "0.005"}, {}, "cannot be refunded"),
        ({}, {"amount_refunded": 14000}, "has 10.00 USD"),
        ({}, {"disputed": True}, "disputed"),
    ],
)
async def test_an_order_that_does_not_fit_its_charge_is_never_sent(stripe, charge, refund, order, saved, cause):
    charge |= saved
    with pytest.raises(Refused, match=cause) as refusal:
        await refund(**order)
    assert refusal.value.permanent
    assert not any(map(posted, stripe.requests))


async def test_a_guests_charge_belongs_to_the_address_of_its_receipt(charge, refund):
    charge |= {"customer": None, "receipt_email": ANA}
    await refund()
    assert charge["amount_refunded"] == 5000


@pytest.mark.parametrize(
    ("response", "outcome"),
    [
        (error(400, code="charge_not_refundable"), Refused),
        (error(403), Refused),
        (error(429), Refused),
        (error(400, type="idempotency_error"), Unconfirmed),
        (error(409, code="idempotency_key_in_use"), Unconfirmed),
        (error(500, type="api_error"), Unconfirmed),
        (error(503, type="api_error"), Unconfirmed),
        (Response("<html>"), Unconfirmed),
    ],
)
async def test_stripes_error_says_whether_money_may_have_moved(stripe, refund, response, outcome):
    stripe.fail(posted, response)
    with pytest.raises(outcome):
        await refund()
