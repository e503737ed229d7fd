"""Accounts and actions through a tenant's signed endpoint."""

import asyncio
from datetime import date
from decimal import Decimal
from uuid import uuid4

import pytest

from domain.accounts import Account, Purchase
from domain.actions import Order
from domain.backends import SignedEndpoint
from domain.errors import Refused, Unconfirmed
from integrations.backends import actions
from integrations.backends.accounts import look_up
from integrations.backends.actions import perform
from tests.rig.backend import Backend
from tests.rig.home import eventually
from tests.rig.standin import Response, serving

ANA = "ana@example.com"
ORDER = Order(action="transfer", customer=ANA, purchase=Purchase(product="Course", amount="9.50"), recipient="b@c.de")


@pytest.fixture
def endpoint(server):
    return SignedEndpoint(**Backend.table(server.url))


async def test_an_account_is_read_as_a_files_row_would_be(endpoint, backend, server, http):
    bought = {"id": "Order-1", "product": "Course", "purchased_on": "2026-02-20", "amount": 1.234, "currency": "kwd"}
    backend.accounts[ANA] = {
        "id": 7,
        "email": "Ana@Example.com",
        "plan": "Team",
        "roles": ["Admin"],
        "vip": True,
        "trialEndsOn": "2026-03-01",
        "seats": 5,
        "purchases": [bought, {"product": "Seat"}],
    }
    course = Purchase(id="Order-1", product="Course", purchased_on=date(2026, 2, 20), amount="1.234", currency="KWD")
    assert await look_up(endpoint, "Ana <ANA@example.com>", http) == Account(
        addresses=("7", ANA),
        plan="team",
        roles=("admin",),
        vip=True,
        purchases=(course, Purchase(product="Seat")),
        details={"trial_ends_on": "2026-03-01", "seats": "5"},
    )
    assert [request.json for request in server.requests] == [{"type": "account.look_up", "sender": ANA}]


async def test_an_amount_keeps_its_decimal_places(endpoint, server, http):
    server.respond = lambda _: Response('{"account": {"email": "ana@example.com", "purchases": [{"amount": 9.50}]}}')
    assert str((await look_up(endpoint, ANA, http)).purchases[0].amount) == "9.50"


async def test_an_unknown_customer_has_no_account(endpoint, http):
    assert await look_up(endpoint, ANA, http) is None


@pytest.mark.parametrize(
    ("response", "cause"),
    [
        (Response("<html>Sign in</html>"), "JSON"),
        (Response(b"\xff\xfe\xff"), "JSON"),
        (Response("[" * 100_000), "JSON"),
        (Response([]), "JSON object"),
        (Response({}), "`account`: is missing"),
        (Response({"account": {}}), "needs a column"),
        (Response({"account": {"email": None}}), "names no customer"),
        (Response({"account": {"email": "bo@example.com", "plan": "team"}}), "is not the sender"),
        (Response({"account": {"email": ANA, "vip": "perhaps"}}), "`vip`"),
        (Response({"account": {"email": ANA, "plan": {"name": "team"}}}), "`plan`"),
        (Response({"account": {"email": ANA, "roles": {"admin": False}}}), "`roles`"),
        (Response({"account": {"email": ANA, "purchases": [{"amount": "lots"}]}}), "`amount`"),
        (Response({"account": {"email": ANA, "purchases": "Course"}}), "purchases"),
        (Response({"account": {"email": ANA, "notes": "x" * 250_000}}), "more than 250,000 bytes"),
        (Response(status=404), "404"),
        (Response(status=500), "500"),
        (Response(status=307, headers={"location": "/elsewhere"}), "307"),
        (None, "no answer"),
    ],
)
async def test_a_doubtful_answer_is_refused_after_one_request(endpoint, server, http, response, cause):
    server.respond = lambda _: response
    with pytest.raises(Refused, match=cause):
        await look_up(endpoint, ANA, http)
    assert len(server.requests) == 1


