"""Writing a tenant's documents to the index."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from hashlib import blake2b

from domain.access import locale_tag, version_tag
from domain.knowledge import Document
from domain.links import address
from store.database import Transaction

_THIS = "tenant = %(tenant)s AND document = %(key)s"
_COLUMNS = """title, url, address, type, visibility, ceiling, plans, roles, locale, version, updated_at, publish_at,
              flaws, sketch, digest, recipe, stamp"""


@dataclass(frozen=True)
class Chunk:
    section: int
    text: str
    terms: Counter[str]

    @property
    def key(self) -> int:
        return int.from_bytes(blake2b(self.text.encode(), digest_size=8).digest(), signed=True)


@dataclass(frozen=True)
class Prepared:
    document: Document
    digest: str
    sketch: list[int]
    sections: Sequence[tuple[Sequence[str], str]]
    """The headings and the text of each."""
    chunks: Sequence[Chunk]


async def stamps(tx: Transaction, source: str, recipe: str) -> dict[str, str | None]:
    """Every document's id, with its stamp if it has one that was made by this recipe."""
    rows = await tx.rows(
        """SELECT id, CASE WHEN recipe = %(recipe)s THEN nullif(stamp, '') END AS stamp FROM documents
           WHERE tenant = %(tenant)s AND source = %(source)s""",
        source=source,
        recipe=recipe,
    )
    return {row["id"]: row["stamp"] for row in rows}


async def remove(tx: Transaction, source: str, ids: Collection[str]) -> int:
    return await tx.execute(
        "DELETE FROM documents WHERE tenant = %(tenant)s AND source = %(source)s AND id = ANY(%(ids)s)",
        source=source,
        ids=list(ids),
    )


async def put(tx: Transaction, prepared: Prepared, recipe: str) -> tuple[int, bool]:
    """The document's key, and whether it is new or changed. Chunks whose text stays keep their vectors."""
    document = prepared.document
    derived = {
        "address": document.url and address(document.url),
        "locale": locale_tag(document.locale),
        "version": version_tag(document.version),
    }
    row = await tx.one(
        f"""WITH before AS (
                SELECT digest FROM documents WHERE tenant = %(tenant)s AND source = %(source)s AND id = %(id)s)
            INSERT INTO documents (tenant, source, id, {_COLUMNS})
            VALUES (%(tenant)s, %(source)s, %(id)s, %(title)s, %(url)s, %(address)s, %(type)s, %(visibility)s,
                    %(ceiling)s, %(plans)s, %(roles)s, %(locale)s, %(version)s, %(updated_at)s, %(publish_at)s,
                    %(flaws)s, %(sketch)s, %(digest)s, %(recipe)s, %(stamp)s)
            ON CONFLICT (tenant, source, id) DO UPDATE SET ({_COLUMNS}) = (SELECT {_COLUMNS} FROM (SELECT excluded.*) e)
            RETURNING key, digest IS DISTINCT FROM (SELECT digest FROM before) AS changed""",
        **document.model_dump(mode="json", exclude={"text", "access"}) | derived,
        **document.access.model_dump(mode="json"),
        sketch=prepared.sketch,
        digest=prepared.digest,
        recipe=recipe,
    )
    if row["changed"]:
        await _put_text(tx, row["key"], prepared.sections, {chunk.key: chunk for chunk in reversed(prepared.chunks)})
    return row["key"], row["changed"]


async def analyze(tx: Transaction) -> None:
    await tx.execute("SELECT analyze_knowledge()")


async def _put_text(
    tx: Transaction, key: int, sections: Sequence[tuple[Sequence[str], str]], chunks: Mapping[int, Chunk]
) -> None:
    await tx.execute(
        f"""WITH sections AS (DELETE FROM sections WHERE {_THIS}), postings AS (DELETE FROM postings WHERE {_THIS})
            DELETE FROM chunks WHERE {_THIS} AND chunk <> ALL(%(kept)s::bigint[])""",
        key=key,
        kept=list(chunks),
    )
    await tx.execute_many(
        "INSERT INTO sections VALUES (%(tenant)s, %(key)s, %(section)s, %(headings)s, %(text)s)",
        (
            {"key": key, "section": number, "headings": list(headings), "text": text}
            for number, (headings, text) in enumerate(sections)
        ),
    )
    await tx.execute_many(
        """WITH chunk AS (
               INSERT INTO chunks VALUES (%(tenant)s, %(key)s, %(chunk)s, %(section)s, %(length)s, %(text)s)
               ON CONFLICT (tenant, document, chunk) DO UPDATE SET section = excluded.section, length = excluded.length)
           INSERT INTO postings
           SELECT %(tenant)s, term, %(key)s, %(chunk)s, count, %(length)s
           FROM unnest(%(terms)b::text[], %(counts)b::integer[]) AS counted (term, count)""",
        (
            {
                "key": key,
                "chunk": name,
                "section": chunk.section,
                "length": chunk.terms.total(),
                "text": chunk.text,
                "terms": list(chunk.terms),
                "counts": list(chunk.terms.values()),
            }
            for name, chunk in chunks.items()
        ),
    )
