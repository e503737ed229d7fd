"""The order of a turn's steps. It ends with an outcome in the store, whatever fails."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, TypeVar

from temporalio import workflow
from temporalio.exceptions import ActivityError, ApplicationError
from temporalio.exceptions import TimeoutError as ActivityTimeout

from activities.attributes import CATEGORY, MODE
from activities.classify import Classify
from activities.draft import WriteDraft
from activities.escalate import Escalate
from activities.gather import Gather
from activities.route import ChooseRoute
from activities.send import Send
from activities.silence import Silence
from activities.validate import Validate
from domain.outcomes import Reason, Staff, Step
from domain.routing import STAFF
from domain.settings import Route
from domain.temporal import Assignment, Handover, Round
from workflows.display import show
from workflows.retries import ATTEMPT, HEARTBEAT, UNTIL_DONE, at_most

Input = TypeVar("Input")
Result = TypeVar("Result")

# A local activity's failure arrives bare, and a regular one's inside an ActivityError.
_FAILED = (ActivityError, ApplicationError, ActivityTimeout)
# The reply can do without the account or the history, so it does not wait long for them.
_OPTIONAL_ATTEMPTS = 2
# A note is better with the internal procedure, but not worth keeping an urgent case from a person for long.
_GUIDANCE = timedelta(seconds=10)


@dataclass(frozen=True)
class Turn:
    assignment: Assignment

    async def take(self) -> None:
        workflow.upsert_search_attributes([MODE.value_set(self.assignment.mode)])
        try:
            await (self._send() if self.assignment.ready_to_send else self._answer())
        except _FAILED:
            await self._escalate(Staff.HUMAN, Reason.STEP_FAILED)

    async def _answer(self) -> None:
        turn = self.assignment.turn
        category = await self._step(Step.CLASSIFY, Classify.run, turn, "Classify the messages")
        workflow.upsert_search_attributes([CATEGORY.value_set(category)])
        decision = await self._quick_step(Step.ROUTE, ChooseRoute.run, turn, "Choose a route")
        match decision.route:
            case Route.SILENCE:
                await self._quick_step(Step.SILENCE, Silence.run, turn, f"Stay silent: {decision.reason}")
            case Route.RESPOND:
                await self._gather()
                if reason := await self._draft_until_valid():
                    await self._hand_over(Staff.HUMAN, reason)
                else:
                    await self._send()
            case route:
                await self._hand_over(STAFF[route], decision.reason)

    async def _gather(self) -> None:
        turn = self.assignment.turn
        show(Step.GATHER, workflow.now())
        knowledge, *_ = await asyncio.gather(
            self._call(Gather.knowledge, turn, "Search the knowledge", self.assignment.step_attempts),
            self._call(Gather.account, turn, "Read the account", _OPTIONAL_ATTEMPTS),
            self._call(Gather.history, turn, "Read the history", _OPTIONAL_ATTEMPTS),
            return_exceptions=True,
        )
        if knowledge is not None:
            raise knowledge

    async def _draft_until_valid(self) -> Reason | None:
        """Why there is no reply, or None once one is in the outbox."""
        for number in range(1, self.assignment.drafts + 1):
            attempt = Round(self.assignment.turn, number)
            if not await self._step(Step.DRAFT, WriteDraft.run, attempt, f"Write draft {number}"):
                return Reason.NO_ANSWER if number == 1 else Reason.NO_VALID_DRAFT
            if await self._quick_step(Step.VALIDATE, Validate.run, attempt, f"Validate draft {number}"):
                return None
        return Reason.NO_VALID_DRAFT

    async def _send(self) -> None:
        await self._step(Step.SEND, Send.run, self.assignment.turn, "Send the reply, or hold it")

    async def _hand_over(self, to: Staff, reason: Reason) -> None:
        show(Step.GUIDANCE, workflow.now())
        with suppress(*_FAILED):
            await workflow.execute_activity_method(
                Gather.guidance,
                self.assignment.turn,
                schedule_to_close_timeout=_GUIDANCE,
                retry_policy=at_most(1),
                summary="Search the staff's knowledge",
            )
        await self._escalate(to, reason)

    async def _escalate(self, to: Staff, reason: Reason) -> None:
        show(Step.ESCALATE, workflow.now())
        await workflow.execute_activity_method(
            Escalate.run,
            Handover(self.assignment.turn, to, reason),
            start_to_close_timeout=ATTEMPT,
            heartbeat_timeout=HEARTBEAT,
            retry_policy=UNTIL_DONE,
            summary=f"Escalate to {to}: {reason}",
        )

    async def _step(
        self, step: Step, activity: Callable[[Any, Input], Awaitable[Result]], argument: Input, summary: str
    ) -> Result:
        show(step, workflow.now())
        return await self._call(activity, argument, summary, self.assignment.step_attempts)

    async def _call(
        self, activity: Callable[[Any, Input], Awaitable[Result]], argument: Input, summary: str, attempts: int
    ) -> Result:
        return await workflow.execute_activity_method(
            activity,
            argument,
            schedule_to_close_timeout=timedelta(seconds=self.assignment.step_seconds),
            start_to_close_timeout=ATTEMPT,
            heartbeat_timeout=HEARTBEAT,
            retry_policy=at_most(attempts),
            summary=summary,
        )

    async def _quick_step(
        self, step: Step, activity: Callable[[Any, Input], Awaitable[Result]], argument: Input, summary: str
    ) -> Result:
        show(step, workflow.now())
        return await workflow.execute_local_activity_method(
            activity,
            argument,
            schedule_to_close_timeout=timedelta(seconds=self.assignment.step_seconds),
            start_to_close_timeout=ATTEMPT,
            retry_policy=at_most(self.assignment.step_attempts),
            # A longer wait becomes a timer, which ends the workflow task and lets the UI show this step.
            local_retry_threshold=timedelta(seconds=1),
            summary=summary,
        )
