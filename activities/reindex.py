"""Moves a tenant's index to the encoder that its settings name."""

from dataclasses import dataclass

from temporalio import activity
from temporalio.client import Client
from temporalio.common import WorkflowIDConflictPolicy

from domain.temporal import REINDEX, SYNC_QUEUE
from retrieval.embedding import reindex
from retrieval.shelf import Shelf
from store import embeddings


@dataclass(frozen=True)
class Reindex:
    shelf: Shelf

    @activity.defn(name="reindex")
    async def embed(self, tenant: str) -> None:
        await reindex(self.shelf, tenant)

    @activity.defn(name="prune")
    async def prune(self, tenant: str) -> None:
        async with self.shelf.database.tenant(tenant) as tx:
            await embeddings.prune(tx)


async def start_reindex(client: Client, tenant: str, *, afresh: bool = False) -> None:
    """Starting afresh loses no work, and cuts short a wait between retries."""
    policy = WorkflowIDConflictPolicy.TERMINATE_EXISTING if afresh else WorkflowIDConflictPolicy.USE_EXISTING
    await client.start_workflow(
        REINDEX, tenant, id=f"{tenant}.reindex", task_queue=SYNC_QUEUE, id_conflict_policy=policy
    )
