"""Signed events from a tenant's channels."""

from fastapi import APIRouter, HTTPException, Request

from deskhand.web.api import Stored
from deskhand.web.requests import PathText, TheDesk, read_body
from domain.errors import NotFound
from domain.messages import parse_json, parse_message
from integrations.channels.webhook import REPLY_ID_PREFIX, is_signed
from store import tenants

router = APIRouter()


@router.post("/webhooks/{tenant}/{name}", status_code=202)
async def post_event(tenant: PathText, name: PathText, request: Request, desk: TheDesk) -> Stored | None:
    """Takes a message that is signed as Standard Webhooks with the channel's secret."""
    async with desk.database.tenant(tenant) as tx:
        channel = (await tenants.load(tx)).settings.channel(name)
    if channel is None:
        raise NotFound(f"Tenant `{tenant}` has no channel `{name}`.")
    body = await read_body(request)
    if not is_signed(channel, body, request.headers):
        raise HTTPException(401, "The signature is missing, wrong or more than five minutes old.")
    event = request.headers["webhook-id"]
    if event.startswith(REPLY_ID_PREFIX):
        return None  # One of our own replies, which bears the same signature. Answering it would start a loop.
    fields = parse_json(body)
    if isinstance(fields, dict):
        fields |= {"id": fields.get("id") or event, "channel": name}
    return Stored.of(await desk.submit(tenant, parse_message(fields), hurry=False))
