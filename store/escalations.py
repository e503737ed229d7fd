"""Turns that were handed to a person."""

from datetime import datetime
from uuid import UUID

from domain.turns import Escalation
from store.database import Transaction


class Raised(Escalation):
    tenant: str
    conversation: str
    turn: UUID
    raised_at: datetime
    closed_at: datetime | None


async def add(tx: Transaction, turn: UUID, escalation: Escalation) -> None:
    """A turn has one. If it is raised again, it is opened again with the later reason and note."""
    await tx.execute(
        """INSERT INTO escalations VALUES (%(tenant)s, %(turn)s, %(to)s, %(reason)s, %(note)s, %(summary)s, %(tags)s)
           ON CONFLICT (tenant, turn) DO UPDATE SET reason = excluded.reason, note = excluded.note, closed_at = NULL""",
        turn=turn,
        **escalation.model_dump(mode="json"),
    )


async def listed(tx: Transaction, *, shadow: bool, closed_too: bool) -> list[Raised]:
    """Urgent ones first, then the oldest."""
    rows = await tx.rows(
        """SELECT e.*, e.staff AS "to", c.name AS conversation
           FROM escalations e
           JOIN turns t ON (t.tenant, t.id) = (e.tenant, e.turn)
           JOIN conversations c ON (c.tenant, c.id) = (t.tenant, t.conversation)
           WHERE e.tenant = %(tenant)s AND (c.scope <> 'live') = %(shadow)s AND (closed_at IS NULL OR %(closed_too)s)
           ORDER BY staff <> 'urgent', raised_at""",
        shadow=shadow,
        closed_too=closed_too,
    )
    return [Raised(**row) for row in rows]
