"""Reading the index as one reader. Every query starts from the documents that they may read."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from pgvector import Vector

from domain.access import Reader
from domain.knowledge import Citation, Passage
from store.database import Transaction

_READABLE = """
    readable AS MATERIALIZED (
        SELECT key, source, id, title, url FROM documents
        WHERE tenant = %(tenant)s AND (%(staff)s OR (
            (visibility = 'public' OR (visibility = 'customer_internal' AND %(customer)s))
            AND (plans = '{}' OR %(plan)s = ANY(plans))
            AND (roles = '{}' OR roles && %(roles)s::text[]))))"""

# BM25's statistics come from the readable chunks too, so that a score reveals nothing about the others.
# The vector scan is exact: an approximate index loses a small tenant's rows among a large one's.
_CANDIDATES = f"""
    WITH {_READABLE},
    dense AS MATERIALIZED (
        SELECT document, chunk, length, -(embedding <#> %(embedding)s::vector) AS cosine
        FROM chunks WHERE tenant = %(tenant)s AND document IN (SELECT key FROM readable)),
    corpus AS MATERIALIZED (SELECT count(*)::float AS size, avg(length)::float AS mean_length FROM dense),
    matches AS (
        SELECT document, chunk, count, length, count(*) OVER (PARTITION BY term)::float AS frequency
        FROM postings
        WHERE tenant = %(tenant)s AND term = ANY(%(terms)s) AND document IN (SELECT key FROM readable)),
    lexical AS (
        SELECT document, chunk,
               sum(ln(1 + (size - frequency + 0.5) / (frequency + 0.5))
                   * count * 2.2 / (count + 1.2 * (0.25 + 0.75 * length / mean_length))) AS bm25
        FROM matches, corpus GROUP BY document, chunk),
    scored AS MATERIALIZED (
        SELECT document, chunk, cosine, coalesce(bm25, 0) AS bm25
        FROM dense FULL JOIN lexical USING (document, chunk)),
    best AS (
        (SELECT * FROM scored ORDER BY cosine DESC LIMIT %(limit)s)
        UNION
        (SELECT * FROM scored WHERE bm25 > 0 ORDER BY bm25 DESC LIMIT %(limit)s))
    SELECT d.source, d.id AS document, d.title, d.url, s.headings, s.text, c.text AS chunk, cosine, bm25
    FROM best
    JOIN readable d ON d.key = best.document
    JOIN chunks c ON (c.tenant, c.document, c.chunk) = (%(tenant)s, best.document, best.chunk)
    JOIN sections s ON (s.tenant, s.document, s.section) = (c.tenant, c.document, c.section)
    ORDER BY d.source, d.id, c.chunk"""


@dataclass(frozen=True)
class Candidate:
    passage: Passage
    chunk: str
    cosine: float
    bm25: float


async def candidates(
    tx: Transaction, reader: Reader, terms: Collection[str], embedding: Vector, limit: int
) -> list[Candidate]:
    """The best chunks by BM25 and the best by cosine, each with both scores."""
    rows = await tx.rows(_CANDIDATES, **_values(reader), terms=list(terms), embedding=embedding.to_text(), limit=limit)
    return [Candidate(Passage(**row, score=0), row["chunk"], row["cosine"], row["bm25"]) for row in rows]


async def may_read(tx: Transaction, reader: Reader, citations: Collection[Citation]) -> bool:
    rows = await tx.rows(
        f"WITH {_READABLE} SELECT source, id FROM readable WHERE id = ANY(%(ids)s)",
        **_values(reader),
        ids=[citation.document for citation in citations],
    )
    readable = {(row["source"], row["id"]) for row in rows}
    return all((citation.source, citation.document) in readable for citation in citations)


def _values(reader: Reader) -> dict[str, Any]:
    return reader.model_dump(mode="json")
