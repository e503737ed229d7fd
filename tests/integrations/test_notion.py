import asyncio
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest
from pydantic import ValidationError

from domain.listings import Failed, Gone, Skipped, Unchanged
from domain.sources.notion import NotionSource
from integrations.sources.notion import notice, offered_token, read
from tests.rig.knowledge_service import Mirror
from tests.rig.notion import Notion
from tests.rig.standin import Response


@pytest.fixture
def notion(monkeypatch):
    monkeypatch.setenv(Notion.token_env, Notion.token)
    with Notion() as standin:
        standin.root = standin.page("Handbook", "Start here.")
        standin.child = standin.page("Refunds", "Refunds take five days.", under=standin.root)
        yield standin


@pytest.fixture
def sync(notion):
    index = Mirror()
    return lambda **settings: index.sync(read, NotionSource(**notion.table(**settings)))


def titles(index):
    return sorted(document.title for document in index.values())


def unknown(block):
    return f'<unknown url="https://www.notion.so/page#{block.replace("-", "")}" alt="block"/>'


async def test_the_walk_finds_pages_in_blocks_and_databases_and_never_searches(notion, sync):
    notion.page("Folded", "Text.", under=notion.block("toggle", notion.root))
    inline, whole = notion.database(under=notion.root), notion.database()
    rows = [notion.page(f"Row {number}", "Text.", under=inline) for number in range(3)]
    notion.page("Under a row", "Text.", under=rows[2])
    notion.page("Second root", "Text.", under=whole)
    index = await sync()
    assert titles(index) == ["Folded", "Handbook", "Refunds", "Row 0", "Row 1", "Row 2", "Second root", "Under a row"]
    assert {document.access.visibility for document in index.values()} == {"agent_internal"}
    assert not [request for request in notion.requests if "search" in request.path]


async def test_a_data_source_can_be_a_root_and_its_named_columns_are_read(notion, sync):
    database = notion.database()
    row = notion.page("Do you ship?", under=database, Answer="Yes, *daily*.", Notes="Not to Mars")
    roots = [notion.data_source(database)]
    assert isinstance((await sync(roots=roots)).entries[0], Skipped)
    assert (await sync(roots=roots, properties=["Answer"]))[row].text == r"Answer: Yes, \*daily\*."


async def test_an_unchanged_page_is_not_fetched_again(notion, sync):
    await sync()
    notion.requests.clear()
    notion.edit(notion.child, "Refunds take a week.")
    index = await sync()
    assert index.entries == [Unchanged(notion.root), index[notion.child]]
    assert index[notion.child].text == "Refunds take a week."
    assert sum(request.path.endswith("markdown") for request in notion.requests) == 1


async def test_a_second_edit_in_the_same_minute_is_not_missed(notion, sync):
    notion.pages[notion.child]["last_edited_time"] = datetime.now(UTC).isoformat()
    await sync()
    notion.bodies[notion.child]["markdown"] = "Corrected."
    assert (await sync())[notion.child].text == "Corrected."


@pytest.mark.parametrize("fate", ["in_trash", "is_archived", "deleted", "unshared", "excluded"])
async def test_a_page_leaves_with_all_that_is_under_it(notion, sync, fate):
    notion.page("Exceptions", "Text.", under=notion.child)
    await sync()
    notion.pages[notion.child][fate] = True
    if fate == "deleted":
        del notion.pages[notion.child]
    notion.unshared = {notion.child} if fate == "unshared" else set()
    index = await sync(exclude=[notion.child] if fate == "excluded" else [])
    assert (titles(index), index.error) == (["Handbook"], None)


async def test_nothing_of_another_page_shows_in_its_parent(notion, sync):
    outside = notion.page("Salaries", "Secret pay.")
    borrowed = notion.block("synced_block", notion.root, synced_from={"block_id": outside})
    notion.page("Borrowed", "Secret page.", under=borrowed)
    inside = notion.block("paragraph", outside, "Secret block.")
    lines = [
        "Start.",
        '<page url="x">Secret title',
        "\tSecret text",
        "</page>",
        unknown(notion.child),
        unknown(outside),
    ]
    lines += ['<synced_block_reference url="x">', "\tSecret copy", unknown(inside), "</synced_block_reference>", "End."]
    notion.edit(notion.root, "\n".join(lines), unknown=[notion.child, outside, inside])
    index = await sync(roots=[notion.root])
    assert index[notion.root].text == "Start.\n\nEnd."
    assert titles(index) == ["Handbook", "Refunds"]


