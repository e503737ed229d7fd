"""Nobody reads what is not theirs."""

import random
import shutil
from dataclasses import dataclass

import pytest

from domain.search import Query
from retrieval.library import Library
from retrieval.search import Search
from store import tenants, turns
from tests.rig.home import eventually
from tests.rig.tenant import ANSWER, UNCOVERED, change_settings, read_settings

SEATS = "How do I reassign a team seat?"
PLANS, ROLES = ["solo", "team", "enterprise"], ["admin", "member"]
TOPICS = ["export my reports", "rotate an API key", "close my workspace", "change the billing address"]


@dataclass
class Article:
    name: str
    topic: str
    visibility: str
    plans: list
    roles: list
    held: bool

    def opens_to(self, customer):
        if self.held or self.visibility == "agent_internal":
            return False
        if customer is None:
            return self.visibility == "public" and not self.plans and not self.roles
        plan, roles = customer
        return (not self.plans or plan in self.plans) and (not self.roles or bool(set(roles) & set(self.roles)))


def scatter(folder, dice):
    """Random articles that link to each other, each with its name as a marker, and random customers."""

    def some(names):
        return dice.sample(names, dice.choice([0, 0, 1, 2]))

    visibilities = ["public", "public", "customer_internal", "customer_internal", "agent_internal"]
    articles = [
        Article(
            f"zq{number}x",
            dice.choice(TOPICS),
            dice.choice(visibilities),
            some(PLANS),
            some(ROLES),
            dice.random() < 0.1,
        )
        for number in range(24)
    ]
    shutil.rmtree(folder / "knowledge")
    (folder / "knowledge").mkdir()
    for one in articles:
        relative, absolute = dice.sample(articles, 2)
        (folder / f"knowledge/{one.name}.md").write_text(
            f"---\nvisibility: {one.visibility}\nplans: {one.plans}\nroles: {one.roles}\n"
            f"publish_at: {2999 if one.held else 2001}-01-01\n---\n# How to {one.topic}\n\n"
            f"To {one.topic}, open Settings and enter the code {one.name}. "
            f"Read [this]({relative.name}.md) and https://typecraft.example/help/{absolute.name}/?from=help first.\n"
        )
    customers = {f"c{number}@example.com": (dice.choice([*PLANS, ""]), some(ROLES)) for number in range(6)}
    rows = (f"{address},{plan},{';'.join(roles)}" for address, (plan, roles) in customers.items())
    (folder / "customers.csv").write_text("\n".join(["email,plan,roles", *rows]))
    return articles, customers


@pytest.mark.parametrize("seed", range(2))
async def test_no_result_citation_or_brief_holds_anything_forbidden(tenant, shelf, seed):
    dice = random.Random(seed)
    articles, customers = scatter(tenant.folder, dice)
    await tenant.apply(search={"passages": 30})
    library, replies = Library(Search(shelf)), 0
    for sender in [*customers, "stranger@example.com", None]:
        readable = {one.name for one in articles if one.opens_to(customers.get(sender))}
        async with tenant.transaction() as tx:
            settings, account = (await tenants.load(tx)).settings, await tenants.account(tx, sender)
        for target in dice.sample(articles, 3):
            found = await library.passages(settings, settings.reader(account), Query(text=target.name))
            assert (f"{target.name}.md" in [one.document for one in found]) == (target.name in readable)
            assert {one.name for one in articles if one.name in repr(found)} <= readable

        verified = dice.random() < 0.75
        fields = {"from": sender, "verified": verified, "conversation": str(sender)}
        record = await tenant.ask(f"How do I {dice.choice(TOPICS)}?", **fields)
        async with tenant.transaction() as tx:
            work = (await turns.load(tx, record.id)).work
        seen = repr((record.reply, record.citations, work.found.passages, work.drafts))
        readable = {one.name for one in articles if one.opens_to(customers.get(sender) if verified else None)}
        assert {one.name for one in articles if one.name in seen} <= readable
        replies += bool(record.citations)
    assert replies


async def test_after_a_downgrade_the_reply_is_the_upgrade_link_and_none_of_the_article(tenant):
    ben = {"from": "ben@example.com"}
    assert "48 hours" in (await tenant.ask(SEATS, **ben)).reply
    customers = tenant.folder / "customers.csv"
    customers.write_text(customers.read_text().replace("Ben Osei,team", "Ben Osei,solo"))
    await tenant.apply()
    turn = await tenant.ask(SEATS, **ben)
    assert (turn.outcome, turn.reason, turn.citations) == ("replied", "upgrade", [])
    assert "https://typecraft.example/pricing" in turn.reply
    assert "seat" not in turn.reply.lower()


