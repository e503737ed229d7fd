"""Who may read a page, by its own restrictions and those of everything above it."""

from dataclasses import dataclass, field
from itertools import pairwise

from domain.access import Visibility, stricter
from domain.errors import Refused
from integrations.sources.confluence.api import Api, Content, Page


class Unverifiable(Exception):
    """Confluence will not show what decides a page's audience."""


@dataclass
class Audiences:
    """Lasts one sync, and asks about each page or folder once."""

    api: Api
    staff_groups: tuple[str, ...]
    _parents: dict[str, Content | None] = field(default_factory=dict)
    _ceilings: dict[str, Visibility | None] = field(default_factory=dict)

    def note(self, page: Page) -> None:
        """A listing that names a parent saves a call. One that names none is not taken at its word."""
        if page.parent and page.parent_type:
            self._parents[page.id] = Content(id=page.parent, type=page.parent_type)

    async def ceiling(self, page: Page) -> Visibility | None:
        """The widest audience that it may have, or None if it is not even for all staff."""
        ceiling, seen = Visibility.PUBLIC, set()
        content: Content | None = Content(id=page.id)
        while content:
            if content.id in seen:
                raise Refused("Its ancestors form a circle, as they can while pages are being moved.")
            seen.add(content.id)
            if (own := await self._own(content)) is None:
                return None
            ceiling = stricter(ceiling, own)
            content = await self._parent(content)
        return ceiling

    async def _own(self, content: Content) -> Visibility | None:
        if content.id not in self._ceilings:
            if (restrictions := await self.api.restrictions(content)) is None:
                raise Unverifiable(f"the restrictions of {content.type} {content.id}")
            names = {str(group.get(key, "")).casefold() for group in restrictions.groups for key in ("name", "id")}
            if not restrictions.users and not restrictions.groups:
                self._ceilings[content.id] = Visibility.PUBLIC
            else:
                for_staff = any(group.casefold() in names for group in self.staff_groups)
                self._ceilings[content.id] = Visibility.AGENT_INTERNAL if for_staff else None
        return self._ceilings[content.id]

    async def _parent(self, content: Content) -> Content | None:
        if content.id not in self._parents:
            if (ancestors := await self.api.ancestors(content)) is None:
                raise Unverifiable(f"the ancestors of {content.type} {content.id}")
            # The list may stop short of the top, so its highest entry is asked about in its turn.
            self._parents |= {child.id: parent for parent, child in pairwise(ancestors)}
            self._parents[content.id] = ancestors[-1] if ancestors else None
        return self._parents[content.id]
