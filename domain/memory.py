"""What is remembered of a customer's other conversations."""

from datetime import datetime

from domain.outcomes import Outcome
from domain.values import Value


class Exchange(Value):
    """It holds nothing that the agent said, since the customer may have lost the right to read that."""

    at: datetime
    question: str
    outcome: Outcome
    documents: tuple[str, ...] = ()
    """The ids of those that the agent's reply cited."""
    teammate: str | None = None
    """What a teammate then wrote to this customer."""

    @property
    def corrected(self) -> bool:
        """A reviewer rejected the agent's reply, or a teammate answered after it."""
        return bool(self.documents) and (self.outcome is Outcome.REJECTED or self.teammate is not None)
