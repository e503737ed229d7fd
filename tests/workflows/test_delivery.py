"""The webhook channel's replies."""

import pytest
from standardwebhooks.webhooks import Webhook

from tests.rig.standin import Response
from tests.rig.tenant import SECRET, webhook


@pytest.fixture
async def tenant(new_tenant, app):
    return await new_tenant(channels=webhook(app))


async def test_a_reply_is_signed_as_a_standard_webhook(tenant, app):
    turn = await tenant.ask(id="m1", channel="app")
    (request,) = app.requests
    assert Webhook(SECRET).verify(request.body, request.headers) == {
        "conversation": "c1",
        "in_reply_to": ["m1"],
        "body": turn.reply,
    }


@pytest.mark.parametrize("first", [Response(status=500), Response(status=429, headers={"Retry-After": "1"}), None])
async def test_a_retry_repeats_its_id_and_its_bytes(tenant, app, first):
    answers = iter([first, Response()])
    app.respond = lambda _: next(answers)
    assert (await tenant.ask(channel="app")).delivery == "sent"
    assert len(app.requests) == 2
    assert len({(request.headers["webhook-id"], request.body) for request in app.requests}) == 1


async def test_a_refusal_is_not_repeated(tenant, app):
    app.respond = lambda _: Response(status=401)
    turn = await tenant.ask(channel="app")
    assert (turn.outcome, turn.reason, turn.delivery, len(app.requests)) == ("escalated", "step_failed", None, 1)


async def test_a_person_decides_when_delivery_is_never_confirmed(tenant, app):
    app.respond = lambda _: None
    turn = await tenant.ask(channel="app")
    assert (turn.outcome, turn.reason, turn.delivery) == ("escalated", "delivery_unknown", "unknown")
    assert "may have arrived" in turn.escalation.note
