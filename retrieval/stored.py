"""Carrying a folder's model through Postgres, to workers that never see the folder."""

import asyncio
from collections.abc import Iterator
from pathlib import Path

from domain.errors import NotFound, Unavailable
from domain.models import STORED
from retrieval import checkpoints
from store import models
from store.database import Transaction

_PIECE_BYTES = 4_000_000


def stored_name(checkpoint: Path) -> str:
    return STORED + checkpoints.content_digest(checkpoint)


async def store(tx: Transaction, name: str, checkpoint: Path) -> None:
    await models.put(tx, name, _pieces(checkpoint))


async def require_own(tx: Transaction, name: str) -> None:
    if not await models.has(tx, name):
        raise NotFound(f"Tenant `{tx.tenant}` has no model {name}.")


async def fetch(tx: Transaction, name: str, target: Path) -> None:
    await require_own(tx, name)
    async for piece in models.pieces(tx, name):
        await asyncio.to_thread(_append, target / piece.file, piece.content)
    # The machine's cache is shared by all tenants, so what enters it under a name must be what the name says.
    if await asyncio.to_thread(stored_name, target) != name:
        raise Unavailable(f"The database's copy of the model {name} is damaged.")


def _pieces(checkpoint: Path) -> Iterator[models.Piece]:
    for name, path in checkpoints.model_files(checkpoint).items():
        with path.open("rb") as stream:
            for number in range(path.stat().st_size // _PIECE_BYTES + 1):
                yield models.Piece(name, number, stream.read(_PIECE_BYTES))


def _append(file: Path, content: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("ab") as stream:
        stream.write(content)
