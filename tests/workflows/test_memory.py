"""What is remembered between conversations."""

from tests.rig.tenant import ANSWER, UNCOVERED

ANA, BEN = {"from": "ana@example.com"}, {"from": "ben@example.com"}
RIGHT = "Your invoices go to your accountant by post."


async def test_a_note_recalls_the_same_customers_other_conversations_and_nobody_elses(tenant):
    await tenant.ask(**ANA)
    await tenant.send("I have posted you a copy.", author="teammate")
    await tenant.ask("How do I sign in?", **ANA, conversation="rehearsal", shadow=True)
    hers = (await tenant.ask(UNCOVERED, **ANA, conversation="c2")).escalation.note.partition("Other conversations")[2]
    assert "teammate: I have posted you a copy." in hers
    assert "How do I sign in?" not in hers
    for number, other in enumerate([BEN, ANA | {"verified": False}]):
        assert "posted you" not in (await tenant.ask(UNCOVERED, **other, conversation=f"d{number}")).escalation.note


async def test_a_correction_answers_that_customer_until_it_is_removed(tenant, home):
    await tenant.ask(**ANA)
    await home.run("correction", "add", tenant.id, "c1", RIGHT)
    assert (await tenant.ask("Hi! How can I download my invoice?", **ANA, conversation="c2")).reply == RIGHT
    assert RIGHT not in (await tenant.ask("How do I sign in?", **ANA, conversation="c3")).reply
    assert ANSWER in (await tenant.ask(**BEN, conversation="c4")).reply
    (listed,) = (await home.run("correction", "list", tenant.id, "--json")).json
    await home.run("correction", "remove", tenant.id, listed["id"])
    assert ANSWER in (await tenant.ask(**ANA, conversation="c5")).reply


async def test_a_correction_for_everyone_fills_a_gap(tenant, home):
    await tenant.ask(UNCOVERED)
    refused = await home.attempt("correction", "add", tenant.id, "c1", "Thanks for reaching out. No.", "--everyone")
    assert (refused.code, "banned_phrase" in refused.err) == (2, True)
    await home.run("correction", "add", tenant.id, "c1", "We do not issue certificates.", "--everyone")
    assert (await tenant.ask(UNCOVERED, **BEN, conversation="c2")).reply == "We do not issue certificates."
