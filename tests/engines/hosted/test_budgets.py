"""Prices, and the budgets of a conversation and a day."""

import asyncio

import pytest
from genai_prices import Usage, calc_price

from domain.errors import Refused
from tests.rig.home import eventually
from tests.rig.hosted import HONEST
from tests.rig.providers import PRICES

# With free input, a call can cost a cent at most, and that is what the stand-in's 200 tokens cost.
A_CENT = {"prices": {"input": 0, "output": 50}, "max_output_tokens": 200}


async def spent(bench, name, turn=None):
    with pytest.raises(Refused, match=f"`{name}`") as raised:
        await bench.write(turn=turn)
    return raised.value.permanent


async def test_a_known_model_costs_its_list_price(bench, either):
    model = {"anthropic": "claude-haiku-5-5", "openai": "gpt-6.2-sol"}[either.name]
    await bench.apply(needle=either.table(model=model, prices=None))
    await bench.write()
    listed = calc_price(Usage(input_tokens=1000, output_tokens=200), model).total_price
    assert (await bench.usage())[0]["cost_usd"] == pytest.approx(float(listed))


async def test_tokens_read_from_the_prompt_cache_cost_less(bench, either):
    await bench.apply(needle=either.table(prices={**PRICES, "cache_read": 0.2}))
    either.cache_read = 500
    await bench.write()
    (row,) = await bench.usage()
    assert (row["input_tokens"], row["cache_read_tokens"], row["cost_usd"]) == (1000, 500, pytest.approx(0.0031))


async def test_an_unknown_price_is_null_and_still_uses_up_the_budget(bench, either):
    budget = {"day_usd": 0.015, "assumed_prices": A_CENT["prices"]}
    await bench.apply(needle=either.table(prices=None, max_output_tokens=200), budget=budget)
    await bench.write()
    assert await spent(bench, "day_usd")
    assert [row["cost_usd"] for row in await bench.usage()] == [None]


async def test_a_server_that_reports_no_tokens_still_uses_up_the_budget(bench, either):
    await bench.apply(needle=either.table(**A_CENT), budget={"day_usd": 0.015})
    either.reports_usage = False
    await bench.write()
    assert await spent(bench, "day_usd")


async def test_one_conversation_cannot_spend_anothers_budget(bench, either):
    await bench.apply(needle=either.table(**A_CENT), budget={"conversation_usd": 0.025})
    turn = await bench.turn()
    await bench.write(turn=turn)
    await bench.write(turn=turn)
    assert await spent(bench, "conversation_usd", turn)
    await bench.write()
    assert len(either.asked) == 3


async def test_concurrent_turns_cannot_overspend(bench, provider):
    await bench.apply(needle=provider.table(**A_CENT), budget={"day_usd": 0.035})
    provider.will(lambda asked: provider.released.wait() and HONEST(asked))
    calls = [asyncio.create_task(bench.write()) for _ in range(12)]
    await eventually(lambda: sum(call.done() for call in calls) + len(provider.asked) == 12)
    provider.released.set()
    results = await asyncio.gather(*calls, return_exceptions=True)
    assert (len(provider.asked), sum(isinstance(result, Refused) for result in results)) == (3, 9)


@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "America/Los_Angeles"])
async def test_the_day_begins_at_the_tenants_midnight(bench, provider, zone):
    await bench.apply({"timezone": zone}, needle=provider.table(**A_CENT), budget={"day_usd": 0.015})
    await bench.write()
    move = "UPDATE usage SET called_at = date_trunc('day', now(), %(zone)s) - make_interval(secs => %(before)s)"
    await bench.execute(move, zone=zone, before=0)
    assert await spent(bench, "day_usd")
    await bench.execute(move, zone=zone, before=1)
    assert (await bench.write()).text


async def test_shadow_work_has_a_budget_of_its_own(bench, provider):
    await bench.apply(needle=provider.table(**A_CENT), budget={"day_usd": 0.015, "shadow_day_usd": 0.015})
    await bench.write(turn=await bench.turn("shadow"))
    assert await spent(bench, "shadow_day_usd", await bench.turn("run:1"))
    assert (await bench.write()).text


async def test_erasing_a_conversation_gives_no_budget_back(bench, provider):
    await bench.apply(needle=provider.table(**A_CENT), budget={"day_usd": 0.015})
    await bench.write()
    await bench.execute("DELETE FROM conversations")
    assert await spent(bench, "day_usd")
