"""Decides who gets a turn."""

from dataclasses import dataclass

from temporalio import activity

from activities.once import once
from domain.outcomes import Step
from domain.routing import Decision, decide
from domain.temporal import TurnRef
from domain.turns import Turn
from store import conversations
from store.database import Database


@dataclass(frozen=True)
class ChooseRoute:
    database: Database

    @activity.defn(name=Step.ROUTE.value)
    async def run(self, ref: TurnRef) -> Decision:
        turn = await once(self.database, ref, Step.ROUTE, self._decide)
        assert turn.work.decision
        return turn.work.decision

    async def _decide(self, turn: Turn) -> Decision:
        assert turn.work.classification
        async with self.database.tenant(turn.conversation.tenant) as tx:
            taken_over = await conversations.taken_over(tx, turn)
        return decide(turn.work.classification, turn.settings, taken_over=taken_over)
