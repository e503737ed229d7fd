"""A tenant's signed HTTP endpoint, asked a question or told to act."""

from collections.abc import Mapping
from http import HTTPStatus
from uuid import UUID, uuid4

import httpx2
from pydantic import ConfigDict, Field

from domain.actions import Order, Receipt
from domain.backends import SignedEndpoint
from domain.errors import Refused, Unconfirmed
from domain.values import Value
from integrations.attempts import Declined, only_reading
from integrations.backends.answers import Shape, read_as
from integrations.signing import post_signed

MAX_BYTES = 250_000
# Queued, still running, or redirected as a form is once it has been handled.
_UNSETTLED = (HTTPStatus.ACCEPTED, HTTPStatus.CONFLICT, HTTPStatus.FOUND, HTTPStatus.SEE_OTHER)


class _Done(Value):
    """Strict, so that a 200 with `{"error": …}` or a sign-in page is never told to a customer as done."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    reference: str | None = Field(None, max_length=200, pattern=r"^[^\x00-\x1f]*$")


async def ask(
    endpoint: SignedEndpoint, service: str, question: Mapping[str, object], shape: type[Shape], http: httpx2.AsyncClient
) -> Shape:
    with only_reading():
        key = f"deskhand_read_{uuid4().hex}"
        answer = await post_signed(http, service, endpoint, key, question, max_bytes=MAX_BYTES)
        answer.require_success()
    return read_as(shape, service, answer.body)


async def act(endpoint: SignedEndpoint, key: UUID, order: Order, http: httpx2.AsyncClient) -> Receipt:
    service = f"The endpoint of `{order.action}`"
    event = {"type": "action.perform", "key": str(key), **order.model_dump(mode="json")}
    answer = await post_signed(http, service, endpoint, str(key), event, max_bytes=MAX_BYTES)
    if answer.status == HTTPStatus.UNPROCESSABLE_ENTITY:
        raise Declined(str(answer))
    if answer.status in _UNSETTLED:
        raise Unconfirmed(str(answer))
    answer.require_success()
    try:
        return Receipt(reference=read_as(_Done, service, answer.body.strip() or b"{}").reference)
    except Refused as error:
        raise Unconfirmed(str(error)) from None