@pytest.mark.parametrize(
    ("sender", "question"),
    [
        ({"from": "cho@example.com"}, SEATS),
        ({"from": "ben@example.com", "verified": False}, SEATS),
        ({"from": "ana@example.com"}, UNCOVERED),
    ],
    ids=["lacks a role", "unverified", "answered nowhere"],
)
async def test_no_upgrade_is_offered_where_it_would_not_help(tenant, sender, question):
    assert (await tenant.ask(question, **sender)).outcome == "escalated"


async def test_a_lower_plans_article_is_no_reason_to_upgrade(tenant):
    article = tenant.folder / "knowledge/team-seats.md"
    article.write_text(article.read_text().replace("[team, enterprise]", "[team]"))
    await tenant.apply(plans=PLANS)
    assert (await tenant.ask(SEATS, **{"from": "eva@example.com"})).outcome == "escalated"


async def test_a_failed_account_look_up_narrows_access(tenant, monkeypatch):
    async def broken(tx, sender):
        if tx.tenant == tenant.id and failing:
            raise ConnectionError
        return await real(tx, sender)

    real, failing = tenants.account, True
    monkeypatch.setattr(tenants, "account", broken)
    accepted = await tenant.send(SEATS, **{"from": "ben@example.com"})

    async def searched():
        async with tenant.transaction() as tx:
            turn = await turns.latest(tx, accepted.conversation.id)
        return turn and turn.work.found.passages

    passages = await eventually(searched)
    failing = False
    assert "team-seats.md" not in [passage.document for passage in passages]
    assert "48 hours" not in ((await tenant.answer(accepted)).reply or "")


async def test_a_staff_note_has_the_internal_procedure(new_tenant):
    tenant = await new_tenant(routing={"categories": {"support_refund": "escalate_human"}})
    turn = await tenant.ask("I bought the course 40 days ago. Can I still have a refund?")
    assert turn.reply is None
    assert "goodwill" in turn.escalation.note.partition("For staff only:")[2]
    assert "For staff only" not in (await tenant.ask(UNCOVERED, conversation="c2")).escalation.note


async def test_a_reply_from_a_review_only_source_is_held_in_auto_mode(tenant, desk):
    (source,) = read_settings(tenant.folder)["sources"]
    await tenant.apply(sources=[source | {"review_only": True}])
    accepted = await tenant.send()
    assert (await tenant.answer(accepted)).outcome == "held"
    await desk.approve(tenant.id, "c1")
    assert ANSWER in (await tenant.answer(accepted)).reply


async def test_a_held_document_is_read_only_from_its_date_and_a_live_message_cannot_claim_one(tenant):
    (source,) = read_settings(tenant.folder)["sources"]
    change_settings(tenant.folder, sources=[source | {"hold": {"invoices.md": "2999-01-01"}}])
    await tenant.apply()
    before, after = "2998-12-31T23:59:00-05:00", "2999-01-01T00:00:00-05:00"
    assert (await tenant.ask(sent_at=after)).reply is None
    assert (await tenant.ask(sent_at=before, shadow=True, conversation="before")).reply is None
    assert ANSWER in (await tenant.ask(sent_at=after, shadow=True, conversation="after")).reply


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ([], {"any", "gb", "de", "v2", "v21"}),
        (["--locale", "EN"], {"any", "gb", "v2", "v21"}),
        (["--locale", "de_AT", "--product-version", "v2.3"], {"any", "de", "v2"}),
        (["--from", "ida@example.com"], {"any", "v21"}),
    ],
)
async def test_the_readers_locale_and_version_filter_the_documents_that_name_one(tenant, home, flags, expected):
    shutil.rmtree(tenant.folder / "knowledge")
    (tenant.folder / "knowledge").mkdir()
    for name, line in {
        "any": "",
        "gb": "locale: en-GB",
        "de": "locale: de",
        "v2": "version: 2.x",
        "v21": "version: 21",
    }.items():
        (tenant.folder / f"knowledge/{name}.md").write_text(f"---\ntitle: Backups\n{line}\n---\nBackups run nightly.")
    (tenant.folder / "customers.csv").write_text("email,Locale,Product version\nida@example.com,en-US,21.4")
    await tenant.apply()
    found = (await home.run("search", tenant.id, "backups", *flags, "--json")).json
    assert {one["document"].removesuffix(".md") for one in found} == expected
