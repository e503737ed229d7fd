"""A kind of report, such as a bug, that the agent completes and then passes to a team."""

import re
from typing import Self

from pydantic import Field, model_validator

from domain.tables import Name, Phrase, Table
from domain.triage import Signal

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n")


class Detail(Table):
    name: Phrase
    ask: Phrase
    words: tuple[Phrase, ...] = ()
    """Any of these in the customer's messages gives it."""
    signal: Signal | None = None

    @model_validator(mode="after")
    def _can_be_given(self) -> Self:
        if not (self.words or self.signal):
            raise ValueError("Give `words` or a `signal`, by which the detail is known to have been given")
        return self

    def given_in(self, text: str) -> str | None:
        """The first sentence that has one of the words."""
        pattern = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, self.words))})(?![^\W\d])", re.IGNORECASE)
        return next((line for line in _SENTENCE_END.split(text) if self.words and pattern.search(line)), None)


class ReportKind(Table):
    name: Name
    examples: tuple[Phrase, ...] = Field(min_length=1)
    known: Name | None = None
    """The tool that lists the problems which are known already."""
    knowledge_first: bool = False
    details: tuple[Detail, ...] = ()
    to: Name = "human"
    tags: tuple[Phrase, ...] = ()
