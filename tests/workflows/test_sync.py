"""Syncing a remote source, here a small help site."""

import asyncio
import json
import threading
from datetime import UTC, datetime

import httpx2
import pytest
from standardwebhooks.webhooks import Webhook
from temporalio.service import RPCError

from deskhand import syncs
from domain.temporal import SourceRef
from store import tenants
from tests.rig.home import eventually
from tests.rig.notion import Notion
from tests.rig.standin import Response, serving
from tests.rig.tenant import SECRET, UNCOVERED

ARTICLES = {
    "backups": "Backups run every night and are kept for thirty days.",
    "exports": "To export your data as a CSV file, open Settings and choose Export.",
    "printing": "Reports print in landscape unless you choose portrait.",
}


class HelpSite:
    def __init__(self):
        self.articles = dict(ARTICLES)
        self.edits = dict.fromkeys(ARTICLES, 1)
        self.broken = False
        self.before = lambda name: None

    def edit(self, name, text):
        self.articles[name] = text
        self.edits[name] = self.edits.get(name, 0) + 1

    def respond(self, request):
        name = request.path.strip("/")
        self.before(name)
        if name == "sitemap.xml" and not self.broken:
            urls = "".join(
                f"<url><loc>{self.standin.url}/{one}</loc><lastmod>2020-01-0{self.edits[one]}T10:00:00Z</lastmod></url>"
                for one in self.articles
            )
            return Response(f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{urls}</urlset>')
        if name in self.articles:
            page = f"<title>{name}</title><body><main><h1>{name}</h1><p>{self.articles[name]}</p></main>"
            return Response(page, headers={"content-type": "text/html; charset=utf-8"})
        return Response(status=403 if self.broken and name == "sitemap.xml" else 404)

    def sources(self, **settings):
        return [{"name": "site", "kind": "site", "url": f"{self.standin.url}/sitemap.xml", **settings}]


@pytest.fixture
def site():
    site = HelpSite()
    with serving(site.respond) as site.standin:
        yield site


@pytest.fixture
async def tenant(new_tenant, site):
    tenant = await new_tenant(sources=site.sources())
    yield tenant
    await tenant.apply(sources=[])


async def sync(tenant):
    async with tenant.transaction() as tx:
        source = (await tenants.load(tx)).settings.source("site")
    asked = await syncs.sync_now(tenant.desk, tenant.id, source)
    async with asyncio.timeout(90):
        return [state async for state in syncs.follow(tenant.desk, SourceRef(tenant.id, "site"), asked)][-1]


async def stored(tenant):
    async with tenant.transaction() as tx:
        return {row["title"]: row["visibility"] for row in await tx.rows("SELECT title, visibility FROM documents")}


async def test_apply_returns_once_the_site_is_searchable(tenant, home, site):
    assert "site: 3 documents" in (await home.run("apply", tenant.folder)).out
    turn = await tenant.ask("How can I export my data?")
    assert [citation.url for citation in turn.citations] == [f"{site.standin.url}/exports"]


async def test_a_sync_embeds_only_what_changed_and_drops_what_was_deleted(tenant, site):
    parts = "<h2>When</h2><p>Backups run every {}.</p><h2>Where</h2><p>They are kept in Frankfurt.</p>"
    site.edit("backups", parts.format("night"))
    assert (await sync(tenant)).report.embedded == 4
    site.edit("backups", parts.format("hour"))
    del site.articles["printing"]
    report = (await sync(tenant)).report
    assert (report.read, report.changed, report.embedded, report.removed) == (2, 1, 1, 1)
    assert set(await stored(tenant)) == {"backups", "exports"}


async def test_a_failed_listing_deletes_nothing_and_is_reported(tenant, site, home):
    await sync(tenant)
    site.broken = True
    ran = await home.attempt("sync", tenant.id)
    assert (ran.code, "`site` could not be synced" in ran.err) == (1, True)
    (status,) = (await home.run("sources", tenant.id, "--json")).json
    assert (status["documents"], status["error"] in ran.err, bool(status["last_sync"])) == (3, True, True)


async def test_a_narrower_audience_takes_effect_while_the_site_is_down(tenant, site):
    await sync(tenant)
    site.broken = True
    await tenant.apply(sources=site.sources(visibility="agent_internal"))
    assert set((await stored(tenant)).values()) == {"agent_internal"}


async def test_a_sync_under_old_settings_cannot_widen_the_audience_again(tenant, site, faults):
    reached, go_on, ended = threading.Event(), threading.Event(), asyncio.Event()
    site.before = lambda name: name == "printing" and (reached.set(), go_on.wait(60))

    async def watched(real):
        await real()
        ended.set()

    faults.around(tenant, "sync", watched)
    await syncs.sync_soon(tenant.desk.temporal, SourceRef(tenant.id, "site"))
    await eventually(reached.is_set)
    await tenant.apply(sources=site.sources(visibility="agent_internal"))
    go_on.set()
    await eventually(ended.is_set)
    assert "public" not in (await stored(tenant)).values()


async def test_a_sync_that_dies_halfway_resumes_without_repeating_its_work(tenant, site, faults):
    died = threading.Event()
    site.before = lambda name: name == "printing" and died.wait(60)

    async def two_are_stored():
        return len(await stored(tenant)) == 2

    async def die_once(real):
        if died.is_set():
            return await real()
        attempt = asyncio.create_task(real())
        await eventually(two_are_stored)
        attempt.cancel()
        died.set()
        raise RuntimeError("killed")

    faults.around(tenant, "sync", die_once)
    state = await sync(tenant)
    assert (state.error, state.report.read, state.report.embedded) == (None, 3, 1)


async def test_the_schedule_syncs_unasked_and_goes_with_its_source(tenant, site, desk):
    await tenant.apply(sources=site.sources(sync_minutes=0.02))
    await eventually(lambda: stored(tenant))
    await tenant.apply(sources=[])
    assert await stored(tenant) == {}
    with pytest.raises(RPCError):
        await desk.temporal.get_schedule_handle(SourceRef(tenant.id, "site").schedule_id).describe()


async def test_a_signed_publish_webhook_starts_a_sync(tenant, site, home):
    await tenant.apply(sources=site.sources(webhook_secret_env="APP_SECRET"))
    body, now = json.dumps({"type": "published"}), datetime.now(UTC)
    headers = {
        "webhook-id": "e1",
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Webhook(SECRET).sign("e1", now, body),
    }
    async with httpx2.AsyncClient(base_url=(await home.status())["api_url"], trust_env=False) as http:
        assert (await http.post(f"/webhooks/{tenant.id}/site", content=body)).status_code == 401
        for name in "news", "more-news":
            site.edit(name, f"The {name} page says that dark mode has arrived for everyone.")
            assert (await http.post(f"/webhooks/{tenant.id}/site", content=body, headers=headers)).status_code == 200

            async def arrived(name=name):
                return name in await stored(tenant)

            await eventually(arrived)


async def test_notions_handshake_is_shown_and_its_signed_notices_then_sync(new_tenant, home, monkeypatch):
    monkeypatch.setenv(Notion.token_env, Notion.token)
    with Notion() as notion:
        notion.page("Certificates", "We issue a certificate when you finish a course, but only if asked twice.")
        tenant = await new_tenant(sources=[notion.table(webhook_secret_env="NOTION_HOOK")])
        async with httpx2.AsyncClient(trust_env=False) as http:
            url = f"{(await home.status())['api_url']}/webhooks/{tenant.id}/notion"
            assert (await http.post(url, json={"verification_token": "secret_offered"})).status_code == 200
            assert "secret_offered" in (await home.run("sources", tenant.id)).out
            (home.path / ".env").write_text("NOTION_HOOK=secret_offered\n")
            assert (await http.post(url, json={"verification_token": "secret_forged"})).status_code == 401
            body, headers = Notion.webhook("secret_offered")
            assert (await http.post(url, content=body, headers=headers)).status_code == 200
        assert await eventually(lambda: stored(tenant)) == {"Certificates": "agent_internal"}
        turn = await tenant.ask(UNCOVERED)
        assert (turn.reply, "asked twice" in turn.escalation.note) == (None, True)
        await tenant.apply(sources=[])
