"""Runs the safety net. A Temporal Schedule starts it."""

from datetime import timedelta

from temporalio import workflow

from activities.sweep import Sweep
from domain.temporal import SWEEP
from workflows.retries import HEARTBEAT, at_most


@workflow.defn(name=SWEEP)
class SweepWorkflow:
    @workflow.run
    async def run(self) -> None:
        await workflow.execute_activity_method(
            Sweep.run,
            start_to_close_timeout=timedelta(minutes=10),
            heartbeat_timeout=HEARTBEAT,
            retry_policy=at_most(1),  # The next sweep is the retry.
            summary="Wake waiting conversations and escalate overdue ones",
        )
