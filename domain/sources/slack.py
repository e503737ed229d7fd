"""Slack as a source of knowledge."""

import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, HttpUrl, model_validator

from domain.access import Visibility
from domain.sources.base import RemoteSource
from domain.tables import Phrase, Variable


def _channel_id(given: str) -> str:
    if found := re.fullmatch(r"(?:https://[\w.-]+/archives/)?([CG][A-Z0-9]+)/?", given.strip()):
        return found[1]
    raise ValueError('must be an id such as C0123ABCD, and not a name. Paste what "Copy link" gives for the channel')


ChannelId = Annotated[str, AfterValidator(_channel_id)]


class SlackSource(RemoteSource):
    kind: Literal["slack"]
    token_env: Variable
    channels: tuple[ChannelId, ...] = ()
    private_channels: tuple[ChannelId, ...] = ()
    """Named apart, so that a channel which turns private is not read on unnoticed."""
    days: int = Field(90, ge=1, le=36_500)
    min_words: int = Field(5, ge=1)
    recheck_minutes: float = Field(10, ge=0)
    redact: bool = True
    keep: tuple[Phrase, ...] = ()
    base_url: HttpUrl = HttpUrl("https://slack.com/api")
    visibility: Visibility = Visibility.AGENT_INTERNAL

    @model_validator(mode="after")
    def _names_a_channel(self) -> Self:
        if not self.channels and not self.private_channels:
            raise ValueError('Name the channels to read, as in `channels = ["C0123ABCD"]`.')
        return self
