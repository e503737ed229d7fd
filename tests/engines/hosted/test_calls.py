"""Both SDKs against their stand-ins: what is sent, what a fault becomes, and what is recorded."""

import json
import subprocess
import sys

import pytest

from domain.drafts import Abstention
from domain.errors import Refused
from domain.outcomes import Reason
from domain.triage import Said, Thread
from tests.rig.hosted import SAID, brief
from tests.rig.providers import (
    COST,
    CUT_OFF,
    HANG,
    KEY,
    KEY_ENV,
    MALFORMED,
    OUTAGE,
    REFUSAL,
    answer,
    limited,
    sentence,
)
from tests.rig.standin import Response, serving

THREAD = Thread(messages=(Said(sender="ana@example.com", subject="Hm", text="About last week"),))


async def refusal(bench):
    with pytest.raises(Refused) as raised:
        await bench.write()
    return raised.value


def test_importing_the_engine_imports_no_sdk():
    check = "import sys, engines.hosted.engine; assert not {'anthropic', 'openai', 'genai_prices'} & {*sys.modules}"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


async def test_a_draft_is_recorded_with_its_model_prompt_and_cost(bench, either):
    await bench.apply(needle=either.table())
    draft = await bench.write()
    assert (draft.text, draft.engine) == (f"{SAID}\n\nSource: Invoices (https://help.example/invoices)", "needle")
    (row,) = await bench.usage()
    assert (row["model"], row["result"], row["input_tokens"]) == ("stand-in", "finished", 1000)
    assert row["prompt"].startswith("write-1+")
    assert row["cost_usd"] == pytest.approx(COST)
    assert KEY in str(either.asked[0].headers)


@pytest.mark.parametrize("reason", [Reason.NO_ANSWER, Reason.SOURCES_DISAGREE])
async def test_a_model_may_abstain(bench, either, reason):
    await bench.apply(needle=either.table())
    either.will(answer(sentence("Perhaps.", 0), verdict=reason))
    assert await bench.write() == Abstention(reason=reason)


async def test_with_nothing_to_write_from_no_model_is_paid(bench, provider):
    await bench.apply(needle=provider.table())
    assert (await bench.write(brief(passages=())), provider.asked) == (Abstention(), [])


@pytest.mark.parametrize(
    ("response", "permanent", "retry_after"),
    [
        (limited(7), False, 7),
        (limited("0.5"), False, 0.5),
        (OUTAGE, False, None),
        (Response({"error": {"code": "insufficient_quota"}}, 429), True, None),
        (Response({"error": {"message": f"Incorrect key {KEY}"}}, 401), True, None),
    ],
)
async def test_an_error_is_asked_once_and_costs_nothing(bench, either, response, permanent, retry_after):
    await bench.apply(needle=either.table())
    either.will(response)
    error = await refusal(bench)
    assert (error.permanent, error.retry_after, len(either.asked)) == (permanent, retry_after, 1)
    assert KEY not in str(error)
    assert await bench.usage() == []


@pytest.mark.parametrize(
    ("entry", "result"),
    [(REFUSAL, "refusal"), (CUT_OFF, "cut_off"), (MALFORMED, "malformed"), (answer(), "malformed")],
)
async def test_an_unusable_answer_is_permanent_and_still_billed(bench, either, entry, result):
    await bench.apply(needle=either.table())
    either.will(entry)
    assert (await refusal(bench)).permanent
    assert [(row["result"], row["cost_usd"]) for row in await bench.usage()] == [(result, pytest.approx(COST))]


@pytest.mark.parametrize("body", ["<html>Welcome</html>", {"choices": [], "content": 1}])
async def test_a_server_that_is_no_model_is_refused(bench, either, body):
    await bench.apply(needle=either.table())
    either.will(Response(body))
    assert "something other than the JSON" in str(await refusal(bench))


