"""Gives a turn its category, confidence and signals."""

import asyncio
from dataclasses import dataclass

from temporalio import activity

from activities.once import once
from domain.outcomes import Step
from domain.temporal import TurnRef
from domain.triage import Classification, Said, Thread
from domain.turns import Turn
from engines.local.classifier import LocalClassifier
from store import conversations
from store.database import Database

# Of a flood, this many messages are read from each end.
_READ = 10


@dataclass(frozen=True)
class Classify:
    database: Database
    classifier: LocalClassifier

    @activity.defn(name=Step.CLASSIFY.value)
    async def run(self, ref: TurnRef) -> str:
        turn = await once(self.database, ref, Step.CLASSIFY, self._classify)
        assert turn.work.classification
        return turn.work.classification.category

    async def _classify(self, turn: Turn) -> Classification:
        async with self.database.tenant(turn.conversation.tenant) as tx:
            continues = await conversations.has_earlier_message(tx, turn)
        read = turn.messages[:_READ] + turn.messages[_READ:][-_READ:]
        thread = Thread(
            messages=tuple(Said(sender=one.sender, subject=one.subject, text=one.excerpt) for one in read),
            continues=continues,
            instructor=turn.settings.instructor.name if turn.settings.instructor else None,
        )
        return await asyncio.to_thread(self.classifier.classify, thread)
