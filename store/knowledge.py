"""Writing a tenant's documents to the index."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from pgvector import Vector

from domain.knowledge import Document
from store.database import Transaction


@dataclass(frozen=True)
class Chunk:
    section: int
    text: str
    terms: Counter[str]
    embedding: Vector


async def digests(tx: Transaction, source: str) -> dict[str, str]:
    rows = await tx.rows(
        "SELECT id, digest FROM documents WHERE tenant = %(tenant)s AND source = %(source)s", source=source
    )
    return {row["id"]: row["digest"] for row in rows}


async def remove(tx: Transaction, source: str, ids: Collection[str]) -> int:
    return await tx.execute(
        "DELETE FROM documents WHERE tenant = %(tenant)s AND source = %(source)s AND id = ANY(%(ids)s)",
        source=source,
        ids=list(ids),
    )


async def remove_other_sources(tx: Transaction, sources: Collection[str]) -> int:
    return await tx.execute(
        "DELETE FROM documents WHERE tenant = %(tenant)s AND source <> ALL(%(sources)s)", sources=list(sources)
    )


async def put(
    tx: Transaction,
    document: Document,
    digest: str,
    sections: Sequence[tuple[Sequence[str], str]],
    chunks: Sequence[Chunk],
) -> None:
    """Replaces a document. Each section is its headings and its text."""
    await remove(tx, document.source, [document.id])
    row = await tx.one(
        """INSERT INTO documents (tenant, source, id, title, url, visibility, plans, roles, locale, version, digest)
           VALUES (%(tenant)s, %(source)s, %(id)s, %(title)s, %(url)s, %(visibility)s, %(plans)s, %(roles)s,
                   %(locale)s, %(version)s, %(digest)s)
           RETURNING key""",
        **document.model_dump(exclude={"text", "access"}),
        **document.access.model_dump(mode="json"),
        digest=digest,
    )
    await tx.execute_many(
        "INSERT INTO sections VALUES (%(tenant)s, %(key)s, %(section)s, %(headings)s, %(text)s)",
        (
            {**row, "section": number, "headings": list(headings), "text": text}
            for number, (headings, text) in enumerate(sections)
        ),
    )
    await tx.execute_many(
        """WITH chunk AS (
               INSERT INTO chunks VALUES
                   (%(tenant)s, %(key)s, %(chunk)s, %(section)s, %(length)s, %(embedding)s, %(text)s))
           INSERT INTO postings
           SELECT %(tenant)s, term, %(key)s, %(chunk)s, count, %(length)s
           FROM unnest(%(terms)s::text[], %(counts)s::integer[]) AS counted (term, count)""",
        (
            {
                **row,
                "chunk": number,
                "section": chunk.section,
                "length": chunk.terms.total(),
                "embedding": chunk.embedding.to_text(),
                "text": chunk.text,
                "terms": list(chunk.terms),
                "counts": list(chunk.terms.values()),
            }
            for number, chunk in enumerate(chunks)
        ),
    )
