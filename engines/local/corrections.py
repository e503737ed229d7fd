"""Finding the answer that staff gave to this same question."""

import asyncio
from dataclasses import dataclass

from pgvector import Vector

from domain.memory import Correction
from engines.local.writing.question import is_opposite, read_question
from retrieval.encoders import Encoder
from store import memory
from store.database import Transaction

_SAME_QUESTION = 0.85


@dataclass(frozen=True)
class Corrections:
    encoder: Encoder

    async def of(self, tx: Transaction, customer: str | None, message: str) -> Correction | None:
        if not await memory.has_corrections(tx, customer):
            return None
        asked = _request(message)
        near = await memory.near_corrections(tx, customer, await self._embed(asked), _SAME_QUESTION)
        return next((one for one in near if not is_opposite(asked, one.question)), None)

    async def add(self, tx: Transaction, customer: str | None, message: str, answer: str) -> Correction:
        asked = _request(message)
        return await memory.correct(tx, customer, asked, await self._embed(asked), answer)

    async def _embed(self, question: str) -> Vector:
        return Vector((await asyncio.to_thread(self.encoder.embed, [question]))[0])


def _request(message: str) -> str:
    return read_question(message, "", "").request or message