@pytest.mark.parametrize("entry", [HANG, None], ids=["time-out", "hang-up"])
async def test_an_unanswered_call_may_be_retried_and_keeps_its_place_in_the_budget(bench, either, entry):
    await bench.apply(needle=either.table(timeout_seconds=0.5))
    either.will(entry)
    assert not (await refusal(bench)).permanent
    (row,) = await bench.usage()
    assert (row["result"], row["input_tokens"]) == ("unanswered", None)
    assert row["budget_usd"] > row["cost_usd"] > 0


async def test_a_server_that_is_down_costs_nothing(bench, either):
    with serving() as gone:
        await bench.apply(needle=either.table(base_url=gone.url))
    assert not (await refusal(bench)).permanent
    assert await bench.usage() == []


async def test_a_missing_key_is_permanent_and_named(bench, either, monkeypatch):
    await bench.apply(needle=either.table())
    monkeypatch.delenv(KEY_ENV)
    error = await refusal(bench)
    assert (error.permanent, KEY_ENV in str(error), either.asked) == (True, True, [])


async def test_a_server_without_a_key_is_not_sent_the_providers_own(bench, either, monkeypatch):
    for variable in "OPENAI_API_KEY", "OPENAI_ORG_ID", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN":
        monkeypatch.setenv(variable, "not-for-this-server")
    await bench.apply(needle=either.table(api_key_env=None))
    await bench.write()
    assert "not-for-this-server" not in str(either.asked[0].headers)


async def test_a_server_that_enforces_no_schema_reads_it_in_the_prompt(bench, either):
    await bench.apply(needle=either.table(json_schema=False, legacy_max_tokens=True))
    either.will(f"```json\n{json.dumps(answer(sentence(SAID, 0)))}\n```")
    assert (await bench.write()).text.startswith(SAID)
    (asked,) = either.asked
    assert '"properties"' in asked.instructions
    assert "json_schema" not in json.dumps(asked.body)
    assert asked.body["max_tokens"] == 2000


async def test_the_prefix_is_the_same_for_every_customer_and_marked_for_caching(bench, either, monkeypatch):
    monkeypatch.setenv(f"{either.name.upper()}_BASE_URL", either.base_url)
    await bench.apply(needle=either.table(base_url=None, model="gpt-6.2-sol"))
    await bench.write()
    await bench.write(brief("Where are receipts?"))
    first, second = (asked.body.get("system") or asked.body["messages"][0]["content"] for asked in either.asked)
    assert first == second
    assert {"cache_control", "prompt_cache_breakpoint"} & set(first[0])


async def test_classifying_offers_only_the_tenants_categories_and_no_address(bench, either):
    await bench.apply(needle=either.table())
    either.will({"category": "card_lost", "confidence": 0.9}, {"category": "spam", "confidence": 1}, job="classify")
    turn, categories = await bench.turn(), ["card_lost", "unknown"]
    found = await bench.engine.classify(turn, THREAD, categories)
    assert (found.category, found.confidence, found.classified_by) == ("card_lost", 0.9, "model")
    assert "ana@" not in json.dumps(either.asked[0].body)
    with pytest.raises(Refused):
        await bench.engine.classify(turn, THREAD, categories)


async def test_the_judge_is_sword_and_counts_as_shadow_work(bench, either):
    await bench.apply(needle=either.table(), sword=either.table(model="strong"))
    marks = {"reason": "Supported.", "faithfulness": 5, "helpfulness": 4}
    either.will(marks, {**marks, "helpfulness": 9}, job="judge")
    rating = await bench.engine.judge(bench.settings, "Where?", ["Here."], "Here.")
    assert (rating.faithfulness, rating.helpfulness, rating.cost_usd) == (5, 4, pytest.approx(COST))
    assert [(row["model"], row["shadow"]) for row in await bench.usage()] == [("strong", True)]
    with pytest.raises(Refused):
        await bench.engine.judge(bench.settings, "Where?", ["Here."], "Here.")
