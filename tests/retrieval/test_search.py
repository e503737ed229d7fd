"""The search, on real Postgres and real models."""

from datetime import UTC, datetime

import pytest

from domain.access import Reader
from domain.drafts import Remark
from domain.search import Query, SearchSettings
from retrieval.search import Search
from store.readable import Reach
from tests.rig.tenant import Tenant, write_folder

SYNC = "The sync stopped because the {} failed. Restart the app."
ARTICLES = {
    "e1042": f"# Error E-1042\n\n{SYNC.format('disk')}",
    "e1043": f"# Error E-1043\n\n{SYNC.format('network')} What does this error mean? It means that you are offline.",
    "cpp": "# Client for C++\n\nInstall the client with the package manager.",
    "csharp": "# Client for C#\n\nInstall the client with the package manager.",
    "pages": "# Pages\n\nPages publishes to the web. Share its link.",
    "page": "# Share a page\n\nTo share a page, open the page and click Share.",
    "team-refunds": "# Refunds for teams\n\nA team's purchase is refunded to its owner within 60 days.",
    "team-trials": "# Trials for teams\n\nA team's trial lasts 21 days.",
    "v231": "# Release 2.3.1\n\nThis release mends printing.",
    "v213": "# Release 2.1.3\n\nWhat changed in this release: it mends scanning.",
    "chinese": "# 退款\n\n购买后三十天内可以申请退款。",
    "japanese": "# パスワード\n\n設定画面でパスワードを変更できます。",
    "zephyr": "---\ndescription: Get a tax exemption as a charity\n---\n# Form Z\n\nSend us the signed form.",
    "a-old": "---\nupdated_at: 2015-01-01\n---\n# Office hours\n\nThe office opens at nine.",
    "b-new": "---\nupdated_at: 2026-01-01\n---\n# Office hours\n\nThe office opens at nine.",
    "manual": "# Widget manual\n\n" + "\n\n".join(f"## Widget {n}\n\nPolish the widget." for n in range(60)),
}
REFUNDS = [("customer", "Can I get a refund?"), ("agent", "You can get a full refund within 30 days of buying.")]


@pytest.fixture(scope="module")
async def library(desk, shelf, tmp_path_factory):
    folder = write_folder(tmp_path_factory.mktemp("search") / "tenant")
    for name, text in ARTICLES.items():
        (folder / "knowledge" / f"{name}.md").write_text(text)
    return await Tenant(desk, shelf, folder).apply()


async def find(tenant, text, history=(), **settings):
    query = Query(text=text, history=tuple(Remark(speaker=speaker, text=said) for speaker, said in history))
    reader = Reader(at=datetime(2026, 3, 1, tzinfo=UTC))
    return await Search(tenant.shelf).find(tenant.id, reader, Reach.READABLE, query, SearchSettings(**settings))


async def first(*args, **settings):
    return (await find(*args, **settings))[0].document.removesuffix(".md")


@pytest.mark.parametrize(
    ("text", "document"),
    [
        ("What does error E-1042 mean?", "e1042"),
        ("The sync stopped, is my network offline? It says e1042", "e1042"),
        ("install the C++ client", "cpp"),
        ("install the C# client", "csharp"),
        ("What changed in release v2.3.1?", "v231"),
        ("怎么退款", "chinese"),
        ("パスワード変更", "japanese"),
    ],
)
async def test_codes_and_other_scripts_match_exactly(library, text, document):
    assert await first(library, text) == document


async def test_a_listed_name_is_not_blurred_by_the_stemmer(library):
    assert await first(library, "how do I share pages?") == "page"
    assert await first(library, "how do I share pages?", names=["Pages"]) == "pages"


async def test_an_alias_finds_the_article_that_uses_the_other_word(library):
    assert await first(library, "where is my fapiao?") != "invoices"
    assert await first(library, "where is my fapiao?", aliases={"invoice": ["fapiao"]}) == "invoices"


async def test_a_description_is_searched_and_never_quoted(library):
    best, *_ = await find(library, "tax exemption for a charity")
    assert (best.document, best.text) == ("zephyr.md", "Send us the signed form.")


async def test_a_follow_up_keeps_the_topic(library):
    assert await first(library, "and for teams?", REFUNDS) == "team-refunds"
    assert await first(library, "and for teams?", [("customer", "How long is the free trial?")]) == "team-trials"
    assert await first(library, "yes please", REFUNDS) == "refunds"
    assert await first(library, "yes please", REFUNDS, history_weight=0) != "refunds"


@pytest.mark.parametrize(
    ("text", "document"),
    [("How do I download my invoice?", "invoices"), ("I can't sign in", "sign-in"), ("E-1042", "e1042")],
)
async def test_a_new_topic_leaves_the_old_one_behind(library, text, document):
    assert await first(library, text, REFUNDS * 3) == document


async def test_the_newer_of_two_equal_articles_comes_first(library):
    assert await first(library, "When does the office open?") == "b-new"
    assert await first(library, "When does the office open?", recency=0) == "a-old"


async def test_a_long_document_leaves_room_for_ten_others(library):
    found = await find(library, "polish the widget", candidates=5)
    assert found[0].document == "manual.md"
    assert len({passage.document for passage in found}) >= 10
    assert len(found) == len({(passage.document, passage.headings, passage.text) for passage in found})


async def test_the_reranker_reads_the_first_passages_within_its_budget(library):
    few, many, none = [
        [passage.relevance is not None for passage in await find(library, "refund", rerank_tokens=tokens)]
        for tokens in (200, 600, 0)
    ]
    assert 0 == sum(none) < sum(few) < sum(many)
    assert few == sorted(few, reverse=True)


@pytest.mark.parametrize("text", ["?", "the", "\0", "%(tenant)s '; --", "🙂"])
async def test_a_query_without_terms_still_gets_an_order(library, text):
    scores = [passage.score for passage in await find(library, text, [("agent", "")])]
    assert scores
    assert scores == sorted(scores, reverse=True)


async def test_an_unreadable_document_changes_no_score(library):
    before = await find(library, "and for teams?", REFUNDS)
    secret = library.folder / "knowledge" / "secret.md"
    secret.write_text("---\nvisibility: agent_internal\n---\n# Refunds for teams\n\nAnd for teams? Refund teams.")
    await library.apply()
    assert sum(report.changed for report in library.applied.reports.values()) == 1
    after = await find(library, "and for teams?", REFUNDS)
    assert [(one.document, one.text) for one in after] == [(one.document, one.text) for one in before]
    assert [one.score for one in after] == pytest.approx([one.score for one in before])


async def test_an_article_comes_before_a_crowd_of_equal_tickets(new_tenant):
    tenant = await new_tenant()
    for number in range(15):
        (tenant.folder / "knowledge" / f"door-{number:02}.md").write_text("# Doors\n\nOil the hinge of the door.")
    await tenant.apply()
    async with tenant.transaction() as tx:
        await tx.execute(
            """UPDATE documents SET type = CASE id WHEN 'door-13.md' THEN 'pdf' ELSE 'ticket' END
               WHERE starts_with(id, 'door-') AND id <> 'door-14.md'"""
        )
    found = await find(tenant, "oil a door", candidates=3)
    assert [passage.type for passage in found[:3]] == ["article", "pdf", "ticket"]
    assert (await find(tenant, "oil a door", priority={"article": 0.5}))[0].type == "pdf"
