"""A turn: the messages that get one outcome, and the work done on them so far."""

from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

from pydantic import Field

from domain.access import Reader
from domain.accounts import Account, canonical_address
from domain.conversations import Conversation, Received
from domain.drafts import Draft, Refusal, Remark, Verdict
from domain.knowledge import Passage, StaffPassage
from domain.outcomes import Delivery, Outcome, Reason, Staff, Step
from domain.routing import Decision
from domain.search import Query
from domain.settings import Mode, Settings
from domain.triage import Classification
from domain.values import Value


class Work(Value):
    """The saved result of each step. Drafts and verdicts are by round, and an abstention is None."""

    done: frozenset[tuple[Step, int]] = frozenset()
    classification: Classification | None = Field(None, alias="classify")
    decision: Decision | None = Field(None, alias="route")
    account: Account | None = None
    passages: tuple[Passage, ...] = Field((), alias="knowledge")
    history: tuple[Remark, ...] = ()
    guidance: tuple[StaffPassage, ...] = ()
    drafts: dict[int, Draft | None] = Field({}, alias="draft")
    verdicts: dict[int, Verdict] = Field({}, alias="validate")

    @property
    def refusals(self) -> tuple[Refusal, ...]:
        return tuple(
            Refusal(draft=draft, verdict=verdict)
            for number, verdict in sorted(self.verdicts.items())
            if not verdict.valid and (draft := self.drafts[number])
        )


class Reply(Value):
    """A validated draft in the outbox."""

    draft: Draft
    approved_at: datetime | None
    claims: int
    delivery: Delivery | None


class Escalation(Value):
    to: Staff
    reason: Reason
    note: str


class Failure(Value):
    step: str
    code: str
    detail: str


class Turn(Value):
    id: UUID
    conversation: Conversation
    tenant_version: int
    settings: Settings
    """As they were when the turn opened."""
    mode: Mode
    messages: tuple[Received, ...]
    work: Work
    reply: Reply | None
    escalation: Escalation | None
    last_failure: Failure | None
    outcome: Outcome | None
    reason: Reason | None
    settled_at: datetime | None

    @property
    def question(self) -> str:
        return "\n\n".join(dict.fromkeys(message.excerpt for message in self.messages))

    @property
    def subject(self) -> str:
        return next((message.subject for message in self.messages if message.subject), "")

    @property
    def verified_sender(self) -> str | None:
        """None unless one verified sender wrote every message: a stranger must not borrow an account."""
        senders = {canonical_address(one.sender) if one.verified and one.sender else None for one in self.messages}
        return senders.pop() if len(senders) == 1 else None

    def reader(self, account: Account | None) -> Reader:
        """Only in shadow mode is the message's time the clock. A customer cannot date their way past a hold."""
        last = self.messages[-1]
        return self.settings.reader(
            account, last.locale, last.version, last.sent_at if self.conversation.shadow else None
        )

    def query(self, history: Sequence[Remark]) -> Query:
        return Query(text=self.question, subject=self.subject, history=tuple(history))

    @property
    def next_step(self) -> Step:
        work = self.work
        if self.reply:
            return Step.SEND
        if work.classification is None:
            return Step.CLASSIFY
        if work.decision is None:
            return Step.ROUTE
        if (Step.KNOWLEDGE, 1) not in work.done:
            return Step.GATHER
        return Step.VALIDATE if len(work.drafts) > len(work.verdicts) else Step.DRAFT
