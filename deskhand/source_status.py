"""How a tenant's sources stand: their syncs, their errors and their quality."""

from datetime import datetime, timedelta

from domain.models import vector_space
from domain.quality import Quality, assess
from domain.sources.base import RemoteSource
from domain.values import Value
from store import embeddings, sources, tenants
from store.database import Transaction


class Unread(Value):
    document: str
    why: str


class SourceStatus(Value):
    name: str
    kind: str
    review_only: bool
    documents: int
    held: int
    sync_minutes: float | None
    syncing: bool
    last_sync: datetime | None
    """When the source was last read to its end."""
    error: str | None
    errors: list[Unread]
    quality: Quality
    verification_token: str | None
    reindexed: float | None
    """While the tenant changes its encoder, the share of all its chunks that the new one has embedded."""


async def source_statuses(tx: Transaction) -> list[SourceStatus]:
    settings, states, now = (await tenants.load(tx)).settings, await sources.listed(tx), await tx.now()
    index = await embeddings.index(tx)
    reindexed = await embeddings.progress(tx, vector_space(index.wanted)) if index.changing else None
    statuses = []
    for source in settings.sources:
        state, documents = states[source.name], await sources.inspect(tx, source.name)
        status = SourceStatus(
            name=source.name,
            kind=source.kind,
            review_only=source.review_only,
            documents=len(documents),
            held=sum(document.held for document in documents),
            sync_minutes=source.sync_minutes if isinstance(source, RemoteSource) else None,
            syncing=state.started_at is not None and state.finished_at is None,
            last_sync=state.synced_at,
            error=state.error,
            errors=[Unread(document=document, why=why) for document, why in state.report.problems],
            quality=assess(documents, now - timedelta(days=source.old_after_days)),
            verification_token=state.offered_token,
            reindexed=reindexed,
        )
        statuses.append(status)
    return statuses
