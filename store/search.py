"""Finding a query's candidates among the documents that are within reach."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields

from pgvector import Vector
from pydantic_core import to_json

from domain.access import Reader
from domain.knowledge import Passage
from domain.search import SearchSettings
from store.database import Transaction
from store.readable import Reach, values

# Every statistic comes from the readable documents alone, so that a score reveals nothing about the others.
# A term's rarity is counted in documents: a long article that repeats a word does not make it common.
# BM25's b is 0.75. Its k1 is 1.2 for a window, and 4 for a document, where repetition says more.
_BM25 = """
    sizes AS MATERIALIZED (
        SELECT document, sum(length)::float AS length, count(*) AS windows FROM chunks
        WHERE tenant = %(tenant)s AND document IN (SELECT key FROM readable) GROUP BY document),
    corpus AS MATERIALIZED (
        SELECT count(*)::float AS size, greatest(avg(length), 1) AS of_a_document,
               greatest(sum(length) / sum(windows)::float, 1) AS of_a_window FROM sizes),
    asked AS (
        SELECT * FROM unnest(%(terms)s::text[], %(latest)s::float[], %(earlier)s::float[], %(exact)s::text[])
        WITH ORDINALITY AS asked (term, latest, earlier, exact, number)),
    matches AS MATERIALIZED (
        SELECT number, document, chunk, count, length
        FROM asked, LATERAL (SELECT * FROM postings p WHERE tenant = %(tenant)s AND p.term = asked.term OFFSET 0) p
        WHERE (document IN (SELECT key FROM readable)) IS TRUE),
    by_document AS MATERIALIZED (SELECT number, document, sum(count)::float AS count FROM matches GROUP BY 1, 2),
    weights AS MATERIALIZED (
        SELECT number, latest * idf AS latest, earlier * idf AS earlier, exact
        FROM (SELECT number, count(*)::float AS holders FROM by_document GROUP BY number) h JOIN asked USING (number),
             corpus, ln(1 + (size - holders + 0.5) / (holders + 0.5)) AS idf),
    in_windows AS MATERIALIZED (
        SELECT document, chunk, array_agg(exact) FILTER (WHERE exact IS NOT NULL) AS exact,
               sum(latest * count * 2.2 / (count + 0.3 + 0.9 * length / of_a_window)) AS bm25
        FROM matches JOIN weights USING (number), corpus WHERE latest > 0 GROUP BY document, chunk),
    in_documents AS MATERIALIZED (
        SELECT document, sum(latest * part) AS latest, sum(earlier * part) AS earlier
        FROM by_document JOIN weights USING (number) JOIN sizes USING (document), corpus,
             LATERAL (SELECT count * 5 / (count + 1 + 3 * length / of_a_document) AS part) p
        GROUP BY document)"""

# The vector scan is exact: an approximate index loses a small tenant's rows among a large one's.
# Each score then runs up to 1 for the best, from 0 for no shared term or for the average cosine.
_SCORES = """
    dense AS MATERIALIZED (
        SELECT document, chunk, -(embedding <#> %(latest_vector)s::vector) AS latest,
               coalesce(-(embedding <#> %(earlier_vector)s::vector), 0) AS earlier
        FROM embeddings WHERE tenant = %(tenant)s AND space = %(space)s AND document IN (SELECT key FROM readable)),
    scale AS MATERIALIZED (
        SELECT * FROM
            (SELECT avg(latest) AS usual, max(latest) AS best, avg(earlier) AS usual_earlier,
                    max(earlier) AS best_earlier FROM dense) v,
            (SELECT greatest(max(bm25), 1e-9) AS top_window FROM in_windows) w,
            (SELECT greatest(max(latest), 1e-9) AS top, greatest(max(earlier), 1e-9) AS top_earlier
             FROM in_documents) d),
    scored AS MATERIALIZED (
        SELECT document, chunk, coalesce(exact, '{}') AS exact, (%(priority)s::jsonb ->> r.type)::float AS priority,
               coalesce(bm25 / top_window, 0) AS window_words,
               coalesce(d.latest / top, 0) AS document_words,
               coalesce((v.latest - usual + 1e-6) / (best - usual + 1e-6), 0) AS meaning,
               coalesce(d.earlier / top_earlier, 0) AS earlier_words,
               coalesce((v.earlier - usual_earlier) / (best_earlier - usual_earlier + 1e-6), 0) AS earlier_meaning
        FROM dense v FULL JOIN in_windows USING (document, chunk) LEFT JOIN in_documents d USING (document)
        JOIN readable r ON r.key = document, scale)"""

# The last list keeps a few long documents from filling all the others.
_BEST = """
    best AS (
        (SELECT * FROM scored
         ORDER BY priority * (window_words + document_words + cardinality(exact)) DESC, chunk LIMIT %(limit)s)
        UNION (SELECT * FROM scored ORDER BY priority * meaning DESC, chunk LIMIT %(limit)s)
        UNION (SELECT * FROM scored WHERE %(follows)s
               ORDER BY priority * (window_words + document_words + 2 * earlier_words) DESC, chunk LIMIT %(limit)s)
        UNION (SELECT * FROM scored WHERE %(follows)s
               ORDER BY priority * (meaning + 2 * earlier_meaning) DESC, chunk LIMIT %(limit)s)
        UNION (SELECT * FROM (SELECT DISTINCT ON (document) * FROM scored ORDER BY document, meaning DESC, chunk) s
               ORDER BY priority * (meaning + document_words + earlier_words) DESC, chunk LIMIT %(documents)s))
    SELECT d.source, d.id AS document, d.title, d.url, d.type, d.updated_at, s.headings, s.text, c.text AS window_text,
           exact, window_words, document_words, meaning, earlier_words, earlier_meaning,
           top_window / ln(1 + size) AS strength, coalesce((1 - scale.best) / (1 - usual + 1e-6), 1) AS distance
    FROM best b JOIN readable d ON d.key = b.document, scale, corpus,
    LATERAL (SELECT * FROM chunks c
             WHERE (c.tenant, c.document, c.chunk) = (%(tenant)s, b.document, b.chunk) OFFSET 0) c,
    LATERAL (SELECT * FROM sections s
             WHERE (s.tenant, s.document, s.section) = (c.tenant, c.document, c.section) OFFSET 0) s
    ORDER BY d.source, d.id, c.section, c.chunk"""
_DOCUMENTS = 10
# The planner can only guess these joins' sizes. A nested loop that it chose, or compiling them, could take seconds.
_PLANNING = """SELECT set_config('enable_nestloop', 'off', true), set_config('jit', 'off', true),
                      set_config('work_mem', '32MB', true)"""


@dataclass(frozen=True)
class Probe:
    terms: Mapping[str, float]
    vector: Vector | None


@dataclass(frozen=True)
class Candidate:
    """A window and its scores. `words` are by BM25, and `meaning` is by cosine."""

    passage: Passage
    window_text: str
    exact: list[str]
    """Those of the query's codes and names that it holds."""
    window_words: float
    document_words: float
    meaning: float
    earlier_words: float
    earlier_meaning: float


@dataclass(frozen=True)
class Found:
    candidates: list[Candidate]
    strength: float
    """The latest message's best BM25 score. One word that only one document has is worth about 1."""
    distance: float
    """From the latest message to its nearest window, as a share of the way to the average one."""


async def candidates(
    tx: Transaction,
    reader: Reader,
    reach: Reach,
    settings: SearchSettings,
    space: str,
    latest: Probe,
    earlier: Probe,
    exact: Collection[str],
) -> Found | None:
    """The best windows by BM25 and the best by cosine, for the latest message alone and with the earlier ones."""
    terms = sorted({*latest.terms, *earlier.terms})
    await tx.execute(_PLANNING)
    rows = await tx.rows(
        f"WITH {reach.documents}, {_BM25}, {_SCORES}, {_BEST}",
        **values(reader),
        terms=terms,
        latest=[float(latest.terms.get(term, 0)) for term in terms],
        earlier=[float(earlier.terms.get(term, 0)) for term in terms],
        exact=[term if term in exact else None for term in terms],
        space=space,
        latest_vector=latest.vector and latest.vector.to_text(),
        earlier_vector=earlier.vector and earlier.vector.to_text(),
        follows=bool(earlier.terms or earlier.vector),
        priority=to_json(settings.priority).decode(),
        limit=settings.candidates,
        documents=max(_DOCUMENTS, settings.passages),
    )
    scores = [field.name for field in fields(Candidate)[1:]]
    found = [Candidate(Passage(**row, score=0), *(row[name] for name in scores)) for row in rows]
    return Found(found, rows[0]["strength"], rows[0]["distance"]) if rows else None


async def ids_within_reach(tx: Transaction, reader: Reader, reach: Reach, ids: Collection[str]) -> set[str]:
    rows = await tx.rows(
        f"WITH {reach.documents} SELECT id FROM readable WHERE id = ANY(%(ids)s)", **values(reader), ids=list(ids)
    )
    return {row["id"] for row in rows}


async def count_chunks(tx: Transaction) -> int:
    return int((await tx.one("SELECT count(*) FROM chunks WHERE tenant = %(tenant)s"))["count"])
