"""Tools that read a file, an endpoint or a query."""

from uuid import uuid4

import pytest

from domain.accounts import Account
from domain.backends import Tool
from domain.errors import BadInput, Refused
from domain.knowledge import Passage
from domain.settings import Settings
from integrations.backends.tools import call, store_rows
from store import tenants
from store.database import open_database
from tests.rig.backend import Backend
from tests.rig.postgres import query

ANA = "ana@example.com"
ACCOUNT = Account(addresses=("c7", ANA))
FLAGS = Tool(name="flags", read={"kind": "file", "path": "rows.csv"})
INCIDENTS = Tool(name="incidents", personal=False, read=FLAGS.read)
OUTAGE = {"id": "i1", "title": "Videos stall", "text": "We are fixing it.", "url": "https://status.example.com/i1"}
PASSAGE = Passage(source="incidents", document="i1", score=0, **OUTAGE)


@pytest.fixture(scope="module")
async def database(servers):
    async with open_database(servers.database_url) as database:
        yield database


@pytest.fixture
def tenant_id():
    return f"t{uuid4().hex[:12]}"


@pytest.fixture
def store(database, tenant_id, tmp_path):
    """Makes the tenant's next version, and gives its warnings."""

    async def run(tool, text):
        warnings = []
        (tmp_path / "rows.csv").write_text(text)
        async with database.tenant(tenant_id) as tx:
            version = await tenants.next_version(tx)
            await tenants.put_version(tx, version, Settings(id=tenant_id, name="Shop"), ())
            await store_rows(tx, version, [tool], tmp_path, warnings.append)
        return warnings

    return run


@pytest.fixture
def ask(http, database, tenant_id):
    return lambda tool, sender=ANA, account=ACCOUNT: call(tool, sender, account, http, database, tenant_id)


def titles(passages):
    return [passage.title for passage in passages]


async def test_a_files_rows_are_passages_without_its_other_columns(store, ask):
    assert await store(INCIDENTS, f"ID,Title,Text,Link,Staff note\n{','.join(OUTAGE.values())},Bo broke it") == []
    assert await ask(INCIDENTS) == await ask(INCIDENTS, None, None) == [PASSAGE]


async def test_a_personal_file_gives_only_the_senders_rows(store, ask):
    rows = ",Ana@example.com,By e-mail,On\nc7,,By id,On\nc7,ana@example.com,By both,On\nc8,bo@example.com,Bo's,On"
    await store(FLAGS, f"customer,email,title,text\n{rows}")
    assert titles(await ask(FLAGS)) == ["By e-mail", "By id", "By both"]
    assert titles(await ask(FLAGS, account=None)) == ["By e-mail", "By both"]
    assert await ask(FLAGS, None) == await ask(INCIDENTS) == []


async def test_an_apply_replaces_the_rows_and_keeps_their_ids(store, ask):
    await store(INCIDENTS, "title,text\nOver,Fixed\nVideos stall,We are looking")
    _, before = await ask(INCIDENTS)
    await store(INCIDENTS, "title,text\nVideos stall,We found it")
    assert await ask(INCIDENTS) == [before.model_copy(update={"text": "We found it"})]
    with pytest.raises(BadInput, match="needs the columns `title` and `text`"):
        await store(INCIDENTS, "name,description\nA,B")
    assert titles(await ask(INCIDENTS)) == ["Videos stall"]
    assert await store(INCIDENTS, "title,text\n") == await ask(INCIDENTS) == []


@pytest.mark.parametrize(
    ("tool", "row", "cause"),
    [
        (FLAGS, "Bad,Text,,", "names no `customer`"),
        (INCIDENTS, "Bad,Text,,c7", "names a customer"),
        (INCIDENTS, "Bad,,,", "no `text`"),
        (INCIDENTS, f"Bad,{'x' * 1001},,", "over 1,000 characters"),
        (INCIDENTS, "Bad,Text,javascript:go(),", "not a web address"),
        (INCIDENTS, "Bad,Text,,,more", "5 cells"),
    ],
    ids=range(6),
)
async def test_a_bad_row_is_reported_and_the_others_serve(store, ask, tool, row, cause):
    [warning] = await store(tool, f"title,text,url,customer\n{row}\nGood,Text,,{'c7' * tool.personal}")
    assert warning.startswith("rows.csv line 2")
    assert cause in warning
    assert titles(await ask(tool)) == ["Good"]


async def test_every_kind_gives_at_most_fifty_results(store, ask, backend, server, shop):
    [warning] = await store(INCIDENTS, "title,text\n" + "".join(f"{n},Text\n" for n in range(60)))
    assert "first 50" in warning
    backend.results["incidents"] = [{"title": n, "text": "Text"} for n in range(60)]
    selected = query("SELECT generate_series(0, 59) AS title, 'Text' AS text")
    for read in INCIDENTS.read, Backend.table(server.url), selected:
        assert titles(await ask(Tool(name="incidents", personal=False, read=read))) == list(map(str, range(50)))


async def test_only_a_personal_endpoint_is_told_who_asks(ask, backend, server):
    backend.results["incidents"] = [OUTAGE]
    flags = Tool(name="flags", read=Backend.table(server.url))
    assert await ask(Tool(name="incidents", personal=False, read=flags.read)) == [PASSAGE]
    assert await ask(flags) == await ask(flags, None) == []
    assert [request.json for request in server.requests] == [
        {"type": "tool.call", "tool": "incidents"},
        {"type": "tool.call", "tool": "flags", "sender": ANA, "addresses": [ANA, "c7"]},
    ]


@pytest.mark.parametrize(
    "results", [None, ["Text"], [{"title": "A"}], [OUTAGE | {"text": {"a": 1}}], [OUTAGE | {"email": "bo@example.com"}]]
)
async def test_a_doubtful_result_fails_the_whole_call(ask, backend, server, results):
    backend.results["flags"] = results and [OUTAGE, *results]
    with pytest.raises(Refused, match="Tool `flags`"):
        await ask(Tool(name="flags", read=Backend.table(server.url)))


async def test_a_personal_query_selects_by_the_sender(ask, shop):
    shop.execute("CREATE TABLE flags (email text, title text, text text)")
    shop.execute("INSERT INTO flags VALUES (%s, 'Beta', 'On'), ('bo@example.com', 'Alpha', 'On')", [ANA])
    assert titles(await ask(Tool(name="flags", read=query("SELECT * FROM flags WHERE email = $1")))) == ["Beta"]
