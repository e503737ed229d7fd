"""Confluence Cloud as a source of documents."""

import hmac
from collections.abc import AsyncIterator, Mapping

import httpx2

from domain.listings import Entry, Known
from domain.sources.confluence import ConfluenceSource
from integrations.sources.confluence.api import Api
from integrations.sources.confluence.listing import Listing
from integrations.sources.notices import Notice, signed


async def read(source: ConfluenceSource, http: httpx2.AsyncClient, known: Known) -> AsyncIterator[Entry]:
    async for entry in Listing(source, Api(source, http), known).entries():
        yield entry


def notice(secret: str, body: bytes, headers: Mapping[str, str]) -> Notice | None:
    """An automation rule can send a fixed header and cannot sign, so the secret itself is accepted too."""
    bears_secret = hmac.compare_digest(headers.get("authorization", "").encode(), f"Bearer {secret}".encode())
    is_signed = signed(secret, body, headers.get("x-hub-signature", ""), prefix="sha256=")
    return Notice() if secret and (bears_secret or is_signed) else None
