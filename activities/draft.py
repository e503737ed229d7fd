"""Writes a draft from what was gathered, or abstains."""

import asyncio
from dataclasses import dataclass

from temporalio import activity

from activities.once import once
from domain.drafts import Brief, Draft
from domain.knowledge import Passage
from domain.offers import upgrade_offer
from domain.outcomes import Step
from domain.temporal import Round
from domain.turns import Turn
from engines.local.writer import LocalWriter
from retrieval.library import Library
from store.database import Database


@dataclass(frozen=True)
class WriteDraft:
    database: Database
    writer: LocalWriter
    library: Library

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
        draft = await asyncio.to_thread(self.writer.write, brief, turn.settings.replies)
        return draft if draft or brief.refusals else await self._offer_upgrade(turn)

    async def _offer_upgrade(self, turn: Turn) -> Draft | None:
        settings, account = turn.settings, turn.work.account
        if not (settings.upgrade_url and account):
            return None

        async def answers(locked: list[Passage]) -> bool:
            trial = Brief(question=turn.question, subject=turn.subject, passages=tuple(locked))
            return await asyncio.to_thread(self.writer.write, trial, settings.replies) is not None

        if not await self.library.needs_upgrade(settings, turn.reader(account), turn.query(turn.work.history), answers):
            return None
        return Draft(text=upgrade_offer(settings), citations=(), engine="local", upgrade=True)
