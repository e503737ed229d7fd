"""Finding a query's candidates among the documents that are within reach."""

from collections.abc import Collection
from dataclasses import dataclass

from pgvector import Vector

from domain.access import Reader
from domain.knowledge import Passage
from store.database import Transaction
from store.readable import Reach, values

# BM25's statistics come from the readable chunks too, so that a score reveals nothing about the others.
# The vector scan is exact: an approximate index loses a small tenant's rows among a large one's.
_CANDIDATES = """
    dense AS MATERIALIZED (
        SELECT document, chunk, -(embedding <#> %(embedding)s::vector) AS cosine FROM embeddings
        WHERE tenant = %(tenant)s AND space = %(space)s AND document IN (SELECT key FROM readable)),
    corpus AS MATERIALIZED (
        SELECT count(*)::float AS size, avg(length)::float AS mean_length FROM chunks
        WHERE tenant = %(tenant)s AND document IN (SELECT key FROM readable)),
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
        SELECT document, chunk, coalesce(cosine, 0) AS cosine, coalesce(bm25, 0) AS bm25
        FROM dense FULL JOIN lexical USING (document, chunk)),
    best AS (
        (SELECT * FROM scored ORDER BY cosine DESC LIMIT %(limit)s)
        UNION
        (SELECT * FROM scored WHERE bm25 > 0 ORDER BY bm25 DESC LIMIT %(limit)s))
    SELECT d.source, d.id AS document, d.title, d.url, d.type, d.updated_at, s.headings, s.text,
           c.text AS chunk, cosine, bm25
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
    tx: Transaction, reader: Reader, reach: Reach, terms: Collection[str], space: str, embedding: Vector, limit: int
) -> list[Candidate]:
    """The best chunks by BM25 and the best by cosine, each with both scores."""
    rows = await tx.rows(
        f"WITH {reach.documents}, {_CANDIDATES}",
        **values(reader),
        terms=list(terms),
        space=space,
        embedding=embedding.to_text(),
        limit=limit,
    )
    return [Candidate(Passage(**row, score=0), row["chunk"], row["cosine"], row["bm25"]) for row in rows]


async def ids_within_reach(tx: Transaction, reader: Reader, reach: Reach, ids: Collection[str]) -> set[str]:
    rows = await tx.rows(
        f"WITH {reach.documents} SELECT id FROM readable WHERE id = ANY(%(ids)s)", **values(reader), ids=list(ids)
    )
    return {row["id"] for row in rows}


async def count_chunks(tx: Transaction) -> int:
    return int((await tx.one("SELECT count(*) FROM chunks WHERE tenant = %(tenant)s"))["count"])
