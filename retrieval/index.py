"""Bringing a source's documents into the index, embedding only those that changed."""

import asyncio
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import PurePosixPath

from pgvector import Vector

from domain.access import Access, Visibility
from domain.knowledge import Document
from retrieval.chunking import Section, split
from retrieval.encoders import Encoder
from retrieval.terms import terms
from store import knowledge
from store.database import Transaction

_OPEN_TO_ALL = Access(visibility=Visibility.PUBLIC)


@dataclass(frozen=True)
class Indexed:
    documents: int
    changed: int
    removed: int


def public_links(documents: Iterable[Document]) -> dict[str, str]:
    """URLs by id, with and without its extension. A reply never links to a restricted document."""
    return {
        path: document.url
        for document in documents
        if document.url and document.access == _OPEN_TO_ALL
        for path in (document.id, document.id.removesuffix(PurePosixPath(document.id).suffix))
    }


async def index_source(
    tx: Transaction, encoder: Encoder, source: str, documents: Iterable[Document], links: Mapping[str, str]
) -> Indexed:
    """`documents` is the whole source: whatever it lacks is removed."""
    stale = await knowledge.digests(tx, source)
    total = changed = 0
    for document in documents:
        total += 1
        sections = split(document, encoder.count_tokens, links.get)
        digest = sha256(repr((encoder.name, document, sections)).encode()).hexdigest()
        if stale.pop(document.id, None) != digest:
            changed += 1
            chunks = await asyncio.to_thread(_chunks, encoder, document.title, sections)
            await knowledge.put(tx, document, digest, [(one.headings, one.text) for one in sections], chunks)
    return Indexed(total, changed, await knowledge.remove(tx, source, stale))


def _chunks(encoder: Encoder, title: str, sections: Sequence[Section]) -> list[knowledge.Chunk]:
    # A window often makes sense only under its headings.
    windows = [
        (number, f"{' > '.join((title, *section.headings))}\n{window}")
        for number, section in enumerate(sections)
        for window in section.windows
    ]
    if not windows:
        return []
    embeddings = encoder.embed([text for _, text in windows])
    return [
        knowledge.Chunk(number, text, Counter(terms(text)), Vector(embedding))
        for (number, text), embedding in zip(windows, embeddings, strict=True)
    ]
