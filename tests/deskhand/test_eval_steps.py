"""Scoring each step, on cases whose results are known."""

import json

import pytest

from tests.rig.tenant import QUESTION, UNCOVERED

BOUNCE = {"from": "mailer-daemon@example.com", "subject": "Undeliverable", "body": "Delivery failed: 550 no such user"}


@pytest.fixture
def evaluate(home, tenant, tmp_path):
    def run(step, rows, *flags):
        (tmp_path / "cases.jsonl").write_text(
            "\n".join(json.dumps({"id": f"c{at}", **row}) for at, row in enumerate(rows))
        )
        return home.attempt("eval", step, tenant.id, tmp_path / "cases.jsonl", *flags)

    return run


async def test_classify_counts_confuses_and_can_fail_a_build(evaluate):
    rows = [{"text": QUESTION, "label": "support_billing"}, {**BOUNCE, "label": "system"}, {**BOUNCE, "label": "oos"}]
    ran = await evaluate("classify", rows, "--json", "--fail-under", "0.9")
    summary, cases = json.loads(ran.out).values()
    assert (ran.code, summary["counts"]["accuracy"], summary["misses"]) == (1, [2, 3], ["c2"])
    assert summary["confusion"]["counts"]["unknown"] == {"system": 1}
    assert [(case["category"], case["classified_by"]) for case in cases[:2]] == [
        ("support_billing", "local"),
        ("system", "rule"),
    ]


async def test_route_names_a_false_silence(evaluate):
    ran = await evaluate("route", [{"text": QUESTION, "route": "respond"}, {**BOUNCE, "route": "respond"}])
    assert "expected respond, given silence" in ran.out
    assert next(line for line in ran.out.splitlines() if line.startswith("false_silence")).endswith("1 of 2")


async def test_gather_reports_accounts_and_only_readable_documents(evaluate):
    seats = {"body": "How do I reassign a team seat?", "account": True, "gold_ids": ["team-seats.md"]}
    report = (await evaluate("gather", [seats | {"from": "ben@example.com"}, seats], "--json")).json
    assert [(case["account"], "team-seats.md" in case["documents"], case["errors"]) for case in report["cases"]] == [
        (True, True, []),
        (False, False, []),
    ]
    assert report["summary"]["misses"] == ["c1"]


async def test_validate_tells_a_null_issue_from_a_null_grounding(evaluate):
    base = {"question": "How long is the trial?", "evidence": ["A trial lasts 14 days."]}
    rows = [
        base | {"response": "A trial lasts two weeks.", "issue": None},
        base | {"response": "A trial lasts 30 days.", "grounded": False},
        base | {"response": "A trial lasts 30 days.", "grounded": None},
        base | {"response": "A trial lasts 14 days.", "issue": "internal_leak"},
    ]
    report = (await evaluate("validate", rows, "--json")).json
    assert [(case["valid"], case["issues"]) for case in report["cases"]] == [
        (True, []),
        (False, ["fabrication"]),
        (True, []),
    ]
    assert (report["summary"]["counts"]["bad_caught"], report["summary"]["left_out"]) == ([1, 2], 1)


async def test_answer_checks_the_action_the_source_and_the_facts(evaluate, tenant, home):
    invoice = {"question": QUESTION, "answerable": True, "gold_ids": ["invoices.md"]}
    rows = [
        invoice
        | {
            "facts": ["PURCHASES"],
            "history": [{"speaker": "user", "text": "Hi"}, {"speaker": "agent", "text": "Hello"}],
        },
        {"question": UNCOVERED, "answerable": False},
        invoice | {"facts": ["by post"]},
        invoice | {"gold_ids": ["refunds.md"]},
        {"question": UNCOVERED, "answerable": True},
    ]
    report = (await evaluate("answer", rows, "--json")).json
    counts = report["summary"]["counts"]
    assert (counts["quality"], counts["replies_right"], counts["answered"]) == ([2, 5], [1, 3], [3, 4])
    assert [(case["id"], case["delivery"]) for case in report["cases"][:2]] == [("c0", "shadow"), ("c1", None)]
    assert (await home.run("escalations", tenant.id, "--json")).json == []


@pytest.mark.parametrize(
    ("step", "row", "cause"),
    [
        ("classify", {"text": "Hello"}, "`label`: is missing"),
        ("route", {"route": "respond"}, "`text`, `body` or `question`"),
        ("validate", {"response": "Hello"}, "`issue`"),
        ("answer", {"question": "Hello", "answerable": True, "facts": ["("]}, "not a regular expression"),
    ],
)
async def test_a_bad_row_is_named_with_its_line(evaluate, step, row, cause):
    ran = await evaluate(step, [row])
    assert (ran.code, "line 1" in ran.err, cause in ran.err) == (2, True, True)
