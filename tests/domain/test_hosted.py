"""The `[models]` table, and which engine gets the work."""

import tomllib

import pytest

from domain.drafts import Draft, Part, Refusal, Verdict
from domain.errors import BadInput
from domain.hosted import HostedModels, needs_needle, writers
from domain.settings import parse_settings
from domain.triage import Classification, Signal
from tests.rig.hosted import ANA, INVOICES, RECEIPTS, brief

TABLE = tomllib.loads("""
needle = { provider = "anthropic", model = "claude-haiku-5-5", api_key_env = "ANTHROPIC_API_KEY" }
sword = { provider = "openai", model = "gpt-6.2-sol", api_key_env = "OPENAI_API_KEY", base_url = "http://127.0.0.1:8000/v1" }
""")  # noqa: E501
BOTH = HostedModels(**TABLE)


def refused(*engines):
    drafts = (Draft(text="No.", citations=(), engine=engine) for engine in engines)
    return brief(refusals=tuple(Refusal(draft=draft, verdict=Verdict()) for draft in drafts))


def scored(*pairs):
    return brief(passages=tuple(passage.model_copy(update={"relevance": score}) for passage, score in pairs))


@pytest.mark.parametrize(
    ("given", "confidence", "signals", "first"),
    [
        (brief(account=ANA), 0.7, [Signal.REPLY], "needle"),
        (scored((INVOICES, 8), (RECEIPTS, 4)), 1, [], "needle"),
        (scored((INVOICES, 8), (INVOICES, 8)), 1, [], "needle"),
        (scored((INVOICES, -5), (RECEIPTS, -5)), 1, [], "needle"),
        (scored((INVOICES, 8), (RECEIPTS, 7.8)), 1, [], "sword"),
        (brief(parts=tuple(Part(question="?", passages=(one,)) for one in (INVOICES, RECEIPTS))), 1, [], "sword"),
        (brief(), 0.69, [], "sword"),
        (brief(), 1, [Signal.POLICY_QUESTION], "sword"),
        (brief(account=ANA.model_copy(update={"vip": True})), 1, [], "sword"),
        (refused("needle"), 1, [], "sword"),
    ],
)
def test_sword_goes_first_only_for_hard_work(given, confidence, signals, first):
    assert writers(BOTH, given, confidence, signals) == (first, *{"needle", "sword"} - {first}, "local")


@pytest.mark.parametrize("confidence", [0, 1])
@pytest.mark.parametrize("names", [(), ("needle",), ("sword",)])
def test_either_model_may_be_absent(names, confidence):
    models = HostedModels(**{name: TABLE[name] for name in names})
    assert writers(models, brief(), confidence, []) == (*names, "local")


def test_after_two_refused_drafts_the_local_writer_has_its_turn():
    assert writers(BOTH, refused("needle", "sword"), 1, []) == ("local",)


@pytest.mark.parametrize(
    ("models", "confidence", "by", "needed"),
    [
        (BOTH, 0.3, "local", True),
        (BOTH, 0.9, "local", False),
        (BOTH, 0.3, "rule", False),
        (HostedModels(), 0, "local", False),
    ],
)
def test_needle_classifies_only_what_the_local_engine_is_unsure_of(models, confidence, by, needed):
    assert needs_needle(models, Classification(category="spam", confidence=confidence, classified_by=by)) is needed


@pytest.mark.parametrize(
    ("models", "complaint"),
    [
        ({"needle": {"provider": "openai", "model": "m"}}, "Give `api_key_env`"),
        ({"needle": {**TABLE["needle"], "timeout_seconds": 90}}, "timeout_seconds"),
        ({"budget": {"day": 5}}, "Did you mean `day_usd`"),
        ({"budget": {"day_usd": float("nan")}}, "day_usd"),
    ],
)
def test_a_bad_setting_is_named(models, complaint):
    with pytest.raises(BadInput, match=complaint):
        parse_settings({"id": "t", "name": "T", "models": models})
