"""A help desk's exports: its macros and its past conversations."""

from typing import Literal

from domain.access import Visibility
from domain.sources.base import Source


class MacrosSource(Source):
    kind: Literal["macros"]
    path: str
    visibility: Visibility = Visibility.AGENT_INTERNAL


class ConversationsSource(Source):
    kind: Literal["conversations"]
    path: str
    visibility: Visibility = Visibility.AGENT_INTERNAL
