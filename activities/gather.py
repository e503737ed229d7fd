"""Collects what the writer will see. The three sources run side by side and fail separately."""

from dataclasses import dataclass

from temporalio import activity

from activities.once import once
from domain.access import Reader
from domain.accounts import Account
from domain.drafts import Remark
from domain.knowledge import Passage
from domain.outcomes import Step
from domain.temporal import TurnRef
from domain.turns import Turn
from retrieval.search import Search
from store import conversations, tenants
from store.database import Database


@dataclass(frozen=True)
class Gather:
    database: Database
    search: Search

    @activity.defn(name=Step.ACCOUNT.value)
    async def account(self, ref: TurnRef) -> None:
        await once(self.database, ref, Step.ACCOUNT, self._account)

    @activity.defn(name=Step.KNOWLEDGE.value)
    async def knowledge(self, ref: TurnRef) -> None:
        await once(self.database, ref, Step.KNOWLEDGE, self._knowledge)

    @activity.defn(name=Step.HISTORY.value)
    async def history(self, ref: TurnRef) -> None:
        await once(self.database, ref, Step.HISTORY, self._history)

    async def _account(self, turn: Turn) -> Account | None:
        async with self.database.tenant(turn.conversation.tenant) as tx:
            return await tenants.account(tx, turn.verified_sender)

    async def _knowledge(self, turn: Turn) -> list[Passage]:
        reader = Reader.holding(await self._account(turn))
        return await self.search(turn.conversation.tenant, reader, f"{turn.subject}\n{turn.question}".strip())

    async def _history(self, turn: Turn) -> list[Remark]:
        async with self.database.tenant(turn.conversation.tenant) as tx:
            return await conversations.history(tx, turn)
