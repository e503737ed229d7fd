"""Accounts from Stripe's customers, subscriptions and charges."""

from datetime import date

import pytest

from domain.accounts import Account, Purchase
from domain.backends import StripeAccounts
from domain.errors import Refused
from integrations.backends.accounts import look_up
from tests.rig.standin import Response

ANA = "ana@example.com"
MARCH_1 = 1_772_366_400
PLANS = {"price_team": "Team", "prod_solo": "solo", "yearly": "pro"}


@pytest.fixture
def find(stripe, http):
    return lambda sender=ANA, **settings: look_up(StripeAccounts(**stripe.table(plans=PLANS, **settings)), sender, http)


async def test_a_customer_has_their_own_plan_trial_and_charges(stripe, find):
    ana, bo = stripe.customer(ANA, name="Ana Ruiz"), stripe.customer("bo@example.com")
    stripe.subscribe(ana, "price_team", status="trialing", trial_end=MARCH_1)
    stripe.subscribe(bo, "price_1", product="prod_solo")
    charge = stripe.charge(ana, 14900, amount_refunded=4900, created=MARCH_1)
    stripe.charge(bo, 100)
    left = {"amount": "100.00", "currency": "USD"}
    assert await find() == Account(
        addresses=(ANA, ana["id"]),
        name="Ana Ruiz",
        plan="team",
        purchases=(Purchase(id=charge["id"], product="Team Library", purchased_on=date(2026, 3, 1), **left),),
        details={"subscription_status": "trialing", "trial_ends_on": "2026-03-01"},
    )


async def test_an_address_saved_with_capitals_is_found_by_the_search(stripe, find):
    ana = stripe.customer("Ana@Example.com")
    stripe.customer("diana@example.com")
    assert (await find()).addresses == (ANA, ana["id"])
    assert await find(search=False) is None


async def test_a_new_customer_is_found_before_the_search_knows_them(stripe, find):
    stripe.unindexed.add(stripe.customer(ANA)["id"])
    assert await find()


@pytest.mark.parametrize("sender", ["na@example.com", '"a\\" OR email:\\"ana"@example.com', "+19165550142"])
async def test_nobody_else_gets_the_account(stripe, find, sender):
    stripe.customer(ANA)
    assert await find(sender) is None


async def test_an_address_of_two_customers_identifies_neither(stripe, find):
    stripe.customer(ANA)
    stripe.customer("ANA@example.com")
    with pytest.raises(Refused, match="Several"):
        await find()


@pytest.mark.parametrize(
    ("subscriptions", "plan"),
    [
        ([{"price": "price_1", "product": "prod_solo"}], "solo"),
        ([{"price": "price_1", "product": "prod_solo", "lookup_key": "yearly"}], "pro"),
        ([{"price": "price_team"}, {"price": "price_add_on"}], "team"),
        ([{"price": "price_team"}, {"price": "price_1", "product": "prod_solo"}], None),
        ([{"price": "price_team", "status": "canceled"}, {"price": "price_1", "product": "prod_solo"}], "solo"),
        ([{"price": "price_team", "status": "past_due"}], None),
    ],
)
async def test_the_plan_is_the_one_in_force(stripe, find, subscriptions, plan):
    ana = stripe.customer(ANA)
    for subscription in subscriptions:
        stripe.subscribe(ana, **subscription)
    assert (await find()).plan == plan


async def test_a_trial_that_has_ended_keeps_its_date(stripe, find):
    stripe.subscribe(stripe.customer(ANA), "price_team", status="canceled", trial_end=MARCH_1)
    assert (await find()).details == {"subscription_status": "canceled", "trial_ends_on": "2026-03-01"}


@pytest.mark.parametrize(
    ("fields", "amounts"),
    [
        ({"currency": "jpy"}, ["1500"]),
        ({"currency": "kwd"}, ["1.500"]),
        ({"amount_captured": 1000}, ["10.00"]),
        ({"amount_refunded": 1500}, ["0.00"]),
        ({"disputed": True}, ["0.00"]),
        ({"status": "failed"}, []),
        ({"amount_captured": 0}, []),
    ],
)
async def test_a_purchases_amount_is_what_can_be_refunded(stripe, find, fields, amounts):
    stripe.charge(stripe.customer(ANA), 1500, **fields)
    assert [str(purchase.amount) for purchase in (await find()).purchases] == amounts


async def test_the_latest_three_pages_of_charges_are_read(stripe, find):
    stripe.page_size, ana = 2, stripe.customer(ANA)
    charges = [stripe.charge(ana, 100)["id"] for _ in range(7)]
    assert [purchase.id for purchase in (await find()).purchases] == charges[1:]


@pytest.mark.parametrize("path", ["customers", "search", "subscriptions", "charges"])
async def test_a_failure_of_any_request_gives_no_partial_account(stripe, find, path):
    stripe.customer(ANA)
    stripe.busy(path, seconds=3)
    with pytest.raises(Refused) as refusal:
        await find()
    assert refusal.value.retry_after == 3
    stripe.fail(path, Response({"object": "list"}))
    with pytest.raises(Refused, match="malformed"):
        await find()


@pytest.mark.parametrize("key", ["sk_wrong", "sk_wrong\nline", "sk_wrong…"])
async def test_a_wrong_key_is_not_shown(stripe, find, monkeypatch, key):
    monkeypatch.setenv(stripe.token_env, key)
    with pytest.raises(Refused) as refusal:
        await find()
    assert refusal.value.permanent
    assert "sk_wrong" not in str(refusal.value)
