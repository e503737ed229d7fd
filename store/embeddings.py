"""The chunks' vectors, and which encoder's are being searched."""

from collections.abc import Iterable
from dataclasses import dataclass

from pgvector import Vector
from pydantic_core import to_json

from domain.models import EncoderChoice, vector_space
from domain.values import Value
from store.database import Transaction


class Index(Value):
    serving: EncoderChoice
    wanted: EncoderChoice

    @property
    def changing(self) -> bool:
        return vector_space(self.serving) != vector_space(self.wanted)


@dataclass(frozen=True)
class Unembedded:
    document: int
    chunk: int
    text: str


async def index(tx: Transaction) -> Index:
    return Index(**await tx.one("SELECT serving, wanted FROM indexes WHERE tenant = %(tenant)s"))


async def is_changing(tx: Transaction) -> bool:
    row = await tx.first("SELECT serving, wanted FROM indexes WHERE tenant = %(tenant)s")
    return row is not None and Index(**row).changing


async def hold(tx: Transaction) -> Index:
    """For a writer of chunks: the serving encoder stays the same until the transaction ends."""
    return Index(**await tx.one("SELECT serving, wanted FROM indexes WHERE tenant = %(tenant)s FOR SHARE"))


async def lock(tx: Transaction) -> Index:
    """Waits for every writer of chunks, and keeps new ones out."""
    return Index(**await tx.one("SELECT serving, wanted FROM indexes WHERE tenant = %(tenant)s FOR UPDATE"))


async def want(tx: Transaction, encoder: EncoderChoice) -> Index:
    """An encoder that needs no re-index serves at once. Takes the same lock as `lock`."""
    row = await tx.one(
        """INSERT INTO indexes VALUES (%(tenant)s, %(encoder)s, %(encoder)s)
           ON CONFLICT (tenant) DO UPDATE SET wanted = excluded.wanted RETURNING serving, wanted""",
        encoder=to_json(encoder).decode(),
    )
    if not (Index(**row).changing and await unembedded(tx, vector_space(encoder), 1)):
        await serve_wanted(tx)
    return await index(tx)


async def serve_wanted(tx: Transaction) -> None:
    await tx.execute("UPDATE indexes SET serving = wanted WHERE tenant = %(tenant)s")


async def unembedded(tx: Transaction, space: str, limit: int, first: int = 0, last: int = 2**62) -> list[Unembedded]:
    """Chunks with no vector in this space, in the documents whose keys lie between `first` and `last`."""
    rows = await tx.rows(
        """SELECT document, chunk, text FROM chunks c
           WHERE tenant = %(tenant)s AND document BETWEEN %(first)s AND %(last)s
             AND NOT EXISTS (SELECT FROM embeddings e
                             WHERE (e.tenant, e.document, e.chunk) = (c.tenant, c.document, c.chunk)
                               AND space = %(space)s OFFSET 0)
           ORDER BY document, chunk LIMIT %(limit)s""",
        space=space,
        limit=limit,
        first=first,
        last=last,
    )
    return [Unembedded(**row) for row in rows]


async def put(tx: Transaction, space: str, embedded: Iterable[tuple[Unembedded, Vector]]) -> None:
    """Passes over a chunk that was removed while it was being embedded."""
    await tx.execute_many(
        """INSERT INTO embeddings
           SELECT tenant, document, chunk, %(space)s, %(embedding)s::vector FROM chunks
           WHERE tenant = %(tenant)s AND document = %(document)s AND chunk = %(chunk)s FOR KEY SHARE
           ON CONFLICT DO NOTHING""",
        (
            {"space": space, "document": one.document, "chunk": one.chunk, "embedding": vector.to_text()}
            for one, vector in embedded
        ),
    )


async def progress(tx: Transaction, space: str) -> float:
    """The share of the chunks that have a vector in this space."""
    row = await tx.one(
        """SELECT (SELECT count(*) FROM embeddings WHERE tenant = %(tenant)s AND space = %(space)s) AS done,
                  (SELECT count(*) FROM chunks WHERE tenant = %(tenant)s) AS chunks""",
        space=space,
    )
    return float(row["done"] / row["chunks"]) if row["chunks"] else 1


async def prune(tx: Transaction) -> None:
    held = await hold(tx)
    await tx.execute(
        "DELETE FROM embeddings WHERE tenant = %(tenant)s AND space NOT IN (%(serving)s, %(wanted)s)",
        serving=vector_space(held.serving),
        wanted=vector_space(held.wanted),
    )
