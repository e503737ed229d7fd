import json
import unicodedata

import pytest

from domain.errors import BadInput
from domain.listings import Skipped
from domain.sources.exports import ConversationsSource
from integrations.sources.exports import read_conversations
from tests.rig.knowledge_service import as_read

ANA = "ana.ruiz@example.com"
QUESTION = {
    "conversation": ANA,
    "from": ANA,
    "subject": "Re: Order 88213 for Ana Ruiz",
    "body": "Hello,\n\nI get E-402 on v2.3. You promised *90%* off.\n\nThanks,\nAna\n+1 916 555 0142",
}
ANSWER = {
    "conversation": ANA,
    "author": "agent",
    "body": '<p>Hi Ana,</p><ol><li>Open <a href="https://help.example.com/cards">Cards</a>.</li><li>Pay $49.</li></ol>'
    '<p>Best,<br>Tom</p><div class="gmail_quote">Earlier words</div>',
}
STEPS = "1. Open Cards (https://help.example.com/cards).\n2. Pay $49."


@pytest.fixture
def read(tmp_path):
    def entries(content, **settings):
        name = "past.csv" if isinstance(content, str) else "past.jsonl"
        text = content if isinstance(content, str) else "\n".join(map(json.dumps, content))
        (tmp_path / name).write_bytes(text.encode())
        source = ConversationsSource(**{"name": "past", "kind": "conversations", "path": name, **settings})
        return list(read_conversations(source, tmp_path))

    return entries


def test_an_answered_conversation_is_a_staff_only_ticket_with_nobody_in_it(read):
    [ticket] = read([QUESTION, {"conversation": "2", "body": "Anyone there?"}, ANSWER])
    assert as_read(ticket) == f"Customer: I get E-402 on v2.3. You promised *90%* off.\n\nTeammate:\n\n{STEPS}"
    assert (ticket.title, ticket.type, ticket.access.visibility) == (
        "Order [number] for [name]",
        "ticket",
        "agent_internal",
    )
    assert not [word for word in ("ruiz", "88213", "0142") if word in ticket.model_dump_json().lower()]


def test_a_wider_audience_can_be_quoted_only_the_teammate(read):
    [ticket] = read([QUESTION, ANSWER], visibility="public")
    assert as_read(ticket) == STEPS
    assert "E-402" in ticket.description


def test_conversations_that_differ_only_in_their_people_are_one_document(read):
    other = json.loads(json.dumps([QUESTION, ANSWER]).replace("Ana", "Eva").replace("ana.", "eva."))
    assert len(read([QUESTION, ANSWER, *other])) == 1


def test_a_message_to_a_customer_who_never_asked_is_left_out(read):
    assert read([ANSWER, QUESTION]) == []


def test_a_teammates_name_is_known_in_other_conversations_however_its_accent_is_saved(read):
    asked = {"conversation": "2", "body": unicodedata.normalize("NFD", "Is Renée away?")}
    rows = [asked, {"conversation": "2", "author": "agent", "body": "Yes."}]
    ticket, _ = read([*rows, QUESTION, {**ANSWER, "from": "renee.dubois@acme.example"}])
    assert ticket.title == "Is [name] away?"


def test_a_mapped_spreadsheet_is_put_in_order_and_its_bad_rows_are_named(read):
    rows = ["Ticket ID;Role;Text;When", "7;agent;In Billing.;21/02/2026", "7;end-user;Where is it?;20/02/2026"]
    rows += ["7;Tom Berg;Noted.;22/02/2026", ";agent;Lost.;22/02/2026"]
    columns = {"conversation": "Ticket ID", "author": "Role", "body": "Text", "sent_at": "When"}
    ticket, named, lost = read("\ufeff" + "\r\n".join(rows), map=columns)
    assert (ticket.text, ticket.updated_at.day) == ("Customer: Where is it?\n\nTeammate: In Billing.", 21)
    assert (named.document, lost.document) == ("past.csv line 4", "past.csv line 5")
    assert 'map = { author = "" }' in named.why
    assert "Berg" not in named.why


def test_an_oversized_conversation_is_skipped(read):
    [entry] = read([{**QUESTION, "body": "word " * 50_000}, ANSWER])
    assert isinstance(entry, Skipped)
    assert "200,000" in entry.why


@pytest.mark.parametrize(
    ("settings", "mend"),
    [
        ({}, 'map = { body = "Text" }'),
        ({"map": {"body": "Txet"}}, "`map`: past.csv has no column"),
        ({"map": {"body": "Text"}}, "`conversation` and `author`"),
        ({"path": "missing.csv"}, "Check the path"),
    ],
)
def test_a_missing_file_or_column_stops_the_reading(read, settings, mend):
    with pytest.raises(BadInput, match=mend):
        read("Ticket,Text\n1,Hello", **settings)
