"""Keeping a tenant's index current."""

from datetime import timedelta

from temporalio import workflow
from temporalio.common import RetryPolicy

from activities.reindex import Reindex
from activities.sync import Sync
from domain.temporal import REINDEX, SYNC, SourceRef
from workflows.retries import UNTIL_DONE

_LONG = timedelta(days=2)
# Parsing holds the interpreter for seconds at a time, which must not pass for a dead worker.
_HEARTBEAT = timedelta(seconds=15)
# A search that began with the old encoder is long over by then.
_OLD_VECTORS_STAY = timedelta(minutes=2)


@workflow.defn(name=SYNC)
class SyncWorkflow:
    """Started by the source's schedule, which its webhook and `apply` trigger too."""

    @workflow.run
    async def run(self, source: SourceRef) -> None:
        await workflow.execute_activity_method(
            Sync.run,
            source,
            start_to_close_timeout=_LONG,
            heartbeat_timeout=_HEARTBEAT,
            # After these, the schedule is the retry.
            retry_policy=RetryPolicy(initial_interval=timedelta(seconds=2), backoff_coefficient=4, maximum_attempts=5),
            summary=f"Sync {source.name}",
        )


@workflow.defn(name=REINDEX)
class ReindexWorkflow:
    @workflow.run
    async def run(self, tenant: str) -> None:
        await workflow.execute_activity_method(
            Reindex.embed,
            tenant,
            start_to_close_timeout=_LONG,
            heartbeat_timeout=_HEARTBEAT,
            retry_policy=RetryPolicy(maximum_interval=timedelta(minutes=5)),
            summary="Embed every chunk with the new encoder",
        )
        await workflow.sleep(_OLD_VECTORS_STAY, summary="Let searches with the old encoder finish")
        await workflow.execute_activity_method(
            Reindex.prune, tenant, start_to_close_timeout=_LONG, retry_policy=UNTIL_DONE, summary="Drop the old vectors"
        )
