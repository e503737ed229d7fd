"""What a writer is given, what it writes, and what the validator finds in that."""

from enum import StrEnum
from typing import Literal

from domain.accounts import Account
from domain.knowledge import Citation, Passage
from domain.values import Value

Engine = Literal["local"]


class IssueCode(StrEnum):
    INTERNAL_LEAK = "internal_leak"
    META_COMMENTARY = "meta_commentary"
    BANNED_PHRASE = "banned_phrase"
    FABRICATION = "fabrication"
    UNBACKED_ACTION = "unbacked_action"
    MISSING_CITATION = "missing_citation"
    TOO_SHORT = "too_short"
    TOO_LONG = "too_long"


WARNINGS = frozenset({IssueCode.TOO_SHORT, IssueCode.TOO_LONG})


class Issue(Value):
    code: IssueCode
    excerpt: str = ""
    """The offending characters exactly as they stand in the draft, where there are any."""


class Verdict(Value):
    issues: tuple[Issue, ...] = ()

    @property
    def valid(self) -> bool:
        return all(issue.code in WARNINGS for issue in self.issues)


class Draft(Value):
    text: str
    """The whole reply, citation line included. Nothing is added after validation."""
    citations: tuple[Citation, ...]
    engine: Engine
    upgrade: bool = False
    """It is the fixed offer of a higher plan, which cites nothing."""


class Refusal(Value):
    draft: Draft
    verdict: Verdict


class Remark(Value):
    speaker: Literal["customer", "teammate", "agent"]
    text: str


class Brief(Value):
    """All that a writer sees. It has no field for a failure, so no reply can mention one."""

    question: str
    subject: str = ""
    passages: tuple[Passage, ...] = ()
    """Best first."""
    account: Account | None = None
    history: tuple[Remark, ...] = ()
    refusals: tuple[Refusal, ...] = ()
    """This turn's earlier drafts, oldest first, with what was wrong with each."""
