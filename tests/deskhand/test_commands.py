"""The commands, as a user types them."""

import subprocess
import sys
from uuid import uuid4

import pytest

from tests.rig.tenant import ANSWER, QUESTION, UNCOVERED


async def test_a_markdown_folder_becomes_a_first_answer(home, desk, tmp_path):
    name = f"shop-{uuid4().hex[:8]}"
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/export.md").write_text(
        "# Exporting your data\n\nTo export your data as a CSV file, open Settings and choose Export.\n"
    )
    await home.run("init", tmp_path / name, "--knowledge", tmp_path / "docs")
    assert "1 document" in (await home.run("apply", tmp_path / name)).out
    turn = (await home.run("ask", name, "How can I export my data?", "--json")).json
    assert (turn["mode"], turn["delivery"], turn["citations"][0]["document"]) == ("shadow", "shadow", "export.md")
    assert "open Settings and choose Export" in turn["reply"]


async def test_the_turn_record_has_every_promised_field(home, tenant):
    promised = """id tenant tenant_version mode conversation messages file text category confidence classified_by route
                  outcome reason reply delivery citations escalation booking drafts cost_usd latency_ms"""
    assert set((await home.run("ask", tenant.id, QUESTION, "--json")).json) >= set(promised.split())


async def test_a_chat_is_one_conversation_that_show_and_escalations_report(home, tenant):
    chat = await home.run("chat", tenant.id, "--conversation", "c1", stdin=f"{QUESTION}\n\n{UNCOVERED}\n")
    assert ANSWER in chat.out
    shown = (await home.run("show", tenant.id, "c1", "--json")).json
    assert [message["body"] for message in shown["messages"]] == [QUESTION, UNCOVERED]
    assert [turn["outcome"] for turn in shown["turns"]] == ["replied", "escalated"]
    (escalation,) = (await home.run("escalations", tenant.id, "--json")).json
    assert escalation["note"] == shown["turns"][1]["escalation"]["note"]


async def test_a_customers_words_cannot_steer_the_terminal(home, tenant):
    await tenant.ask("Where is \x1b]0;owned\x07\x1b[2J my invoice?")
    shown = (await home.run("show", tenant.id, "c1")).out
    assert "my invoice?" in shown
    assert "\x1b" not in shown


@pytest.mark.parametrize(
    ("reader", "expected"),
    [
        ([], set()),
        (["--from", "ana@example.com"], set()),
        (["--from", "ben@example.com"], {"team-seats.md"}),
        (["--staff"], {"team-seats.md", "internal/goodwill.md"}),
    ],
)
async def test_search_shows_only_what_that_reader_may_read(home, tenant, reader, expected):
    found = (await home.run("search", tenant.id, "reassign team seats, goodwill refund", *reader, "--json")).json
    assert {one["document"] for one in found} & {"team-seats.md", "internal/goodwill.md"} == expected
    assert [one["score"] for one in found] == sorted((one["score"] for one in found), reverse=True)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["ask", "nobody", "Hello"], "Unknown tenant `nobody`"),
        (["ask", "{tenant}", " "], "`body`: is empty"),
        (["ask", "{tenant}", "Hello", "--shadow", "--at", "noon"], "`sent_at`"),
        (["show", "{tenant}", "missing"], "no conversation `missing`"),
        (["shadow", "{tenant}", "missing.csv"], "missing.csv"),
    ],
)
async def test_bad_input_exits_2_and_names_the_cause(home, tenant, words, cause):
    ran = await home.attempt(*(word.format(tenant=tenant.id) for word in words))
    assert (ran.code, ran.out) == (2, "")
    assert cause in ran.err
    assert "Traceback" not in ran.err


def test_help_imports_nothing_slow():
    script = "import sys, deskhand.cli.main; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert "click" in loaded
    assert not loaded & {"temporalio", "psycopg", "pydantic", "numpy", "fastapi"}
