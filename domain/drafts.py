"""What a writer is given, what it writes, and what the validator finds in that."""

from enum import StrEnum
from typing import Literal

from domain.accounts import Account
from domain.knowledge import Citation, Passage
from domain.memory import Exchange
from domain.outcomes import Reason
from domain.values import Value

Engine = Literal["local", "needle", "sword"]


class IssueCode(StrEnum):
    INTERNAL_LEAK = "internal_leak"
    META_COMMENTARY = "meta_commentary"
    BANNED_PHRASE = "banned_phrase"
    FABRICATION = "fabrication"
    UNBACKED_ACTION = "unbacked_action"
    MISSING_CITATION = "missing_citation"
    POLICY = "policy"
    TOO_SHORT = "too_short"
    TOO_LONG = "too_long"


WARNINGS = frozenset({IssueCode.TOO_SHORT, IssueCode.TOO_LONG})


class Issue(Value):
    code: IssueCode
    excerpt: str = ""
    """The offending characters exactly as they stand in the draft, where there are any."""


class Verdict(Value):
    issues: tuple[Issue, ...] = ()
    strict: bool = False
    """Whether warnings count as errors."""

    @property
    def valid(self) -> bool:
        return all(issue.code in WARNINGS and not self.strict for issue in self.issues)


class Claim(Value):
    """One of a hosted writer's sentences, exactly as it stands in the draft, and the sources that it names."""

    text: str
    passages: tuple[int, ...] = ()
    """Places in `Brief.passages`, as the model gave them, so they may not exist."""
    account: bool = False


class Draft(Value):
    text: str
    """With its greeting and its citation lines."""
    citations: tuple[Citation, ...]
    engine: Engine
    claims: tuple[Claim, ...] = ()
    unanswered: tuple[str, ...] = ()
    """The message's other questions, which a person must get."""


class Abstention(Value):
    reason: Reason = Reason.NO_ANSWER


class Refusal(Value):
    draft: Draft
    verdict: Verdict


class Remark(Value):
    speaker: Literal["customer", "teammate", "agent"]
    text: str


class Part(Value):
    """One of a message's several questions, with its own search's passages, best first."""

    question: str
    passages: tuple[Passage, ...]


class Brief(Value):
    """All that a writer sees. It has no field for a failure, so no reply can mention one."""

    question: str
    subject: str = ""
    passages: tuple[Passage, ...] = ()
    """Best first. Those of `parts` and the results of tools are among them."""
    parts: tuple[Part, ...] = ()
    """Empty unless the message asks more than one thing."""
    category: str = ""
    greet: bool = True
    """False when other words will open the reply."""
    account: Account | None = None
    history: tuple[Remark, ...] = ()
    memory: tuple[Exchange, ...] = ()
    refusals: tuple[Refusal, ...] = ()
    """This turn's earlier drafts, oldest first, with what was wrong with each."""
