"""No customer text in Temporal."""

from temporalio.worker import Replayer

from tests.rig.home import eventually
from tests.rig.tenant import QUESTION
from workers.cluster import CONVERTER
from workers.fleet import RUNNER
from workflows.conversation import Conversation

MARKER = "zanzibarquokka"


def marked_error():
    try:
        raise ValueError(MARKER) from KeyError(MARKER)
    except ValueError as error:
        error.add_note(MARKER)
        return error


async def test_a_marker_in_a_message_or_an_exception_is_nowhere_in_temporal(new_tenant, faults, home, caplog):
    tenant = await new_tenant(timing={"step_attempts": 3})
    faults.fail(tenant, "route", marked_error(), times=2)
    faults.fail(tenant, "account", marked_error())
    faults.fail(tenant, "send", marked_error())
    fields = {"id": MARKER, "conversation": MARKER, "subject": MARKER, "from": f"{MARKER}@example.com"}
    accepted = await tenant.send(f"{QUESTION} {MARKER}", **fields)
    faults.fail(tenant, "escalate", marked_error(), times=2)
    workflow = tenant.workflow(accepted)

    async def while_retrying():
        described = (await workflow.describe()).raw_description
        return any(one.HasField("last_failure") for one in described.pending_activities) and described

    retrying = await eventually(while_retrying)
    await tenant.finished(accepted)
    history = await workflow.fetch_history()
    # Exported JSON holds payloads in base64, where a search for the word would always pass.
    exported = b"".join(part.SerializeToString() for part in (retrying, *history.events))
    assert b"ValueError" in exported
    assert tenant.id.encode() in exported
    assert MARKER.encode() not in exported
    assert MARKER not in caplog.text
    assert f"ValueError: {MARKER}" in (await home.run("show", tenant.id, MARKER)).out


async def test_a_history_replays(tenant):
    accepted = await tenant.send()
    await tenant.finished(accepted)
    replayer = Replayer(workflows=[Conversation], data_converter=CONVERTER, workflow_runner=RUNNER)
    result = await replayer.replay_workflow(await tenant.workflow(accepted).fetch_history())
    assert result.replay_failure is None
