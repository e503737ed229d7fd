"""All that is read from a message before it is routed."""

import asyncio
from dataclasses import dataclass

from domain.settings import Settings
from domain.triage import SILENT, Classification, Signal, Thread
from domain.turns import Turn
from engines.hosted.engine import HostedEngine
from engines.local.classifier import LocalClassifier
from engines.local.difficulty import Difficulties, rest_after_identity
from engines.local.intents import Intents
from engines.local.taught.keeping import TaughtHeads


@dataclass(frozen=True)
class Triage:
    classifier: LocalClassifier
    taught: TaughtHeads
    difficulties: Difficulties
    intents: Intents
    hosted: HostedEngine

    async def locally(self, settings: Settings, thread: Thread, awaited: str | None = None) -> Classification:
        """`awaited` is the action or report whose details the agent has just asked for."""
        head, defaults = await self.taught.of(settings), settings.default_categories
        classification = await asyncio.to_thread(self.classifier.classify, thread, head, defaults=defaults)
        if Signal.AUTOMATED in classification.signals:
            return classification
        return await asyncio.to_thread(self._read_on, settings, thread, classification, awaited)

    async def with_needle(self, turn: Turn, thread: Thread, local: Classification) -> Classification:
        """A model alone never silences anyone, and never starts an action."""
        second = await self.hosted.classify(turn, thread, turn.settings.categories)
        if turn.settings.default_categories and second.category in SILENT and local.category not in SILENT:
            return local
        return local.model_copy(update=second.model_dump(include={"category", "confidence", "classified_by"}))

    def _read_on(
        self, settings: Settings, thread: Thread, first: Classification, awaited: str | None
    ) -> Classification:
        signals = {*first.signals, *self.difficulties.signals(thread)}
        text = "\n\n".join(said.text for said in thread.messages)
        declared = {one.name: one.examples for one in settings.actions}
        declared |= {one.name: one.examples for one in settings.reports}
        hostile = Signal.OVERRIDE_ATTEMPT in signals
        readable = declared and not (hostile or awaited or signals & {Signal.UNCLEAR, Signal.OTHER_LANGUAGE})
        wanted = self.intents.wanted(text, declared) if readable else None
        # The answer to "Which purchase?" may be "Never mind".
        if (
            settings.action(awaited)
            and self.intents.wanted("\n\n".join([*thread.earlier[-1:], text]), declared) != awaited
        ):
            awaited = None
        rest = self.intents.rest(text, declared[wanted]) if wanted else ""
        if Signal.ASKS_IF_PERSON in signals:
            rest = rest_after_identity(rest if wanted else text)
        intent = None if hostile else wanted or awaited
        report = settings.report(intent)
        offered = {tool.name: tool.examples for tool in settings.tools if tool.examples and not hostile}
        tools = [
            *([report.known] if report and report.known else []),
            *(self.intents.about(text, offered) if offered else []),
        ]
        return first.model_copy(
            update={
                "signals": tuple(signal for signal in Signal if signal in signals),
                "intent": intent,
                "rest": rest,
                "tools": tuple(dict.fromkeys(tools)),
            }
        )
