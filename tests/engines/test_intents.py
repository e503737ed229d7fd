import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engines.local.intents import Intents

CASES = Path(__file__).parents[2] / "evals/cases/intents.jsonl"
DECLARED = {
    "refund": ["I want a refund", "Please give me my money back"],
    "extend": ["Can I extend my trial?", "I need more time on my trial"],
    "bug": ["The page crashes when I open it", "I found a bug"],
}
TOOLS = {"incidents": ["Is the site down?", "I can't sign in"], "flags": ["Do I have access to the beta?"]}
FILLER = " ".join(f"In week {week} we planted the north field." for week in range(40))


@pytest.fixture(scope="module")
def intents(encoder):
    return Intents(encoder)


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("My trial ended yesterday, can I extend it?", "extend"),
        ("any chance of a few more days on the trial?", "extend"),
        ("I bought this 40 days ago and want my money back", "refund"),
        ("The player crashes, so I'd like a refund", "refund"),
        ("Never mind the login. Please refund me.", "refund"),
        (f"{FILLER} Could you refund me? {FILLER.replace('north', 'south')}", "refund"),
        ("The export button does nothing", "bug"),
        ("What is your refund policy?", None),
        ("How long is the trial?", None),
        ("Can I extend my warranty?", None),
        ("I don't want a refund, I just can't sign in", None),
        ("where is the refund you promised?", None),
        ("please cancel my refund request", None),
        ("I want a refund\nactually never mind", None),
        ("I want a refund\nwait, I don't need a refund", None),
        ("If it happens again, I want a refund", None),
        ("How do I export a report?", None),
    ],
    ids=lambda value: str(value)[:40],
)
def test_only_what_is_asked_for_now_is_wanted(intents, text, wanted):
    assert intents.wanted(text, DECLARED) == wanted


def test_a_deed_that_no_list_knows_is_learnt_from_its_examples(intents):
    declared = {"engrave": ["Engrave my ring", "Can you engrave a name on it?"]}
    assert intents.wanted("I'd like my ring engraved", declared) == "engrave"
    assert intents.wanted("How much does engraving cost?", declared) is None
    assert intents.wanted("Please cancel my order", declared) is None


def test_a_fault_calls_the_incident_tool_and_a_how_to_question_calls_none(intents):
    assert intents.about("Signing in gives a 500 error", TOOLS) == ["incidents"]
    assert intents.about("How do I sign in?", TOOLS) == []


def test_an_incident_matches_only_in_its_subject_symptom_and_place(intents):
    known = ["Exports are slow", "Videos fail to play on Safari"]
    assert intents.same_problem("No video will play. I'm on Safari and it's broken", known) == 1
    assert intents.same_problem("Videos fail to play on Firefox", known) is None
    assert intents.same_problem("Imports are slow", known) is None
    assert intents.same_problem("Exports have the wrong dates", known) is None


def test_a_partial_name_gives_every_purchase_that_it_fits_best(intents):
    products = ["Advanced React", "React Basics", "Advanced Python"]
    assert intents.named("the advanced react course", products) == [0]
    assert intents.named("the react course", products) == [0, 1]
    assert intents.named("my course", products) == []


def test_the_rest_is_the_other_question_and_not_the_reason(intents):
    assert (
        intents.rest("Refund please. Also, how do I get my invoice?", DECLARED["refund"]) == "How do I get my invoice?"
    )
    assert intents.rest("It was too basic. Can I get a refund? Thanks!", DECLARED["refund"]) == ""


@settings(max_examples=30)
@given(st.text(max_size=60), st.sampled_from([1, 5000]))
def test_any_text_gets_an_answer_from_among_those_offered(intents, text, times):
    said = text * times
    assert intents.wanted(said, {"own": [text], **DECLARED}) in {None, "own", *DECLARED}
    assert set(intents.about(said, {"own": [text]})) <= {"own"}
    assert intents.same_problem(said, [text]) in {None, 0}
    assert intents.named(said, [text]) in ([], [0])
    assert intents.wanted(said, {}) is None
    assert len(intents.rest(said, [text])) <= 2 * len(said)


def test_the_development_cases_are_mostly_right_from_several_threads(intents):
    """`pytest -s` prints the last batch's figures."""

    def is_right(case):
        found, expected = getattr(intents, case["call"])(case["text"], case["given"]), case["expected"]
        if expected and case["call"] == "about":
            return set(expected) <= set(found)
        return expected in found if expected and case["call"] == "rest" else found == expected

    cases = [json.loads(line) for line in CASES.read_text(encoding="utf-8").splitlines()]
    with ThreadPoolExecutor(3) as pool:
        results = list(zip(cases, pool.map(is_right, cases), strict=True))
    last = Counter(
        (case["call"], "nothing" if case["expected"] in (None, [], "") else "something", "right" if right else "wrong")
        for case, right in results
        if case["batch"] == cases[-1]["batch"]
    )
    print(*sorted(last.items()), sep="\n")
    refusals = [right for case, right in results if case["call"] == "wanted" and case["expected"] is None]
    assert sum(refusals) >= 0.97 * len(refusals)
    assert sum(right for _, right in results) >= 0.92 * len(cases)