async def test_a_busy_endpoint_sets_the_next_delay(endpoint, server, http):
    server.respond = lambda _: Response(status=429, headers={"retry-after": 7})
    with pytest.raises(Refused) as refusal:
        await look_up(endpoint, ANA, http)
    assert (refusal.value.retry_after, refusal.value.permanent) == (7, False)


@pytest.mark.parametrize(("secret", "cause"), [("whsec_b3RoZXI=", "401"), ("whsec_a", "must be `whsec_`")])
async def test_a_wrong_secret_is_reported_and_not_shown(endpoint, http, monkeypatch, secret, cause):
    monkeypatch.setenv("APP_SECRET", secret)
    with pytest.raises(Refused, match=cause) as refusal:
        await look_up(endpoint, ANA, http)
    assert secret not in str(refusal.value)


async def test_a_hanging_look_up_can_be_cancelled(endpoint, backend, server, http):
    backend.answering.clear()
    task = asyncio.create_task(look_up(endpoint, ANA, http))
    await eventually(lambda: server.requests)
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task


async def test_an_action_whose_answer_was_lost_is_repeated_under_its_key(endpoint, backend, http):
    key, backend.lose = uuid4(), 1
    with pytest.raises(Unconfirmed):
        await perform(endpoint, key, ORDER, http, repeat=False)
    assert (await perform(endpoint, key, ORDER, http, repeat=True)).reference == "job-1"
    [event] = backend.performed.values()
    assert (event["key"], event["action"], event["customer"]) == (str(key), "transfer", ANA)
    assert (event["recipient"], Decimal(event["purchase"]["amount"])) == ("b@c.de", Decimal("9.5"))


@pytest.mark.parametrize(("response", "reference"), [(Response(status=204), None), (Response({"reference": 12}), "12")])
async def test_a_receipt_needs_no_reference(endpoint, server, http, response, reference):
    server.respond = lambda _: response
    assert (await perform(endpoint, uuid4(), ORDER, http, repeat=False)).reference == reference


@pytest.mark.parametrize(
    ("response", "first", "repeated"),
    [
        (Response(status=422), Refused, Refused),
        (Response(status=401), Refused, Unconfirmed),
        (Response(status=429), Refused, Unconfirmed),
        (Response(status=503), Refused, Unconfirmed),
        (Response(status=307, headers={"location": "/elsewhere"}), Refused, Unconfirmed),
        (Response(status=303, headers={"location": "/done"}), Unconfirmed, Unconfirmed),
        (Response(status=202), Unconfirmed, Unconfirmed),
        (Response(status=409), Unconfirmed, Unconfirmed),
        (Response(status=500), Unconfirmed, Unconfirmed),
        (Response({"error": "No such order"}), Unconfirmed, Unconfirmed),
        (Response("<html>Sign in</html>"), Unconfirmed, Unconfirmed),
    ],
)
async def test_an_action_is_refused_only_if_no_attempt_can_have_acted(
    endpoint, server, http, response, first, repeated
):
    server.respond = lambda _: response
    for repeat, outcome in (False, first), (True, repeated):
        with pytest.raises(outcome):
            await perform(endpoint, uuid4(), ORDER, http, repeat=repeat)


async def test_an_endpoint_that_is_down_did_not_act(endpoint, http):
    with serving() as stopped:
        down = SignedEndpoint(**Backend.table(stopped.url))
    with pytest.raises(Refused, match="not reached") as refusal:
        await perform(down, uuid4(), ORDER, http, repeat=False)
    assert not refusal.value.permanent


async def test_an_action_that_hangs_is_unconfirmed(endpoint, backend, http, monkeypatch):
    monkeypatch.setattr(actions, "_TIMEOUT_SECONDS", 0.1)
    backend.answering.clear()
    with pytest.raises(Unconfirmed, match="no outcome"):
        await perform(endpoint, uuid4(), ORDER, http, repeat=False)
