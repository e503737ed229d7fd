"""A message's way, on the real servers."""

import pytest

from tests.rig.tenant import ANSWER, QUESTION, UNCOVERED

FAN_MAIL = "Mara, your course is the best I have ever taken. Thank you so much for making it!"


async def test_a_covered_question_gets_its_passage_and_citation(tenant):
    turn = await tenant.ask(id="m1", **{"from": "Ana@Example.com"})
    assert (turn.route, turn.outcome, turn.delivery, turn.messages) == ("respond", "replied", "sent", ["m1"])
    assert turn.reply.startswith("Hi Ana,")
    assert ANSWER in turn.reply
    assert [(one.document, one.url) for one in turn.citations] == [
        ("invoices.md", "https://typecraft.example/help/invoices")
    ]
    assert turn.citations[0].url in turn.reply
    assert [(draft.engine, draft.issues) for draft in turn.drafts] == [("local", [])]


async def test_an_uncovered_question_reaches_a_person_with_a_note(tenant):
    turn = await tenant.ask(UNCOVERED, **{"from": "ana@example.com"})
    assert (turn.outcome, turn.reason, turn.reply, turn.escalation.to) == ("escalated", "no_answer", None, "human")
    for fact in UNCOVERED, "Ana Ruiz", "Generics in Depth", "Found:", "No passage":
        assert fact in turn.escalation.note


@pytest.mark.parametrize(
    ("fields", "route", "outcome"),
    [
        ({"body": "Delivery failed: 550 no such user", "from": "mailer-daemon@example.com"}, "silence", "silenced"),
        ({"body": FAN_MAIL}, "escalate_instructor", "escalated"),
        ({"body": "This is outrageous! Fix my invoice or my lawyer will be in touch."}, "escalate_urgent", "escalated"),
        ({"body": "Can I please talk to a real person about my invoice?"}, "escalate_human", "escalated"),
    ],
)
async def test_nothing_is_drafted_unless_the_route_is_respond(tenant, fields, route, outcome):
    turn = await tenant.ask(**fields)
    assert (turn.route, turn.outcome, turn.drafts, turn.reply) == (route, outcome, [], None)


async def test_a_refused_draft_is_written_again_without_its_fault(tenant):
    article = tenant.folder / "knowledge/invoices.md"
    article.write_text(article.read_text().replace("Purchases.", "Purchases — it is a PDF."))
    await tenant.apply()
    turn = await tenant.ask()
    assert [draft.issues for draft in turn.drafts] == [["banned_phrase"], []]
    assert ANSWER in turn.reply
    assert "—" not in turn.reply


async def test_a_person_gets_the_turn_when_no_draft_passes(new_tenant):
    tenant = await new_tenant(replies={"banned_phrases": ["invoice"], "attempts": 1})
    turn = await tenant.ask()
    assert (turn.outcome, turn.reason, turn.reply) == ("escalated", "no_valid_draft", None)
    assert "banned_phrase" in turn.escalation.note


async def test_the_sources_are_gathered_side_by_side(tenant, faults):
    gates = [faults.hold(tenant, source) for source in ("account", "knowledge", "history")]
    accepted = await tenant.send()
    for gate in gates:
        await gate.wait()
    faults.clear()
    assert (await tenant.answer(accepted)).outcome == "replied"


async def test_a_turn_keeps_the_version_that_it_began_with(tenant, faults):
    gate = faults.hold(tenant, "classify")
    accepted = await tenant.send()
    await gate.wait()
    await tenant.apply(routing={"min_confidence": 1, "categories": {"support_billing": "escalate_human"}})
    gate.open()
    first, second = await tenant.answer(accepted), await tenant.ask(conversation="c2")
    assert (first.tenant_version, first.outcome) == (1, "replied")
    assert (second.tenant_version, second.outcome) == (2, "escalated")


async def test_quoted_history_is_not_part_of_the_question(tenant):
    turn = await tenant.ask(f"{QUESTION}\n\nOn Monday, Support <help@example.com> wrote:\n> I demand a refund!")
    assert (turn.text, turn.outcome) == (QUESTION, "replied")


async def test_a_very_long_message_gets_an_outcome_and_is_kept_whole(tenant):
    body = "Here is my log.\n" + "x=1 y=2 z=3\n" * 80_000 + QUESTION
    assert (await tenant.ask(body)).outcome in ("replied", "escalated")
    assert (await tenant.conversation()).messages[0].body == body
