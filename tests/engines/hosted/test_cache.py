"""The semantic cache: what it reuses, and all that it must not."""

from datetime import UTC, datetime

import pytest

from domain.drafts import Refusal, Remark, Verdict
from domain.memory import Exchange
from engines.hosted.gist import gist
from tests.rig.hosted import ANA, HONEST, INVOICES, RECEIPTS, SAID, brief, passage
from tests.rig.providers import answer, sentence

TOOL = {"tools": [{"name": "flags", "read": {"kind": "file", "path": "flags.csv"}}]}
PERSONAL = {
    "account": {"account": ANA, "passages": (passage("Invoices", "On every plan they are under Purchases."),)},
    "history": {"history": (Remark(speaker="customer", text="I am in Spain."),)},
    "memory": {"memory": (Exchange(at=datetime.now(UTC), question="VAT?", outcome="replied"),)},
    "tool": {"passages": (INVOICES, passage("Flags", "Beta is on.", source="flags"))},
}


@pytest.fixture
async def bench(bench, provider):
    return await bench.apply(TOOL, needle=provider.table(), sword=provider.table())


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("How do I download my invoice?", "Hi there, how can I download the invoice please? Thanks!"),
        ("Can I turn on dark mode?", "Is it possible to enable dark mode"),
        ("I can't log in", "I cannot sign in."),
        ("Where do I find my API key?", "Could you tell me where I can locate my API key?"),
    ],
)
async def test_a_rewording_is_answered_without_the_model(bench, provider, one, other):
    first = await bench.answer(brief(one))
    assert (await bench.answer(brief(other)), len(provider.asked)) == (first, 1)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Why can I see the invoice?", "Why can't I see the invoice?"),
        ("Is VAT included?", "Is VAT not included?"),
        ("Can I pay with a card?", "Can I pay without a card?"),
        ("How do I turn on alerts?", "How do I turn off alerts?"),
        ("How do I subscribe?", "How do I unsubscribe?"),
        ("How do I import data?", "How do I export data?"),
        ("Can I go from monthly to yearly?", "Can I go from yearly to monthly?"),
        ("Can an admin remove an owner?", "Can an owner remove an admin?"),
        ("Refund after 14 days?", "Refund after 40 days?"),
        ("Is it two seats?", "Is it ten seats?"),
        ("Does 1.5 work?", "Does 15 work?"),
        ("Is it $5?", "Is it €5?"),
        ("Is there a C course?", "Is there a C# course?"),
        ("Does it work in austria?", "Does it work in australia?"),
        ("Where is the Change tab?", "Where is the Modify tab?"),
        ("No, refund please", "No refund please"),
        ("Can I get a refund?", "Did I get a refund?"),
        ("可以退款吗", "不可以退款吗"),
    ],
)
def test_a_negation_an_opposite_a_number_or_a_name_makes_another_question(one, other):
    assert gist(one) != gist(other)


async def test_a_negation_goes_to_the_model(bench, provider):
    await bench.answer(brief("Why is my invoice shown?"))
    await bench.answer(brief("Why is my invoice not shown?"))
    assert len(provider.asked) == 2


async def test_the_greeting_and_the_source_numbers_are_this_turns_own(bench, provider):
    await bench.answer(brief(account=ANA))
    draft = await bench.answer(brief(account=ANA.model_copy(update={"name": "Ben"}), passages=(RECEIPTS, INVOICES)))
    assert draft.text.startswith(f"Hi Ben,\n\n{SAID}")
    assert (draft.claims[0].passages, len(provider.asked)) == ((1,), 1)
    assert await bench.execute("SELECT FROM answers WHERE answer::text ~ 'Ana|Ben'") == 0


@pytest.mark.parametrize(
    "passages",
    [
        (RECEIPTS,),
        (INVOICES.model_copy(update={"text": "Invoices are under Billing."}), RECEIPTS),
        (passage("News", "Invoices have moved."), INVOICES),
    ],
    ids=["unreadable", "edited", "outranked"],
)
async def test_an_answer_needs_the_passages_that_it_was_written_from(bench, provider, passages):
    await bench.answer()
    provider.will(answer(sentence("Something else.", 0)))
    assert (await bench.write(brief(passages=passages))).text.startswith("Something else.")


@pytest.mark.parametrize("fields", PERSONAL.values(), ids=PERSONAL)
async def test_a_personal_turn_neither_fills_nor_reads_the_cache(bench, provider, fields):
    await bench.answer(brief(**fields))
    assert await bench.execute("SELECT FROM answers") == 0
    await bench.answer(brief(passages=fields.get("passages", (INVOICES,))[:1]))
    await bench.answer(brief(**fields))
    assert len(provider.asked) == 3


async def test_a_partial_answer_is_not_kept(bench, provider):
    provider.will(answer(sentence(SAID, 0), unanswered=["And VAT?"]))
    await bench.answer()
    assert await bench.execute("SELECT FROM answers") == 0


async def test_shadow_turns_leave_no_trace(bench):
    await bench.answer(scope="shadow")
    assert await bench.execute("SELECT FROM answers") == 0


async def test_it_can_be_switched_off(bench, provider):
    await bench.apply(needle=provider.table(), cache=False)
    await bench.answer()
    await bench.answer()
    assert (len(provider.asked), await bench.execute("SELECT FROM answers")) == (2, 0)


async def test_other_settings_need_another_answer(bench, provider):
    await bench.answer()
    await bench.apply(TOOL | {"replies": {"max_words": 50}}, needle=provider.table(), sword=provider.table())
    await bench.answer()
    assert len(provider.asked) == 2


async def test_swords_answer_serves_needle_but_not_the_reverse(bench, provider):
    engines = [(await bench.answer(engine=engine)).engine for engine in ("needle", "sword", "needle")]
    assert (engines, len(provider.asked)) == (["needle", "sword", "sword"], 2)


async def test_a_second_try_is_written_afresh(bench, provider):
    draft = await bench.answer()
    await bench.write(brief(refusals=(Refusal(draft=draft, verdict=Verdict()),)))
    assert len(provider.asked) == 2


@pytest.mark.parametrize(
    "event",
    [
        "UPDATE turns SET outcome = 'rejected'",
        "DELETE FROM conversations",
        "UPDATE answers SET stored_at = now() - interval '31 days'",
    ],
    ids=["rejected", "erased", "old"],
)
async def test_an_answer_is_forgotten(bench, provider, event):
    provider.will(answer(sentence("The first answer.", 0)), HONEST)
    await bench.answer()
    await bench.execute(event)
    assert (await bench.write()).text.startswith(SAID)
