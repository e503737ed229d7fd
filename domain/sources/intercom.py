"""Intercom's help centre as a source of knowledge."""

from typing import Literal

from pydantic import HttpUrl

from domain.access import Visibility
from domain.sources.base import RemoteSource
from domain.tables import Variable


class IntercomSource(RemoteSource):
    kind: Literal["intercom"]
    token_env: Variable
    base_url: HttpUrl = HttpUrl("https://api.intercom.io")
    visibility: Visibility = Visibility.PUBLIC
    """Each article's own audience narrows it."""
