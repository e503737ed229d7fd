"""What routes take from a request."""

from typing import Annotated

from fastapi import Depends, Request
from pydantic import AfterValidator

from deskhand.desk import Desk
from domain.errors import TooLarge
from domain.messages import MAX_MESSAGE_BYTES, TOO_LARGE
from domain.text import storable


async def _desk(request: Request) -> Desk:
    desk: Desk = request.state.desk
    return desk


TheDesk = Annotated[Desk, Depends(_desk)]
PathText = Annotated[str, AfterValidator(storable)]


async def read_body(request: Request) -> bytes:
    """Refuses by the declared length where there is one, and otherwise as soon as the limit is passed."""
    if int(request.headers.get("content-length", 0)) > MAX_MESSAGE_BYTES:
        raise TooLarge(TOO_LARGE)
    body = bytearray()
    async for piece in request.stream():
        body += piece
        if len(body) > MAX_MESSAGE_BYTES:
            raise TooLarge(TOO_LARGE)
    return bytes(body)
