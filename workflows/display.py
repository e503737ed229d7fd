"""What the Temporal UI shows of a conversation."""

from datetime import datetime

from temporalio import workflow

from activities.attributes import STATE, WAITING_SINCE


def show(state: str, since: datetime | None) -> None:
    waiting = WAITING_SINCE.value_set(since) if since else WAITING_SINCE.value_unset()
    workflow.upsert_search_attributes([STATE.value_set(str(state)), waiting])
