"""A tenant's documents and the passages found in them."""

from domain.access import Access
from domain.values import Value


class Document(Value):
    source: str
    id: str
    title: str
    url: str | None
    access: Access
    locale: str | None = None
    version: str | None = None
    text: str
    """Markdown, without front matter."""


class Citation(Value):
    source: str
    document: str
    title: str
    url: str | None


class Passage(Value):
    """A section of a document, as a search returns it."""

    source: str
    document: str
    title: str
    url: str | None
    headings: tuple[str, ...] = ()
    """The headings above the section, outermost first, without the title."""
    text: str
    score: float

    @property
    def citation(self) -> Citation:
        return Citation(source=self.source, document=self.document, title=self.title, url=self.url)
