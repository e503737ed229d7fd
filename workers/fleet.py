"""A member of the fleet: one Temporal worker for live conversations and one for shadow ones."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from datetime import timedelta

import httpx2
from temporalio.client import Client
from temporalio.worker import Interceptor, Worker
from temporalio.worker.workflow_sandbox import SandboxedWorkflowRunner, SandboxRestrictions

from domain.temporal import LIVE_QUEUE, SHADOW_QUEUE
from store.database import Database
from workers.dependencies import Models, activities
from workers.supervision import Supervision
from workflows.conversation import Conversation
from workflows.sweep import SweepWorkflow

# Activities at once. Few for shadow work, which shares the processors with waiting customers.
_SLOTS = {LIVE_QUEUE: 24, SHADOW_QUEUE: 4}
_SANDBOX = SandboxRestrictions.default.with_passthrough_modules("activities", "domain")


@asynccontextmanager
async def working(
    client: Client, database: Database, models: Models, interceptors: Sequence[Interceptor] = ()
) -> AsyncIterator[None]:
    """Takes work until the block ends, then lets the activities in hand finish."""
    async with httpx2.AsyncClient(timeout=httpx2.Timeout(None, connect=5, pool=4)) as http:
        workers = [
            Worker(
                client,
                task_queue=queue,
                workflows=[Conversation, SweepWorkflow],
                activities=activities(client, database, http, models),
                interceptors=[Supervision(database), *interceptors],
                workflow_runner=SandboxedWorkflowRunner(restrictions=_SANDBOX),
                max_concurrent_activities=slots,
                # A dead worker's conversations move to another after this long.
                sticky_queue_schedule_to_start_timeout=timedelta(seconds=2),
                max_heartbeat_throttle_interval=timedelta(seconds=1),
                graceful_shutdown_timeout=timedelta(seconds=12),
            )
            for queue, slots in _SLOTS.items()
        ]
        async with asyncio.TaskGroup() as running:
            for worker in workers:
                running.create_task(worker.run())
            try:
                yield
            finally:
                await asyncio.gather(*(worker.shutdown() for worker in workers))
