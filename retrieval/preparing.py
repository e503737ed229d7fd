"""From a document to what the index stores of it, apart from its vectors."""

import zlib
from collections.abc import Sequence
from hashlib import sha256

import numpy as np

from domain.knowledge import Document
from retrieval import prose
from retrieval.chunking import Count, Section, split
from retrieval.markdown import Link
from retrieval.terms import counted
from store.knowledge import Chunk, Prepared

# Raise this when parsing, chunking or terms change, so that stored documents are read again.
FORMAT = 3
_DESCRIPTION_CHARACTERS = 600
_PRIME = 2**31 - 1
# A seeded legacy generator, whose stream NumPy promises never to change.
_FACTORS, _SHIFTS = np.random.RandomState(0).randint(1, _PRIME, size=(2, 64), dtype=np.int64)


def prepare(document: Document, count_tokens: Count, link: Link) -> Prepared:
    sections = split(document, count_tokens, link)
    return Prepared(
        document=document,
        digest=sha256(repr((FORMAT, document.model_dump(exclude={"stamp"}), sections)).encode()).hexdigest(),
        sketch=_sketch(" ".join(section.text for section in sections)),
        sections=[(section.headings, section.text) for section in sections],
        chunks=_chunks(document, sections),
    )


def _chunks(document: Document, sections: Sequence[Section]) -> list[Chunk]:
    # A window often makes sense only under its headings.
    windows = [
        (number, f"{' > '.join((document.title, *section.headings))}\n{prose.without_addresses(window)}")
        for number, section in enumerate(sections)
        for window in section.windows
    ]
    if sections and (description := document.description[:_DESCRIPTION_CHARACTERS].strip()):
        windows.append((0, f"{document.title}\n{description}"))
    return [Chunk(number, text, counted(text)) for number, text in windows]


def _sketch(text: str) -> list[int]:
    """MinHash of the word triples."""
    if not (words := text.casefold().split()):
        return []
    triples = {" ".join(words[at : at + 3]) for at in range(max(len(words) - 2, 1))}
    hashes = np.array([zlib.crc32(triple.encode()) % _PRIME for triple in triples], np.int64)
    return [int(((hashes * factor + shift) % _PRIME).min()) for factor, shift in zip(_FACTORS, _SHIFTS, strict=True)]