async def test_blocks_that_were_cut_off_return_to_their_place_until_they_turn_private(notion, sync):
    cut, hidden, bookmark = (notion.block("paragraph", notion.root, text) for text in ("Middle.", "Hidden.", ""))
    notion.edit(bookmark, unknown(bookmark), unknown=[bookmark])
    blocks = [cut, hidden, bookmark]
    notion.edit(notion.root, "\n".join(["Start.", *map(unknown, blocks), "End."]), unknown=blocks)
    notion.unshared.add(hidden)
    assert (await sync())[notion.root].text == "Start.\n\nMiddle.\n\nEnd."
    notion.unshared.add(cut)
    assert (await sync())[notion.root].text == "Start.\n\nEnd."


@pytest.mark.parametrize("status", [429, 529])
async def test_a_busy_service_is_asked_again(notion, sync, status):
    notion.busy("/children", status, times=2)
    assert titles(await sync()) == ["Handbook", "Refunds"]


async def test_a_long_wait_ends_the_sync_and_is_passed_on(notion, sync):
    notion.busy("/markdown", seconds=600)
    assert (await sync()).error.retry_after == 600


async def test_requests_are_paced(notion, sync, monkeypatch):
    waits = []
    hurried = SimpleNamespace(timeout=asyncio.timeout, sleep=lambda seconds: waits.append(seconds) or asyncio.sleep(0))
    monkeypatch.setattr("integrations.service.asyncio", hurried)
    await sync(requests_per_second=0.001)
    assert [round(wait, -3) for wait in waits if wait > 1] == [1000, 2000, 3000, 4000, 5000]


async def test_a_page_whose_text_fails_keeps_its_copy(notion, sync):
    await sync()
    notion.edit(notion.root, "New.")
    notion.fail(f"{notion.root}/markdown", Response({"object": "page_markdown"}))
    index = await sync()
    assert [type(entry) for entry in index.entries] == [Failed, Unchanged]
    assert (index[notion.root].text, index.error) == ("Start here.", None)


@pytest.mark.parametrize(
    "answer",
    [
        Response("<html>Not found</html>", 404),
        Response({"object": "list"}),
        Response({"results": [], "has_more": True, "next_cursor": None}),
        Response({"results": [], "has_more": True, "next_cursor": "again"}),
        Response({"results": [], "has_more": False, "request_status": {"type": "incomplete"}}),
    ],
)
async def test_a_partial_listing_deletes_nothing_and_other_roots_are_read(notion, sync, answer):
    await sync()
    notion.page("Other", "Text.")
    notion.fail(f"{notion.root}/children", answer, times=2)
    index = await sync()
    assert "Notion" in str(index.error)
    assert titles(index) == ["Handbook", "Other", "Refunds"]


async def test_a_database_that_is_cut_short_keeps_the_rows_beyond(notion, sync):
    database = notion.database()
    notion.page("Row", "Text.", under=database)
    await sync()
    notion.rows[notion.data_source(database)].clear()
    notion.incomplete.add(notion.data_source(database))
    index = await sync()
    assert "10,000 rows" in str(index.error)
    assert "Row" in titles(index)


async def test_a_lost_root_is_an_error_that_removes_only_what_is_itself_unshared(notion, sync):
    private = notion.page("Private now", "Text.", under=notion.root)
    await sync()
    notion.unshared |= {notion.root, private}
    index = await sync()
    assert index.error.permanent
    assert notion.root in str(index.error)
    assert index.entries == [Gone(notion.root), Gone(private)]


async def test_a_wrong_token_deletes_nothing(notion, sync, monkeypatch):
    await sync()
    monkeypatch.setenv(notion.token_env, "mistyped")
    index = await sync()
    assert (index.error.permanent, len(index)) == (True, 2)


def test_a_root_is_an_id_or_a_link(notion):
    page, view = "ab" * 16, "cd" * 16
    links = [page, f"https://www.notion.so/acme/Cafe-{page}?v={view}#{view}", f"https://www.notion.so/{view}?p={page}"]
    assert set(NotionSource(**notion.table(roots=links)).roots) == {"abababab-abab-abab-abab-abababababab"}
    with pytest.raises(ValidationError, match="Copy link"):
        NotionSource(**notion.table(roots=["Handbook"]))


def test_only_a_signed_notice_starts_a_sync():
    assert notice("key", *Notion.webhook("key")).sync
    assert not notice("key", *Notion.webhook("key", "comment.created")).sync
    assert notice("key", *Notion.webhook("other")) is None
    assert notice("key", b'{"verification_token": "secret_1"}', {}) is None


def test_an_offered_token_is_given_only_if_it_is_safe_to_print():
    assert offered_token(b'{"verification_token": "secret_Ab1"}') == "secret_Ab1"
    for body in b'{"verification_token": "\\u001b[2J"}', b'{"verification_token": 1}', b"[]", b"\xff", b"[" * 10**5:
        assert offered_token(body) is None
