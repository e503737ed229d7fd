"""Records that a turn gets no reply, and why."""

from dataclasses import dataclass

from temporalio import activity

from domain.outcomes import Outcome, Step
from domain.temporal import TurnRef
from store import turns
from store.database import Database


@dataclass(frozen=True)
class Silence:
    database: Database

    @activity.defn(name=Step.SILENCE.value)
    async def run(self, ref: TurnRef) -> None:
        async with self.database.tenant(ref.tenant) as tx:
            turn = await turns.lock(tx, ref)
            assert turn.work.decision
            if turn.outcome is None:
                await turns.settle(tx, turn.id, Outcome.SILENCED, turn.work.decision.reason)
