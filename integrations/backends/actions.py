"""Carrying out an approved action."""

import asyncio
from uuid import UUID

import httpx2

from domain.actions import Order, Receipt
from domain.backends import Performer, StripeRefund
from domain.errors import Refused, Unconfirmed
from integrations.attempts import Declined
from integrations.backends.endpoint import act
from integrations.backends.stripe.refunds import refund

_TIMEOUT_SECONDS = 18  # For all of a performer's requests, and below the activity's.


async def perform(performer: Performer, key: UUID, order: Order, http: httpx2.AsyncClient, *, repeat: bool) -> Receipt:
    """`repeat` says that an earlier attempt with this key may have acted. `Refused` says that none did."""
    try:
        async with asyncio.timeout(_TIMEOUT_SECONDS):
            if isinstance(performer, StripeRefund):
                return await refund(performer, key, order, http, repeat=repeat)
            return await act(performer, key, order, http)
    except TimeoutError:
        raise Unconfirmed(f"`{order.action}` had no outcome after {_TIMEOUT_SECONDS} seconds.") from None
    except Refused as error:
        if repeat and not isinstance(error, Declined):
            raise Unconfirmed(f"{error} An earlier attempt may have succeeded.") from None
        raise
