"""Nothing is lost or said twice: bursts, repeats, late messages and takeovers."""

import asyncio

import pytest
from temporalio import workflow

from tests.rig.faults import Gate
from tests.rig.tenant import ANSWER, QUESTION, webhook


@pytest.fixture
async def tenant(new_tenant, app):
    return await new_tenant(channels=webhook(app))


async def test_a_burst_gets_one_reply(new_tenant, app):
    tenant = await new_tenant(channels=webhook(app), timing={"pause_seconds": 3})
    for name, body in ("m1", "Hello"), ("m2", "quick question"), ("m3", QUESTION):
        accepted = await tenant.send(body, id=name, channel="app")
    (turn,) = (await tenant.finished(accepted)).turns
    assert turn.messages == ["m1", "m2", "m3"]
    assert [request.json for request in app.requests] == [
        {"conversation": "c1", "in_reply_to": ["m1", "m2", "m3"], "body": turn.reply}
    ]


async def test_a_waiting_caller_skips_the_pause(new_tenant):
    tenant = await new_tenant(timing={"pause_seconds": 600, "longest_burst_seconds": 600})
    assert (await tenant.ask()).outcome == "replied"


async def test_a_repeated_id_gives_one_reply(tenant, app):
    first, *_ = await asyncio.gather(*(tenant.send(id="m1", channel="app") for _ in range(6)))
    await tenant.answer(first)
    again = await tenant.send("Something else entirely", id="m1", conversation="c2", channel="app")
    conversation = await tenant.finished(again)
    assert (conversation.conversation, len(conversation.messages), len(conversation.turns)) == ("c1", 1, 1)
    assert len(app.requests) == 1


async def test_a_message_that_arrives_as_the_workflow_closes_is_answered(tenant, faults):
    last_look = Gate()

    async def stand_after_an_empty_inbox(real):
        agenda = await real()
        if not agenda.assignment:
            await last_look.stand()
        return agenda

    faults.around(tenant, "look", stand_after_an_empty_inbox)
    await tenant.desk.temporal.get_schedule_handle("deskhand-sweep").pause()  # It would hide a lost signal.
    try:
        await tenant.send(id="m1")
        await last_look.wait()
        late = asyncio.create_task(tenant.send("How do I sign in?", id="m2"))
        await asyncio.wait([late], timeout=1)
        last_look.open()
        assert (await tenant.answer(await late)).messages == ["m2"]
    finally:
        await tenant.desk.temporal.get_schedule_handle("deskhand-sweep").unpause()


async def test_a_newer_message_supersedes_the_draft_in_hand(tenant, faults, app):
    gate = faults.hold(tenant, "send")
    await tenant.send(id="m1", channel="app")
    await gate.wait()
    second = await tenant.send("I need the invoice for my accountant.", id="m2", channel="app")
    gate.open()
    turns = (await tenant.finished(second)).turns
    assert [(turn.outcome, turn.messages) for turn in turns] == [("superseded", ["m1"]), ("replied", ["m1", "m2"])]
    assert [request.json["in_reply_to"] for request in app.requests] == [["m1", "m2"]]


async def test_a_teammates_reply_cancels_the_draft_in_hand(tenant, faults, app):
    gate = faults.hold(tenant, "send")
    accepted = await tenant.send(channel="app")
    await gate.wait()
    await tenant.send("I have this one.", author="teammate")
    gate.open()
    (turn,) = (await tenant.finished(accepted)).turns
    assert (turn.outcome, turn.reason, turn.reply, app.requests) == ("silenced", "taken_over", None, [])


async def test_the_agent_is_silent_from_a_takeover_until_the_handback(tenant, home):
    await tenant.send("Hello, this is Sam from support.", author="teammate")
    assert (await tenant.ask()).reason == "taken_over"
    assert "back with the agent" in (await home.run("handback", tenant.id, "c1")).out
    assert ANSWER in (await tenant.ask()).reply


async def test_shadow_work_sends_nothing_and_leaves_the_live_conversation_alone(tenant, app):
    await tenant.send("Mine now.", author="teammate", shadow=True)
    live = await tenant.ask(id="m1", channel="app")
    shadow = await tenant.ask(id="m1", conversation="c2", channel="app", shadow=True)
    assert (live.delivery, shadow.delivery, shadow.mode, shadow.reply) == ("sent", "shadow", "shadow", live.reply)
    assert len(app.requests) == len((await tenant.conversation()).messages) == 1


async def test_leaving_live_mode_stops_a_reply_in_flight(tenant, faults, app):
    gate = faults.hold(tenant, "send")
    accepted = await tenant.send(channel="app")
    await gate.wait()
    await tenant.apply(mode="shadow")
    gate.open()
    assert ((await tenant.answer(accepted)).reason, app.requests) == ("not_permitted", [])


async def test_continuing_as_new_loses_no_message(tenant, faults, monkeypatch):
    monkeypatch.setattr(workflow.Info, "is_continue_as_new_suggested", lambda _: True)
    gate = faults.hold(tenant, "send")
    first = await tenant.send(id="m1")
    await gate.wait()
    run = (await tenant.workflow(first).describe()).run_id
    second = await tenant.send("I need the invoice for my accountant.", id="m2")
    gate.open()
    assert (await tenant.answer(second)).messages == ["m1", "m2"]
    ended = await tenant.desk.temporal.get_workflow_handle(tenant.workflow(first).id, run_id=run).describe()
    assert ended.status.name == "CONTINUED_AS_NEW"
