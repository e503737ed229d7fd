"""Collects what the writer will see. The three sources run side by side and fail separately."""

import logging
from dataclasses import dataclass

from temporalio import activity

from activities.once import once
from domain.accounts import Account
from domain.drafts import Remark
from domain.knowledge import Passage, StaffPassage
from domain.outcomes import Step
from domain.temporal import TurnRef
from domain.turns import Turn
from retrieval.library import Library
from store import conversations, tenants
from store.database import Database

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Gather:
    database: Database
    library: Library

    @activity.defn(name=Step.ACCOUNT.value)
    async def account(self, ref: TurnRef) -> None:
        await once(self.database, ref, Step.ACCOUNT, self._account)

    @activity.defn(name=Step.KNOWLEDGE.value)
    async def knowledge(self, ref: TurnRef) -> None:
        await once(self.database, ref, Step.KNOWLEDGE, self._knowledge)

    @activity.defn(name=Step.HISTORY.value)
    async def history(self, ref: TurnRef) -> None:
        await once(self.database, ref, Step.HISTORY, self._history)

    @activity.defn(name=Step.GUIDANCE.value)
    async def guidance(self, ref: TurnRef) -> None:
        """For an escalation's note, so it runs only once no reply will be written."""
        await once(self.database, ref, Step.GUIDANCE, self._guidance)

    async def _account(self, turn: Turn) -> Account | None:
        async with self.database.tenant(turn.conversation.tenant) as tx:
            return await tenants.account(tx, turn.verified_sender)

    async def _knowledge(self, turn: Turn) -> list[Passage]:
        try:
            account = await self._account(turn)
        except Exception as error:  # noqa: BLE001 (whatever the cause, a reader of unknown standing is a stranger)
            _log.warning("Searching as a stranger, since the account look-up failed with %s", type(error).__name__)
            account = None
        return await self.library.passages(turn.settings, turn.reader(account), turn.query(await self._history(turn)))

    async def _guidance(self, turn: Turn) -> list[StaffPassage]:
        return await self.library.for_staff(turn.settings, turn.query(await self._history(turn)))

    async def _history(self, turn: Turn) -> list[Remark]:
        async with self.database.tenant(turn.conversation.tenant) as tx:
            return await conversations.history(tx, turn)
