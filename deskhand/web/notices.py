"""A source's webhook, which only ever starts a sync."""

from collections.abc import Mapping

from fastapi import HTTPException
from temporalio.service import RPCError

from deskhand.desk import Desk
from deskhand.syncs import sync_soon
from domain.errors import Unavailable
from domain.sources.base import RemoteSource
from domain.sources.notion import NotionSource
from domain.temporal import SourceRef
from integrations.environment import secret
from integrations.sources.connectors import connector
from store import sources


async def take_notice(
    desk: Desk, tenant: str, source: RemoteSource, body: bytes, headers: Mapping[str, str]
) -> dict[str, str]:
    """The body to answer with."""
    assert source.webhook_secret_env
    try:
        key = secret(source.webhook_secret_env)
    except Unavailable:
        if not await _keep_offered_token(desk, tenant, source, body):
            raise
        return {}
    if (notice := connector(source).notice(key, body, headers)) is None:
        raise HTTPException(401, "The signature is missing, wrong or too old.")
    async with desk.database.tenant(tenant) as tx:
        await sources.offer_token(tx, source.name, None)
    if notice.sync:
        try:
            await sync_soon(desk.temporal, SourceRef(tenant, source.name))
        except (RPCError, RuntimeError) as error:
            raise Unavailable(f"Temporal could not start a sync: {error}") from error
    return notice.answer or {}


async def _keep_offered_token(desk: Desk, tenant: str, source: RemoteSource, body: bytes) -> bool:
    """Notion sends the key for its signatures, unsigned. It is only shown to the operator, who must set it."""
    from integrations.sources.notion import offered_token

    if not (isinstance(source, NotionSource) and (token := offered_token(body))):
        return False
    async with desk.database.tenant(tenant) as tx:
        await sources.offer_token(tx, source.name, token)
    return True
