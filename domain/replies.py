"""The `[replies]` table of a tenant's settings."""

from typing import Annotated

from pydantic import Field

from domain.tables import Phrase, Probability, Table
from domain.wording import wording


class Replies(Table):
    attempts: int = Field(3, ge=1, le=10)
    min_confidence: Probability = 0.4
    max_age_days: Annotated[int, Field(ge=1, le=36_500)] | None = None
    min_words: int = Field(3, ge=0)
    max_words: int = Field(300, ge=1)
    banned_phrases: tuple[Phrase, ...] = Field(
        default_factory=lambda: tuple(wording("domain", "banned_phrases")["phrases"])
    )
    policy_words: tuple[Phrase, ...] = ()
    strict: bool = False
    entailment: Phrase | None = None
    """The hub name of a model for a second check."""
