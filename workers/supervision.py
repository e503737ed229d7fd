"""What surrounds every activity: a heartbeat, and failures that go to the store instead of Temporal."""

import asyncio
import logging
import traceback
from dataclasses import dataclass
from datetime import timedelta
from typing import Any
from uuid import UUID

import psycopg
from temporalio import activity
from temporalio.exceptions import ApplicationError
from temporalio.worker import ActivityInboundInterceptor, ExecuteActivityInput, Interceptor

from domain.errors import Refused
from domain.temporal import ConversationRef, Handover, Round, TurnRef
from domain.text import abridge, storable
from domain.turns import Failure
from store import turns
from store.database import Database

_log = logging.getLogger(__name__)
_LONGEST_DELAY_SECONDS = 86_400


@dataclass(frozen=True)
class Supervision(Interceptor):
    database: Database

    def intercept_activity(self, next: ActivityInboundInterceptor) -> ActivityInboundInterceptor:  # noqa: A002
        return _Supervised(next, self.database)


class _Supervised(ActivityInboundInterceptor):
    def __init__(self, inner: ActivityInboundInterceptor, database: Database) -> None:
        super().__init__(inner)
        self._database = database

    async def execute_activity(self, input: ExecuteActivityInput) -> Any:  # noqa: A002
        heart = asyncio.create_task(_beat())
        try:
            return await super().execute_activity(input)
        except Exception as error:  # noqa: BLE001 (whatever it is, its text must not reach Temporal or the log)
            await self._record(error, *input.args)
            raise _coded(error) from None
        finally:
            heart.cancel()

    async def _record(self, error: Exception, argument: object = None) -> None:
        step, code = activity.info().activity_type, type(error).__name__
        _log.warning("%s failed with %s at\n%s", step, code, traceback.format_tb(error.__traceback__)[-1].rstrip())
        if subject := _subject(argument):
            tenant, conversation, turn = subject
            detail = storable(abridge("".join(traceback.format_exception(error)), 10_000))
            try:
                async with self._database.tenant(tenant) as tx:
                    await turns.record_failure(tx, conversation, turn, Failure(step=step, code=code, detail=detail))
            except psycopg.Error as second:
                _log.warning("That failure could not be stored: %s", type(second).__name__)


async def _beat() -> None:
    while activity.info().heartbeat_timeout:
        await asyncio.sleep(1)
        activity.heartbeat()


def _subject(argument: object) -> tuple[str, UUID, UUID | None] | None:
    match argument:
        case ConversationRef():
            return argument.tenant, argument.id, None
        case Round(turn=turn) | Handover(turn=turn) | (TurnRef() as turn):
            return turn.tenant, turn.conversation, turn.id
    return None


def _coded(error: Exception) -> ApplicationError:
    code = type(error).__name__
    if not isinstance(error, Refused):
        return ApplicationError(code, type=code)
    delay = timedelta(seconds=min(error.retry_after, _LONGEST_DELAY_SECONDS)) if error.retry_after else None
    return ApplicationError(code, type=code, non_retryable=error.permanent, next_retry_delay=delay)
