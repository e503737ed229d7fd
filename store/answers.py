"""The answers that the semantic cache may reuse."""

from uuid import UUID

from domain.drafts import Draft
from domain.values import Value
from store.database import Transaction

_KEPT_DAYS = 30
# One question has several answers only where its readers may read different documents.
_MOST_CANDIDATES = 20


class Answer(Value):
    draft: Draft
    """Without its greeting."""
    passages: dict[int, str]
    """A digest of each passage that its writer saw, by the number that its claims use."""
    question: tuple[float, ...]
    """The embedding. The question's words are not kept."""


async def put(tx: Transaction, turn: UUID, key: str, answer: Answer) -> None:
    await tx.execute(
        """DELETE FROM answers WHERE (tenant, turn) IN (
               SELECT tenant, turn FROM answers
               WHERE tenant = %(tenant)s AND stored_at < now() - make_interval(days => %(days)s)
               FOR UPDATE SKIP LOCKED)""",
        days=_KEPT_DAYS,
    )
    await tx.execute(
        """INSERT INTO answers (tenant, turn, key, answer) VALUES (%(tenant)s, %(turn)s, %(key)s, %(answer)s)
           ON CONFLICT DO NOTHING""",
        turn=turn,
        key=key,
        answer=answer.model_dump_json(),
    )


async def find(tx: Transaction, key: str) -> list[Answer]:
    """Newest first. Once a reviewer rejects an answer to a question, that question has none."""
    rows = await tx.rows(
        """SELECT answer FROM answers
           WHERE tenant = %(tenant)s AND key = %(key)s AND stored_at >= now() - make_interval(days => %(days)s)
             AND NOT EXISTS (SELECT FROM answers a JOIN turns t ON (t.tenant, t.id) = (a.tenant, a.turn)
                             WHERE a.tenant = %(tenant)s AND a.key = %(key)s AND t.outcome = 'rejected')
           ORDER BY stored_at DESC LIMIT %(most)s""",
        key=key,
        days=_KEPT_DAYS,
        most=_MOST_CANDIDATES,
    )
    return [Answer.model_validate(row["answer"]) for row in rows]
