"""Replaying past messages as shadow workflows."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from hashlib import sha256
from zoneinfo import ZoneInfo

from deskhand.desk import Desk
from domain.conversations import SHADOW_RUN
from domain.messages import Author
from domain.records import TurnRecord
from domain.settings import Tenant, Timing
from integrations.files.messages import FiledMessage, Problem
from store import intake

# More in flight would finish no sooner on the same processors, and would slow live conversations.
_IN_FLIGHT = 4
# Results are given in the input's order, so this many may wait behind a slow one.
_AHEAD = 64

Transcript = list[FiledMessage]


def transcripts(rows: Iterable[FiledMessage | Problem], zone: ZoneInfo) -> tuple[list[Transcript], list[Problem]]:
    """The messages of each conversation, oldest first, each with an id."""
    grouped: dict[tuple[bool, str], Transcript] = {}
    seen: dict[str, FiledMessage] = {}
    problems = []
    for row in rows:
        if isinstance(row, Problem):
            problems.append(row)
            continue
        name = row.message.id or f"{row.file}:{row.line}"
        first = seen.setdefault(name, row)
        if first is row:
            grouped.setdefault((row.message.conversation is None, row.message.conversation or name), []).append(
                _changed(row, id=name, sent_at=_local(row.message.sent_at, zone))
            )
        elif first.message != row.message:
            why = (
                f"Its id is also that of a different message, in {first.file} line {first.line}. "
                "If the column holds ticket ids, use `--map conversation=id --map id=`."
            )
            problems.append(Problem(row.file, row.line, why))
    # A lone message lends its id to its conversation, unless a conversation already has that one.
    return [
        _in_order(rows, f"message {name}" if lone and (False, name) in grouped else name)
        for (lone, name), rows in grouped.items()
    ], problems


def sample(everything: Sequence[Transcript], size: int) -> list[Transcript]:
    """The same whole conversations every time, so that two versions of a tenant can be compared."""
    order = sorted(range(len(everything)), key=lambda at: sha256(str(everything[at][0].message.id).encode()).digest())
    return [everything[at] for at in sorted(order[:size])]


def bursts(transcript: Transcript, timing: Timing) -> Iterator[Transcript]:
    """Splits where a live conversation would have been answered, with `sent_at` as the clock."""
    burst: Transcript = []
    for row in transcript:
        if burst and not _joins(row, burst, timing):
            yield burst
            burst = []
        burst.append(row)
    yield burst


@dataclass(frozen=True)
class ShadowRun:
    desk: Desk
    tenant: Tenant
    transcripts: Sequence[Transcript]

    async def play(self) -> AsyncGenerator[list[TurnRecord], None]:
        """Each conversation's turns. The same input and version find what an earlier run finished."""
        scope, slots = self._scope(), asyncio.Semaphore(_IN_FLIGHT)
        ahead: deque[asyncio.Task[list[TurnRecord]]] = deque()
        try:
            for transcript in self.transcripts:
                ahead.append(asyncio.create_task(self._play(transcript, scope, slots)))
                if len(ahead) == _AHEAD:
                    yield await ahead.popleft()
            while ahead:
                yield await ahead.popleft()
        finally:
            for task in ahead:
                task.cancel()
            await asyncio.gather(*ahead, return_exceptions=True)

    def _scope(self) -> str:
        digest = sha256(str(self.tenant.version).encode())
        for transcript in self.transcripts:
            for row in transcript:
                digest.update(repr((row.file, row.message)).encode())
        return f"{SHADOW_RUN}{digest.hexdigest()[:32]}"

    async def _play(self, transcript: Transcript, scope: str, slots: asyncio.Semaphore) -> list[TurnRecord]:
        settings, played = self.tenant.settings, []
        async with slots:
            for burst in bursts(transcript, settings.timing):
                async with self.desk.database.tenant(settings.id) as tx:
                    for row in burst:
                        last = await intake.accept(
                            tx, row.message, scope, timezone=settings.timezone, hurry=True, file=row.file
                        )
                if last.author is Author.CUSTOMER:
                    played.append(await self.desk.play(last))
        return played


def _joins(row: FiledMessage, burst: Transcript, timing: Timing) -> bool:
    first, last, new = burst[0].message, burst[-1].message, row.message
    return bool(
        new.author is last.author is Author.CUSTOMER
        and first.sent_at
        and last.sent_at
        and new.sent_at
        and (new.sent_at - last.sent_at).total_seconds() < timing.pause_seconds
        and (new.sent_at - first.sent_at).total_seconds() < timing.longest_burst_seconds
    )


def _in_order(rows: Transcript, conversation: str) -> Transcript:
    if all(row.message.sent_at for row in rows):
        rows = sorted(rows, key=lambda row: row.message.sent_at or 0)
    return [_changed(row, conversation=conversation) for row in rows]


def _local(moment: datetime | None, zone: ZoneInfo) -> datetime | None:
    return moment and moment.replace(tzinfo=moment.tzinfo or zone)


def _changed(row: FiledMessage, **fields: object) -> FiledMessage:
    return replace(row, message=row.message.model_copy(update=fields))
