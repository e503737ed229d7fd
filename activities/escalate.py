"""Hands a turn to a person, with a note."""

from dataclasses import dataclass

from temporalio import activity

from domain.notes import write_note
from domain.outcomes import Delivery, Outcome, Reason, Staff, Step
from domain.temporal import Handover
from domain.turns import Escalation, Turn
from store import conversations, escalations, outbox, tenants, turns
from store.database import Database, Transaction


@dataclass(frozen=True)
class Escalate:
    database: Database

    @activity.defn(name=Step.ESCALATE.value)
    async def run(self, handover: Handover) -> None:
        async with self.database.tenant(handover.turn.tenant) as tx:
            turn = await turns.lock(tx, handover.turn)
            if turn.outcome is None:
                await hand_over(tx, turn, handover.to, handover.reason)


async def hand_over(tx: Transaction, turn: Turn, to: Staff, reason: Reason) -> None:
    """The caller holds the conversation's lock."""
    if turn.reply and turn.reply.claims:
        reason = Reason.DELIVERY_UNKNOWN
        await outbox.mark(tx, turn.id, Delivery.UNKNOWN)
    # A turn that is routed to a person gathers nothing, but that person needs to know who is writing.
    account = await tenants.account(tx, turn.verified_sender)
    work = turn.work.model_copy(update={"account": account, "history": await conversations.history(tx, turn)})
    note = write_note(turn.model_copy(update={"work": work}), to, reason)
    await escalations.add(tx, turn.id, Escalation(to=to, reason=reason, note=note))
    await turns.settle(tx, turn.id, Outcome.REJECTED if reason is Reason.REJECTED else Outcome.ESCALATED, reason)
