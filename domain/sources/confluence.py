"""Confluence as a source of knowledge."""

from typing import Literal

from domain.access import Visibility
from domain.sources.base import RemoteSource
from domain.tables import Variable


class ConfluenceSource(RemoteSource):
    kind: Literal["confluence"]
    token_env: Variable
    visibility: Visibility = Visibility.AGENT_INTERNAL
