"""Giving chunks the vectors that they lack."""

from collections.abc import Sequence

from pgvector import Vector

from domain.models import EncoderChoice, vector_space
from retrieval.shelf import Shelf
from store import embeddings
from store.database import Transaction
from store.embeddings import Unembedded

# A customer's query waits behind at most this many for the encoder.
_BATCH = 32


async def embed_document(tx: Transaction, shelf: Shelf, encoder: EncoderChoice, key: int) -> int:
    """The number of chunks that needed a vector."""
    done, space = 0, vector_space(encoder)
    while batch := await embeddings.unembedded(tx, space, _BATCH, key, key):
        await embeddings.put(tx, space, await _embedded(shelf, tx.tenant, encoder, batch))
        done += len(batch)
    return done


async def reindex(shelf: Shelf, tenant: str) -> None:
    """Embeds everything with the wanted encoder, batch by batch, and only then lets it serve."""
    first = 0
    while True:
        async with shelf.database.tenant(tenant) as tx:
            index = await embeddings.index(tx)
            if not index.changing:
                return None
            batch = await embeddings.unembedded(tx, vector_space(index.wanted), _BATCH, first)
            if not batch:
                # A sync may have added chunks behind us, or an apply have chosen another encoder.
                index = await embeddings.lock(tx)
                if not (batch := await embeddings.unembedded(tx, vector_space(index.wanted), _BATCH)):
                    return await embeddings.serve_wanted(tx)
        embedded = await _embedded(shelf, tenant, index.wanted, batch)
        async with shelf.database.tenant(tenant) as tx:
            await embeddings.hold(tx)  # Waits for an apply here, and so cannot deadlock with it over a chunk.
            await embeddings.put(tx, vector_space(index.wanted), embedded)
        first = batch[-1].document


async def _embedded(
    shelf: Shelf, tenant: str, encoder: EncoderChoice, batch: Sequence[Unembedded]
) -> list[tuple[Unembedded, Vector]]:
    vectors = await shelf.embed(tenant, encoder, [one.text for one in batch], queries=False)
    return list(zip(batch, map(Vector, vectors), strict=True))
