"""What is remembered beyond one conversation."""

from datetime import datetime
from uuid import UUID

from domain.outcomes import Outcome
from domain.values import Value


class Exchange(Value):
    """From another of this customer's conversations.

    It holds nothing that the agent said, since the customer may have lost the right to read that.
    """

    at: datetime
    question: str
    outcome: Outcome
    teammate: str | None = None
    """What a teammate then wrote to this customer."""


class Correction(Value):
    """The answer that staff want a question to get."""

    id: UUID
    customer: str | None
    """None if it is for everyone."""
    question: str
    answer: str
    made_at: datetime
