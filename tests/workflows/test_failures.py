"""Whatever fails, a person gets the conversation and the customer gets no text."""

import pytest

from activities.sweep import Sweep
from deskhand.stuck import Links, find_stuck
from domain.conversations import LIVE
from domain.messages import Message
from store import intake
from tests.rig.home import eventually
from tests.rig.tenant import ANSWER, QUESTION, UNCOVERED, webhook


@pytest.mark.parametrize("step", ["classify", "route", "knowledge", "draft", "validate", "send"])
async def test_a_step_that_keeps_failing_ends_in_an_escalation(new_tenant, faults, app, step):
    tenant = await new_tenant(channels=webhook(app))
    failures = faults.fail(tenant, step, RuntimeError("broken"))
    turn = await tenant.ask(channel="app")
    assert (turn.outcome, turn.reason, turn.reply, turn.delivery) == ("escalated", "step_failed", None, None)
    assert f"`{step}`" in turn.escalation.note
    assert len(failures) == 2
    assert app.requests == []


async def test_a_silence_that_cannot_be_recorded_reaches_a_person(tenant, faults):
    faults.fail(tenant, "silence", RuntimeError("broken"))
    turn = await tenant.ask("Delivery failed: 550", **{"from": "mailer-daemon@example.com"})
    assert (turn.outcome, turn.reason) == ("escalated", "step_failed")


@pytest.mark.parametrize("source", ["account", "history"])
async def test_the_reply_says_nothing_of_a_source_that_failed(tenant, faults, source):
    expected = (await tenant.ask(conversation="before")).reply
    faults.fail(tenant, source, RuntimeError("broken"))
    assert (await tenant.ask()).reply == expected


async def test_an_escalation_is_tried_until_it_is_done(tenant, faults):
    failures = faults.fail(tenant, "escalate", RuntimeError("broken"), times=3)
    assert (await tenant.ask(UNCOVERED)).outcome == "escalated"
    assert len(failures) == 3


async def test_a_step_that_hangs_is_given_up_at_its_deadline(new_tenant, faults):
    tenant = await new_tenant(timing={"step_seconds": 3})
    faults.hold(tenant, "draft")
    turn = await tenant.ask()
    assert (turn.outcome, turn.reason, turn.reply) == ("escalated", "step_failed", None)


async def test_steps_whose_answers_are_lost_do_their_work_once(new_tenant, faults, app):
    tenant = await new_tenant(channels=webhook(app))
    for step in "look", "classify", "route", "knowledge", "draft", "validate", "send":
        faults.fail(tenant, step, RuntimeError("lost"), times=1, after=True)
    (turn,) = (await tenant.finished(await tenant.send(channel="app"))).turns
    assert (turn.outcome, len(turn.drafts)) == ("replied", 1)
    assert [request.json["body"] for request in app.requests] == [turn.reply]


async def test_the_sweep_wakes_a_conversation_whose_signal_was_lost(tenant, desk):
    async with tenant.transaction() as tx:
        accepted = await intake.accept(tx, Message(body=QUESTION), LIVE, timezone="UTC", hurry=False)
    await desk.temporal.get_schedule_handle("deskhand-sweep").trigger()
    assert ANSWER in (await tenant.answer(accepted)).reply


async def test_the_sweep_escalates_an_overdue_turn_without_its_workflow(new_tenant, desk, faults, app):
    tenant = await new_tenant(timing={"deadline_seconds": 0.01}, channels=webhook(app))
    gate = faults.hold(tenant, "classify")
    accepted = await tenant.send(channel="app")
    await gate.wait()
    await Sweep(desk.database, desk.temporal).run()
    assert (await tenant.answer(accepted)).reason == "overdue"
    gate.open()
    assert [turn.outcome for turn in (await tenant.finished(accepted)).turns] == ["escalated"]
    assert app.requests == []


async def test_a_retrying_conversation_shows_its_step_in_temporal_and_in_stuck(new_tenant, desk, faults, home):
    tenant = await new_tenant(timing={"step_attempts": 100})
    faults.fail(tenant, "draft", KeyError("broken"))
    accepted = await tenant.send()

    async def listed():
        query = f"DeskhandTenant='{tenant.id}' AND DeskhandState='draft' AND DeskhandWaitingSince IS NOT NULL"
        return [found async for found in desk.temporal.list_workflows(query)]

    async def stuck():
        async with tenant.transaction() as tx:
            return await find_stuck(tx, Links(ui=None, namespace="default"))

    (workflow,) = await eventually(listed)
    assert workflow.search_attributes["DeskhandCategory"] == ["support_billing"]
    await eventually(stuck)
    printed = (await home.run("stuck", tenant.id)).out
    assert "c1: retrying at `draft` after KeyError" in printed
    assert f"/namespaces/default/workflows/{workflow.id}" in printed
    faults.clear()
    assert (await tenant.answer(accepted)).outcome == "replied"
    assert await stuck() == []
