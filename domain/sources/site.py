"""A public help site."""

from typing import Literal

from pydantic import HttpUrl

from domain.access import Visibility
from domain.sources.base import RemoteSource


class SiteSource(RemoteSource):
    kind: Literal["site"]
    url: HttpUrl
    visibility: Visibility = Visibility.PUBLIC
