"""With `-s`, these tests print the figures that docs/sources/conversations.md gives."""

import re
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from domain.redaction import Redactor
from domain.redaction.letters import core

MARK = re.compile(r"⟦(\w+):(.*?)⟧|⟪(.*?)⟫")


def redacted(text, senders=(), keep=()):
    return Redactor.knowing([text], senders, keep).redact(text)


def score(name):
    """A detail counts as left if any word of it that is not also outside the marks can still be read."""
    marked, wrong = Counter(), []
    for conversation in (Path(__file__).parent / "data" / name).read_text(encoding="utf-8").split("====\n")[1:]:
        plain = MARK.sub(lambda mark: mark[2] or mark[3], conversation)
        _, *parts = re.split(r"(?m)^@ (.*)\n", plain)
        redactor = Redactor.knowing(parts[1::2], parts[::2])
        result = "\n".join(redactor.redact(core(body)) for body in parts[1::2])
        innocent = re.findall(r"\w+", MARK.sub(lambda mark: mark[3] or " ", re.sub(r"(?m)^@ .*", "", conversation)))
        left = set(re.findall(r"\w+", re.sub(r"\[[A-Za-z ]+\]", " ", result))) - set(innocent)
        for kind, detail, kept in dict.fromkeys(MARK.findall(conversation)):
            marked[kind or "kept"] += 1
            if left & set(re.findall(r"\w+", detail)) if kind else kept not in result:
                wrong.append((kind or "kept", detail or kept))
    for kind, count in sorted(marked.items()):
        missed = [detail for other, detail in wrong if other == kind]
        print(f"{name} {kind}: {count - len(missed)} of {count}", *missed, sep=" | ")
    return marked, wrong


def test_the_development_conversations_lose_every_detail_but_the_known_misses():
    marked, wrong = score("redaction_development.txt")
    assert marked.total() > 70
    uncued = {"Deshawn", "Colleen", "jackie", "Priscilla", "Achebe", "Lorenzo", "lorenzo-bianchi"}
    assert {detail for _, detail in wrong} <= uncued | {"ananya@okbank", "4412"}


def test_a_whole_name_becomes_one_label():
    assert redacted("Ask Ana María de la Cruz, or ana.", ["Ana María <x@example.com>"]) == "Ask [name], or [name]."


def test_a_teams_mailbox_or_an_ordinary_word_in_one_is_no_name():
    text = "Billing says the backup failed."
    assert redacted(text, ["billing@example.com", "backup@example.com", "Billing Team"]) == text


def test_what_the_tenant_keeps_stays_and_shelters_nothing_else():
    text = "Write to help@acme.example, not selfhelp@acme.example. Open https://acme.example/in?token=1."
    assert (
        redacted(text, keep=["help@acme.example", "acme.example"])
        == "Write to help@acme.example, not [email]. Open https://acme.example/in."
    )


@pytest.mark.parametrize(
    "text",
    [
        "Hello world is the first lesson.",
        "It broke again. Thanks.\nCan you also tell me how to export my data?",
        "Pick a plan:\n- Starter\n- Business",
        "Best\npractice is to rotate keys every month.",
    ],
)
def test_words_that_only_resemble_a_greeting_or_signature_stay(text):
    assert core(text) == text


def test_answers_between_quoted_lines_stay():
    assert core("On 3 May 2026, Al wrote:\n> Which plan?\nTeam.\n> Since?\nMarch.") == "Team.\nMarch."


@given(st.text(), st.from_regex(r"[a-z]{1,9}(\.[a-z]{1,9})?@example\.(com|org)", fullmatch=True), st.text())
def test_no_text_around_an_address_saves_it(before, address, after):
    assert address not in redacted(f"{before} {address} {after}")


def test_fresh_conversations_lose_most_details_and_keep_most_facts():
    marked, wrong = score("redaction_fresh.txt")
    lost = sum(kind == "kept" for kind, _ in wrong)
    assert len(wrong) - lost < 0.15 * (marked.total() - marked["kept"])
    assert lost < 0.05 * marked["kept"]
