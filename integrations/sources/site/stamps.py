"""What is remembered of a page between syncs."""

import hashlib
from contextlib import suppress
from typing import Self

from pydantic import ValidationError

from domain.values import Value

# A page with more is fetched whole each time, which keeps all of a site's stamps small enough to hold.
MAX_LINK_CHARACTERS = 4_000


def digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:24]


class Stamp(Value):
    url: str
    title: str
    text: str
    """Both are digests, by which a page that answers 304 still counts against its duplicates."""
    etag: str = ""
    modified: str = ""
    lastmod: str = ""
    links: tuple[str, ...] = ()
    """What a 304 does not show. The start page's links are left out, since they are mostly every page's menu."""
    menu: str = ""
    """The digest of the links that were left out."""

    @classmethod
    def of(cls, stamp: str) -> Self | None:
        with suppress(ValidationError):
            return cls.model_validate_json(stamp)
        return None

    def written(self) -> str:
        fits = sum(map(len, self.links)) <= MAX_LINK_CHARACTERS
        stamp = self if fits else self.model_copy(update={"etag": "", "modified": "", "links": (), "menu": ""})
        return stamp.model_dump_json(exclude_defaults=True)

    def conditions(self) -> dict[str, str]:
        if self.etag:
            return {"if-none-match": self.etag}
        return {"if-modified-since": self.modified} if self.modified else {}
