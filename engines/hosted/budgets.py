"""Setting aside the most that a call can cost before it is made, so that concurrent turns cannot overspend."""

import json
from datetime import datetime, time
from uuid import UUID
from zoneinfo import ZoneInfo

from pydantic import BaseModel

from domain.errors import Refused
from domain.hosted import Budget
from domain.settings import Settings
from engines.hosted.completions import Request
from engines.hosted.prices import cost
from prompts.render import Prompt
from store import usage
from store.database import Transaction
from store.usage import Call, Cost, Tokens

# For English prose. It is used only where a provider reports no tokens.
_BYTES_A_TOKEN = 4


def prompt_bytes(prompt: Prompt, form: type[BaseModel]) -> int:
    return len(f"{prompt.instructions}{json.dumps(form.model_json_schema())}{prompt.data}".encode())


def estimate(request: Request, budget: Budget, answer: str = "") -> Cost:
    """The likely cost, and for the budget the greatest: no token is shorter than a byte."""
    size, model = prompt_bytes(request.prompt, request.form), request.model
    likely = cost(model, Tokens(size // _BYTES_A_TOKEN, len(answer.encode()) // _BYTES_A_TOKEN), budget)
    extremes = (Tokens(size, model.max_output_tokens, cache_write=written) for written in (0, size))
    return Cost(likely.usd, max(cost(model, tokens, budget).budget_usd for tokens in extremes))


async def reserve(tx: Transaction, settings: Settings, call: Call, at_most: Cost) -> UUID:
    budget, zone = settings.models.budget, ZoneInfo(settings.timezone)
    midnight = datetime.combine((await tx.now()).astimezone(zone).date(), time(), zone)
    in_conversation, today = await usage.spent(tx, call, midnight)
    limits = [("shadow_day_usd", today, budget.shadow_day_usd) if call.shadow else ("day_usd", today, budget.day_usd)]
    if call.conversation:
        limits.append(("conversation_usd", in_conversation, budget.conversation_usd))
    for name, spent, limit in limits:
        if spent + at_most.budget_usd > limit:
            raise Refused(
                f"A call to {call.model} could cost ${at_most.budget_usd:.4f}, and ${spent:.4f} of the budget "
                f"`{name}` (${limit:g}) is spent or set aside. Raise it under `[models.budget]`.",
                permanent=True,
            )
    return await usage.reserve(tx, call, at_most)
