"""The settings that every kind of knowledge source has."""

from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from pydantic import Field

from domain.access import Access, Grant, Visibility, stricter
from domain.knowledge import Document
from domain.tables import Name, Table, Variable
from domain.text import storable

MAX_TITLE = 200


def zoned(moment: datetime | None, zone: ZoneInfo) -> datetime | None:
    return moment and moment.replace(tzinfo=moment.tzinfo or zone)


class Source(Table):
    name: Name
    kind: str
    visibility: Visibility
    plans: tuple[Grant, ...] = ()
    roles: tuple[Grant, ...] = ()
    locale: str | None = None
    version: str | None = None
    review_only: bool = False
    old_after_days: int = Field(365, ge=1, le=36_500)
    publish_at: datetime | None = None
    hold: dict[str, datetime] = {}  # noqa: RUF012 (pydantic copies defaults)
    """When single documents may first be read, by id or URL."""

    def access(self, ceiling: Visibility) -> Access:
        return Access(visibility=stricter(self.visibility, ceiling), plans=self.plans, roles=self.roles)

    def held_until(
        self, document: str, url: str | None, zone: ZoneInfo, own: datetime | None = None
    ) -> datetime | None:
        holds = own, self.publish_at, self.hold.get(document), self.hold.get(url or "")
        return max(filter(None, (zoned(hold, zone) for hold in holds)), default=None)

    def document(
        self, document: str, title: str, text: str, *, ceiling: Visibility = Visibility.PUBLIC, **fields: Any
    ) -> Document:
        """A document with this source's audience, or a narrower one where the service restricts it to `ceiling`."""
        given = {name: storable(value) if type(value) is str else value for name, value in fields.items() if value}
        return Document(
            source=self.name,
            id=storable(document),
            title=storable(" ".join(title.split())[:MAX_TITLE]),
            text=storable(text),
            access=self.access(ceiling),
            ceiling=ceiling,
            **{"url": None, "locale": self.locale, "version": self.version, **given},
        )


class RemoteSource(Source):
    """Read by the workers on a schedule. Other sources are files, which only `apply` reads."""

    sync_minutes: float = Field(60, ge=0.01, le=60 * 24 * 31)
    webhook_secret_env: Variable | None = None
