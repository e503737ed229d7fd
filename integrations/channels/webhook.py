"""The `webhook` channel: JSON signed as Standard Webhooks, in both directions."""

import asyncio
import json
from collections.abc import Mapping
from datetime import UTC, datetime
from http import HTTPStatus

import httpx2
from standardwebhooks.webhooks import EmptyWebhookSecretError, Webhook, WebhookVerificationError

from domain.errors import Refused, Unavailable, Unconfirmed
from domain.settings import WebhookChannel
from domain.turns import Turn
from integrations.environment import secret
from integrations.service import retry_after

REPLY_ID_PREFIX = "deskhand_reply_"
_TIMEOUT_SECONDS = 10  # Below the activity's.
_TRY_LATER = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE)


def signer(channel: WebhookChannel) -> Webhook:
    try:
        return Webhook(secret(channel.secret_env))
    except (ValueError, EmptyWebhookSecretError):
        raise Unavailable(f"The secret {channel.secret_env} must be `whsec_` followed by base64.") from None


def is_signed(channel: WebhookChannel, body: bytes, headers: Mapping[str, str]) -> bool:
    try:
        signer(channel).verify(body, dict(headers), json_parse=False)
    except WebhookVerificationError:
        return False
    return True


async def post_reply(client: httpx2.AsyncClient, channel: WebhookChannel, turn: Turn, text: str) -> None:
    """Every attempt for a turn has the same `webhook-id`, by which the receiver drops repeats."""
    answered = [message.name for message in turn.messages]
    body = json.dumps({"conversation": turn.conversation.name, "in_reply_to": answered, "body": text})
    key, now = f"{REPLY_ID_PREFIX}{turn.id.hex}", datetime.now(UTC)
    try:
        headers = {
            "content-type": "application/json",
            "webhook-id": key,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": signer(channel).sign(key, now, body),
        }
        # Streamed and never read, so that a receiver cannot hold a worker with an endless answer.
        request = client.stream("POST", str(channel.url), content=body, headers=headers)
        async with asyncio.timeout(_TIMEOUT_SECONDS), request as response:
            status = response.status_code
    except (Unavailable, httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.PoolTimeout) as error:
        raise Refused(f"Channel `{channel.name}` was not reached: {error}") from error
    except (TimeoutError, httpx2.TransportError) as error:
        raise Unconfirmed(f"Channel `{channel.name}` gave no answer: {error!r}") from error
    if response.is_success:
        return
    detail = f"Channel `{channel.name}` answered {status}."
    if status in _TRY_LATER:
        raise Refused(detail, retry_after=retry_after(response.headers))
    if response.is_server_error:  # The receiver may have acted before it, or a gateway, failed.
        raise Unconfirmed(detail)
    raise Refused(detail, permanent=True)
