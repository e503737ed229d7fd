"""What each call to a hosted model used and cost, and what that leaves of a budget."""

from dataclasses import asdict, dataclass
from datetime import datetime
from uuid import UUID

from store.database import Transaction


@dataclass(frozen=True)
class Call:
    conversation: UUID | None
    turn: UUID | None
    shadow: bool
    engine: str
    model: str
    prompt: str


@dataclass(frozen=True)
class Tokens:
    input: int
    """With those read from and written to the provider's cache."""
    output: int
    cache_read: int = 0
    cache_write: int = 0


@dataclass(frozen=True)
class Cost:
    usd: float | None
    budget_usd: float


async def spent(tx: Transaction, call: Call, midnight: datetime) -> tuple[float, float]:
    """By this call's conversation, and since midnight. The lock keeps both true until the transaction ends."""
    await tx.lock(f"budget:{call.shadow}")
    row = await tx.one(
        """SELECT (SELECT coalesce(sum(budget_usd), 0) FROM usage
                   WHERE tenant = %(tenant)s AND conversation = %(conversation)s) AS conversation,
                  (SELECT coalesce(sum(budget_usd), 0) FROM usage
                   WHERE tenant = %(tenant)s AND shadow = %(shadow)s AND called_at >= %(midnight)s) AS day""",
        **asdict(call),
        midnight=midnight,
    )
    return row["conversation"], row["day"]


async def reserve(tx: Transaction, call: Call, cost: Cost) -> UUID:
    row = await tx.one(
        """INSERT INTO usage (tenant, conversation, turn, shadow, engine, model, prompt, cost_usd, budget_usd)
           VALUES (%(tenant)s, %(conversation)s, %(turn)s, %(shadow)s, %(engine)s, %(model)s, %(prompt)s,
                   %(usd)s, %(budget_usd)s)
           RETURNING id""",
        **asdict(call),
        **asdict(cost),
    )
    reservation: UUID = row["id"]
    return reservation


async def settle(tx: Transaction, reservation: UUID, result: str, tokens: Tokens | None, cost: Cost) -> None:
    await tx.execute(
        """UPDATE usage SET result = %(result)s, cost_usd = %(usd)s, budget_usd = %(budget_usd)s,
                            input_tokens = %(input)s, output_tokens = %(output)s,
                            cache_read_tokens = %(cache_read)s, cache_write_tokens = %(cache_write)s
           WHERE tenant = %(tenant)s AND id = %(id)s""",
        id=reservation,
        result=result,
        **(asdict(tokens) if tokens else dict.fromkeys(Tokens.__dataclass_fields__)),
        **asdict(cost),
    )


async def release(tx: Transaction, reservation: UUID) -> None:
    """For a call that certainly was not billed."""
    await tx.execute("DELETE FROM usage WHERE tenant = %(tenant)s AND id = %(id)s", id=reservation)
