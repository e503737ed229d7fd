"""A public help site."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field, HttpUrl, field_validator

from domain.access import Visibility
from domain.sources.base import RemoteSource


def _is_path(pattern: str) -> str:
    if not pattern.startswith(("/", "*")):
        raise ValueError("A pattern is a path without the host, such as `/blog/*`. Start it with / or *.")
    return pattern


PathPattern = Annotated[str, AfterValidator(_is_path)]


class SiteSource(RemoteSource):
    kind: Literal["site"]
    url: HttpUrl
    """A sitemap or a start page."""
    visibility: Visibility = Visibility.PUBLIC
    include: tuple[PathPattern, ...] = ()
    exclude: tuple[PathPattern, ...] = ()
    max_pages: int = Field(2_000, ge=1, le=100_000)
    pause_seconds: float = Field(0.1, ge=0, le=60)

    @field_validator("url")
    @classmethod
    def _is_public(cls, url: HttpUrl) -> HttpUrl:
        if url.username or url.password:
            raise ValueError("Only public sites are read. Take the user name and password out of the address.")
        return url
