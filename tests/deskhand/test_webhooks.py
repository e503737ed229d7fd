"""Messages that arrive on the webhook channel."""

import json
from datetime import UTC, datetime, timedelta

import pytest
from standardwebhooks.webhooks import Webhook

from domain.errors import NotFound
from tests.rig.home import eventually
from tests.rig.tenant import ANSWER, QUESTION, SECRET, webhook

BODY = json.dumps({"conversation": "c1", "body": QUESTION})


@pytest.fixture
async def tenant(new_tenant, app):
    return await new_tenant(channels=webhook(app))


def signed(body=BODY, secret=SECRET, age=timedelta()):
    sent = datetime.now(UTC) - age
    return {
        "webhook-id": "event-1",
        "webhook-timestamp": str(int(sent.timestamp())),
        "webhook-signature": Webhook(secret).sign("event-1", sent, body),
    }


async def test_a_redelivered_event_gets_one_reply_on_its_channel(http, tenant, app):
    for _ in range(2):
        assert (await http.post(f"/webhooks/{tenant.id}/app", content=BODY, headers=signed())).status_code == 202
    (reply,) = await eventually(lambda: app.requests)
    assert (reply.json["in_reply_to"], ANSWER in reply.json["body"]) == (["event-1"], True)
    assert len((await tenant.conversation()).messages) == 1


@pytest.mark.parametrize(
    "headers",
    [
        dict,
        lambda: signed(body="{}"),
        lambda: signed(secret="whsec_b3RoZXI="),
        lambda: signed(age=timedelta(hours=1)),
        lambda: signed() | {"webhook-signature": "nonsense"},
        lambda: signed() | {"webhook-signature": "v1,not base64!"},
        lambda: signed() | {"webhook-timestamp": "1e999"},
    ],
)
async def test_an_event_without_a_good_signature_is_not_stored(http, tenant, headers):
    assert (await http.post(f"/webhooks/{tenant.id}/app", content=BODY, headers=headers())).status_code == 401
    with pytest.raises(NotFound):
        await tenant.conversation()


async def test_a_body_that_is_not_text_is_refused(http, tenant):
    assert (await http.post(f"/webhooks/{tenant.id}/app", content=b"\xff\xfe", headers=signed())).status_code == 401


async def test_our_own_reply_sent_back_is_not_answered(http, tenant, app):
    await tenant.ask(channel="app")
    (reply,) = app.requests
    headers = {name: value for name, value in reply.headers.items() if name.startswith("webhook-")}
    assert (await http.post(f"/webhooks/{tenant.id}/app", content=reply.body, headers=headers)).status_code == 202
    assert len((await tenant.conversation()).messages) == 1
