"""What the command line and the API both do: store a change, then wake the conversation's workflow."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass

from temporalio.client import Client
from temporalio.service import RPCError

from activities.escalate import hand_over
from activities.wake import wake
from deskhand.servers import Servers
from domain.conversations import LIVE, SHADOW, SHADOW_RUN, Conversation
from domain.errors import BadInput, NotFound
from domain.messages import Author, Message
from domain.outcomes import Outcome, Reason, Staff
from domain.records import TurnRecord
from domain.settings import DIRECT_CHANNELS, Mode
from domain.turns import Turn
from store import conversations, deeds, intake, outbox, records, tenants, turns, waiting
from store.database import Database, Transaction, open_database
from workers.cluster import connect

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Desk:
    database: Database
    temporal: Client

    async def submit(self, tenant: str, message: Message, *, hurry: bool, shadow: bool = False) -> intake.Accepted:
        async with self.database.tenant(tenant) as tx:
            settings = await tenants.reception(tx)
            channels = [*DIRECT_CHANNELS, *(channel.name for channel in settings.channels)]
            if message.channel not in (None, *channels):
                raise BadInput(f"Tenant `{tenant}` has no channel `{message.channel}`. It has {', '.join(channels)}.")
            scope = SHADOW if shadow or settings.mode is Mode.SHADOW else LIVE
            accepted = await intake.accept(tx, message, scope, timezone=settings.timezone, hurry=hurry)
        await self.wake(accepted.conversation)
        return accepted

    async def wake(self, conversation: Conversation) -> None:
        """The change is committed by now, so if Temporal is away the sweep will pass it on later."""
        try:
            await wake(self.temporal, conversation)
        except (RPCError, RuntimeError) as error:  # A lazy client that cannot connect raises RuntimeError.
            _log.warning("Stored, but Temporal could not be told yet: %s", error)

    async def answer(self, conversation: Conversation, message: int, seconds: float | None) -> TurnRecord | None:
        """Waits for a message's outcome. It polls, since LISTEN does not pass a connection pooler."""
        delay = 0.03
        for model in Turn, TurnRecord:
            model.model_rebuild()  # A process's first use is slow, and is better spent while the worker is busy.
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while True:
                    async with self.database.tenant(conversation.tenant) as tx:
                        if record := await records.answer_to(tx, message):
                            return record
                    await asyncio.sleep(delay)
                    delay = min(delay * 1.02, 0.5)
        return None

    async def answer_to(self, accepted: intake.Accepted, seconds: float | None) -> TurnRecord | None:
        if accepted.author is Author.TEAMMATE:
            return None
        return await self.answer(accepted.conversation, accepted.number, seconds)

    async def play(self, accepted: intake.Accepted) -> TurnRecord:
        """Has a customer's stored message answered, however long that takes."""
        await self.wake(accepted.conversation)
        record = await self.answer_to(accepted, None)
        assert record
        return record

    async def hand_back(self, tenant: str, name: str) -> Conversation:
        """The conversation as it was before."""
        async with self.database.tenant(tenant) as tx:
            conversation = await conversations.lock(tx, (await find_conversation(tx, name)).id)
            await conversations.set_taken_over(tx, conversation.id, False)
        return conversation

    async def approve(self, tenant: str, turn_or_conversation: str) -> Turn:
        async with self.database.tenant(tenant) as tx:
            turn = await _held(tx, turn_or_conversation)
            await (deeds.approve if turn.reason is Reason.AWAITING_APPROVAL else outbox.approve)(tx, turn.id)
            await turns.settle(tx, turn.id, None, None)
        await self.wake(turn.conversation)
        return turn

    async def reject(self, tenant: str, turn_or_conversation: str) -> Turn:
        async with self.database.tenant(tenant) as tx:
            turn = await _held(tx, turn_or_conversation)
            await hand_over(tx, turn, Staff.HUMAN, Reason.REJECTED)
        await self.wake(turn.conversation)
        return turn


async def find_conversation(tx: Transaction, name: str, *, or_shadow: bool = False) -> Conversation:
    """Looks first where the tenant's messages go now. A live tenant's shadow work is found only on request."""
    if (await tenants.load(tx)).settings.mode is Mode.SHADOW:
        scopes = [SHADOW, LIVE]
    else:
        scopes = [LIVE, SHADOW] if or_shadow else [LIVE]
    return await conversations.find(tx, name, [*scopes, SHADOW_RUN] if or_shadow else scopes)


async def _held(tx: Transaction, name: str) -> Turn:
    await tenants.load(tx)
    for turn in await waiting.for_review(tx):
        if name in (str(turn.id), turn.conversation.name):
            await conversations.lock(tx, turn.conversation.id)
            # Another reviewer, or a newer message, may have got the lock first.
            if (await turns.load(tx, turn.id)).outcome is Outcome.HELD:
                return turn
    raise NotFound(f"Nothing is held for `{name}`. It may have been decided or withdrawn: see `deskhand review list`.")


@asynccontextmanager
async def open_desk(servers: Servers, *, lazy: bool = False) -> AsyncIterator[Desk]:
    async with open_database(servers.database_url) as database:
        yield Desk(database, await connect(servers.temporal_address, lazy=lazy))
