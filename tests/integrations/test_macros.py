import json

import pytest

from domain.errors import BadInput
from domain.listings import Skipped
from domain.sources.exports import MacrosSource
from integrations.sources.exports import read_macros
from tests.rig.knowledge_service import as_read


@pytest.fixture
def read(tmp_path):
    def entries(content, **settings):
        name = "macros.csv" if isinstance(content, str) else "macros.jsonl"
        text = content if isinstance(content, str) else "\n".join(map(json.dumps, content))
        (tmp_path / name).write_bytes(text.encode())
        return list(read_macros(MacrosSource(**{"name": "m", "kind": "macros", "path": name, **settings}), tmp_path))

    return entries


def test_a_spreadsheet_gives_a_document_for_each_active_macro(read):
    rows = ["Saved replies", "Name;Answer;Status;Updated", "Fees;No fees.;Active;20/02/2026", "Old;Gone.;Inactive;"]
    [macro] = read("\ufeff" + "\r\n".join([*rows, "Close;;Active;", "Off;Gone.;FALSE;"]), map={"body": "Answer"})
    assert (macro.id, macro.text, macro.type, macro.updated_at.month) == ("Fees", "No fees.", "macro", 2)
    assert macro.access.visibility == "agent_internal"


@pytest.mark.parametrize(
    ("body", "left"),
    [
        ("Hi {{ticket.requester.first_name}},\n\nNo fees.\n\nBest,\n{{current_user.name}}", "No fees."),
        ("Hi {%customer.firstName,fallback=there%}, no fees apply.", "No fees apply."),
        ("Sorry, {{ first_name | default: 'there' }}. {{name}}, we ship daily.", "Sorry. We ship daily."),
        ("We ship daily. Order {{ticket.id}} is\nlate. Track it here:\n{{order.url}}", "We ship daily."),
        ("A. {% if a %}B. {% if b %}C.{% endif %} D.{% else %}E.{% endif %} F.", "A. F."),
        ("Fine. It takes {% if vip %}one day{% else %}a week{% endif %} at most.", "Fine."),
        ("Fine. See [INSERT LINK]. Pay $XXX. Ask *|AGENT|*. On {date}. By %due_date%. For {!Case.Id}.", "Fine."),
        (
            '<p>Fine. <a href="https://a.example/{{ticket.id}}">Track it</a>.</p><p>&#123;&#123;x&#125;&#125;</p>',
            "Fine.",
        ),
        ("<p>Fine. Due {{<b>ticket</b>.due}}.</p><ul><li>Kept</li><li>{{item}}</li></ul>", "Fine.\n\n- Kept"),
        ("Fine. Broken {{ticket.id here.", "Fine."),
        ("{{ Company.Name }} ships daily.", "A&B ships daily."),
        (
            "Open %APPDATA% or ${HOME}, press [Save], type <b> and *2*.",
            "Open %APPDATA% or ${HOME}, press [Save], type <b> and *2*.",
        ),
        ("<p>Run:</p><pre>a \\\n\n  b</pre>", "Run:\n\n```\na \\\n\n  b\n```"),
    ],
)
def test_no_placeholder_is_left(read, body, left):
    [macro] = read([{"title": "Fees for {{ticket.id}}", "body": body}], placeholders={"company.name": "A&B"})
    assert (macro.title, as_read(macro)) == ("Fees for", left)


def test_zendesks_actions_give_the_comment_and_a_private_one_stays_with_staff(read):
    comment = {"field": "comment_value_html", "value": "<p>No fees.</p>"}
    actions = [[comment], [comment, {"field": "comment_mode_is_public", "value": "false"}], [{"field": "status"}]]
    macros = read(
        [{"id": at, "title": "Fees", "actions": listed} for at, listed in enumerate(actions)], visibility="public"
    )
    assert [(macro.id, macro.text, macro.access.visibility) for macro in macros] == [
        ("0", "No fees.", "public"),
        ("1", "No fees.", "agent_internal"),
    ]


@pytest.mark.parametrize(
    ("row", "why"),
    [
        ({"body": "1. Open {{link}}.\n2. Save."}, "numbered step"),
        ({"body": "<pre>login {{token}}</pre>"}, "block of code"),
        ({"body": "Hi {{name}},\n{{dc.refund}}"}, "Nothing is left"),
        ({"active": "maybe"}, "in use"),
        ({"visibility": "internal"}, "not a visibility"),
        ({"title": "Fees"}, "also called `Fees`"),
        ({"body": {"html": "Text."}}, "neither text"),
    ],
)
def test_a_doubtful_macro_is_named_and_the_rest_are_read(read, row, why):
    good, bad = read([{"title": "Fees", "body": "No fees."}, {"title": "Other", "body": "Text.", **row}])
    assert (good.id, type(bad), bad.document) == ("Fees", Skipped, "macros.jsonl line 2")
    assert why in bad.why


@pytest.mark.parametrize(
    ("settings", "mend"),
    [
        ({}, 'no `body` column.*map = { body = "COLUMN" }'),
        ({"map": {"body": "Anwser"}}, "Did you mean `Answer`"),
        ({"map": {"bdy": "Answer"}}, "Did you mean `body`"),
        ({"path": "missing.csv"}, "Check the path"),
    ],
)
def test_a_missing_file_or_column_stops_the_reading(read, settings, mend):
    with pytest.raises(BadInput, match=mend):
        read("Name,Answer\nFees,None.", **settings)
