"""The module that reads each kind of remote source."""

from collections.abc import AsyncIterator, Mapping
from importlib import import_module
from typing import Any, Protocol

import httpx2

from domain.listings import Entry, Known
from domain.sources.base import RemoteSource
from integrations.sources.notices import Notice


class Connector(Protocol):
    def read(self, source: Any, http: httpx2.AsyncClient, known: Known) -> AsyncIterator[Entry]: ...

    def notice(self, secret: str, body: bytes, headers: Mapping[str, str]) -> Notice | None:
        """None unless the service signed the request."""


def connector(source: RemoteSource) -> Connector:
    """Imported on first use, since each brings its own parsers."""
    return import_module(f"integrations.sources.{source.kind}")
