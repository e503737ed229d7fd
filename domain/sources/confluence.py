"""Confluence as a source of knowledge."""

from typing import Literal

from pydantic import Field, HttpUrl, field_validator

from domain.access import Visibility
from domain.sources.base import RemoteSource
from domain.tables import Phrase, Variable

_LOOPBACK = ("localhost", "127.0.0.1", "[::1]")


class ConfluenceSource(RemoteSource):
    kind: Literal["confluence"]
    base_url: HttpUrl
    email: Phrase
    token_env: Variable
    spaces: tuple[Phrase, ...] = Field(min_length=1)
    """Keys. There is no default, because a space's own permissions are not read: naming one vouches for it."""
    staff_groups: tuple[Phrase, ...] = ()
    """Groups that all support staff belong to. A page restricted to one is read for staff, and others left out."""
    visibility: Visibility = Visibility.AGENT_INTERNAL

    @field_validator("base_url")
    @classmethod
    def _keeps_the_token_safe(cls, url: HttpUrl) -> HttpUrl:
        if url.username or url.password or (url.scheme != "https" and url.host not in _LOOPBACK):
            raise ValueError("Use an https address without a user name, such as https://example.atlassian.net.")
        return url

    @property
    def wiki(self) -> str:
        """The address up to and with `/wiki`, whichever page of the site was pasted."""
        address = str(self.base_url).partition("?")[0].partition("#")[0].rstrip("/")
        scheme, _, rest = address.partition("://")
        return f"{scheme}://{f'{rest}/'.partition('/wiki/')[0].rstrip('/')}/wiki"
