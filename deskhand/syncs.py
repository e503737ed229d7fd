"""Each remote source's Temporal Schedule: keeping it, triggering it, and waiting for what it starts."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from datetime import datetime, timedelta

from temporalio.client import (
    Client,
    Schedule,
    ScheduleActionStartWorkflow,
    ScheduleAlreadyRunningError,
    ScheduleIntervalSpec,
    ScheduleOverlapPolicy,
    SchedulePolicy,
    ScheduleSpec,
    ScheduleUpdate,
)
from temporalio.service import RPCError, RPCStatusCode

from deskhand.desk import Desk
from domain.errors import NotFound
from domain.sources.base import RemoteSource
from domain.temporal import SYNC, SYNC_QUEUE, SourceRef
from store import sources
from store.sources import SourceState


async def schedule(client: Client, tenant: str, source: RemoteSource) -> None:
    ref, every = SourceRef(tenant, source.name), timedelta(seconds=max(1, round(source.sync_minutes * 60)))
    wanted = Schedule(
        action=ScheduleActionStartWorkflow(SYNC, ref, id=ref.schedule_id, task_queue=SYNC_QUEUE),
        spec=ScheduleSpec(intervals=[ScheduleIntervalSpec(every=every)], jitter=every / 10),
        # Any number of triggers during a sync make one more, which sees whatever they announced.
        policy=SchedulePolicy(overlap=ScheduleOverlapPolicy.BUFFER_ONE, catchup_window=every),
    )
    try:
        await client.create_schedule(ref.schedule_id, wanted)
    except ScheduleAlreadyRunningError:
        await client.get_schedule_handle(ref.schedule_id).update(lambda _: ScheduleUpdate(wanted))


async def unschedule(client: Client, tenant: str, names: Iterable[str]) -> None:
    for name in names:
        try:
            await client.get_schedule_handle(SourceRef(tenant, name).schedule_id).delete()
        except RPCError as error:
            if error.status != RPCStatusCode.NOT_FOUND:
                raise


async def sync_soon(client: Client, ref: SourceRef) -> None:
    await client.get_schedule_handle(ref.schedule_id).trigger(rpc_timeout=timedelta(seconds=3))


async def sync_now(desk: Desk, tenant: str, source: RemoteSource) -> datetime:
    """Replaces a sync in progress, which may be waiting to retry. Returns the moment to `follow` from."""
    async with desk.database.tenant(tenant) as tx:
        asked = await tx.now()
    await schedule(desk.temporal, tenant, source)
    handle = desk.temporal.get_schedule_handle(SourceRef(tenant, source.name).schedule_id)
    await handle.trigger(overlap=ScheduleOverlapPolicy.TERMINATE_OTHER)
    return asked


async def follow(desk: Desk, ref: SourceRef, asked: datetime) -> AsyncIterator[SourceState | None]:
    """The source's state until a sync that began after `asked` has finished, and None while none has begun."""
    while True:
        async with desk.database.tenant(ref.tenant) as tx:
            state = (await sources.listed(tx)).get(ref.name)
        if state is None:
            raise NotFound(f"The source `{ref.name}` was removed while it was being synced.")
        begun = state.started_at is not None and state.started_at > asked
        yield state if begun else None
        if begun and state.finished_at:
            return
        await asyncio.sleep(0.1)
