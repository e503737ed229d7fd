"""The `[[sources]]` of a tenant's settings, a module for each kind."""

from typing import Annotated

from pydantic import Field

from domain.sources.confluence import ConfluenceSource
from domain.sources.exports import ConversationsSource, MacrosSource
from domain.sources.folder import FolderSource
from domain.sources.intercom import IntercomSource
from domain.sources.notion import NotionSource
from domain.sources.site import SiteSource
from domain.sources.slack import SlackSource

AnySource = Annotated[
    FolderSource
    | SiteSource
    | IntercomSource
    | NotionSource
    | ConfluenceSource
    | SlackSource
    | MacrosSource
    | ConversationsSource,
    Field(discriminator="kind"),
]
