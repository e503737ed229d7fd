"""Notion as a source of knowledge."""

from typing import Literal

from domain.access import Visibility
from domain.sources.base import RemoteSource
from domain.tables import Variable


class NotionSource(RemoteSource):
    kind: Literal["notion"]
    token_env: Variable
    visibility: Visibility = Visibility.AGENT_INTERNAL
