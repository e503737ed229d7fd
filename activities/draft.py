"""Writes a draft from what was gathered, or abstains."""

import asyncio
from dataclasses import dataclass

from temporalio import activity

from activities.once import once
from domain.drafts import Brief, Draft
from domain.outcomes import Step
from domain.temporal import Round
from domain.turns import Turn
from engines.local.writer import LocalWriter
from store.database import Database


@dataclass(frozen=True)
class WriteDraft:
    database: Database
    writer: LocalWriter

    @activity.defn(name=Step.DRAFT.value)
    async def run(self, attempt: Round) -> bool:
        """Whether there is a draft."""
        turn = await once(self.database, attempt.turn, Step.DRAFT, self._write, attempt.number)
        return turn.work.drafts[attempt.number] is not None

    async def _write(self, turn: Turn) -> Draft | None:
        brief = Brief(
            question=turn.question,
            subject=turn.subject,
            passages=turn.work.passages,
            account=turn.work.account,
            history=turn.work.history,
            refusals=turn.work.refusals,
        )
        return await asyncio.to_thread(self.writer.write, brief, turn.settings.replies)
