import asyncio
import gzip
import itertools
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest
from pydantic import ValidationError

from domain.access import Visibility
from domain.errors import Refused, Unavailable
from domain.knowledge import Document, SourceType
from domain.listings import Failed, Gone, Skipped, Unchanged
from domain.sources.site import SiteSource
from integrations.sources.site import notice, read, visitor
from integrations.sources.site.addresses import identity, resolve
from integrations.sources.site.scope import start_folder
from tests.rig.mirror import Mirror
from tests.rig.site import HTML, Site, html, redirect, sitemap
from tests.rig.standin import Response, serving

DOWN = Response(status=503, headers={"retry-after": 0})
SIGN_IN = html("Welcome back", '<form><input name="user"><input type="password"></form><p>Forgot it? Ask us.</p>')
ARTICLES = {"/help/refunds", "/help/invoices", "/help/seats"}
PDF = b"""%PDF-1.4
1 0 obj <</Type /Catalog /Pages 2 0 R>> endobj
2 0 obj <</Type /Pages /Kids [3 0 R] /Count 1>> endobj
3 0 obj <</Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Contents 4 0 R /Resources <</Font <</F 5 0 R>>>>>>
endobj
4 0 obj <</Length 71>> stream
BT /F 12 Tf 70 500 Td (Refunds take five working days to arrive.) Tj ET
endstream endobj
5 0 obj <</Type /Font /Subtype /Type1 /BaseFont /Helvetica>> endobj
trailer <</Root 1 0 R /Size 6>>
%%EOF"""


class Help(Site):
    def __init__(self):
        super().__init__()
        self.index = Mirror(read)
        self.category("/help", "/help/billing", "/help/seats", "/pricing")
        self.category("/help/billing", "/help/refunds", "/help/invoices")
        for path in [*ARTICLES, "/pricing"]:
            self.article(path, path.rpartition("/")[2].title(), links=["/help"])

    async def sync(self, start="/help", **settings):
        self.server.requests.clear()
        self.sent.clear()
        return await self.index.sync(SiteSource(**self.table(self.server.url + start, **settings)))

    def link(self, *links):
        self.category("/help", "/help/billing", "/help/seats", *links)

    @property
    def asked(self):
        return [request.path for request in self.server.requests]


@pytest.fixture
def site():
    site = Help()
    with serving(site) as site.server:
        yield site


@pytest.fixture
def elsewhere():
    with serving() as server:
        yield server
    assert not server.requests


async def test_articles_under_the_start_page_are_read_and_lists_of_links_are_not(site):
    site.article("/help/seats", "Seats", 'See <a href="refunds">refunds</a> before you remove a seat.')
    site.limited = 1
    assert await site.sync() == ARTICLES
    seats = site.index.documents["/help/seats"]
    assert (seats.title, seats.url, seats.locale) == ("Seats", f"{site.server.url}/help/seats", "en")
    assert f"See [refunds]({site.server.url}/help/refunds) before" in seats.text
    assert seats.access.visibility is Visibility.PUBLIC
    assert "/pricing" not in site.asked
    assert all(request.headers["user-agent"].startswith("Deskhand/") for request in site.server.requests)


async def test_a_second_read_fetches_no_article_and_still_finds_what_is_new_behind_one(site):
    site.article("/help/seats", "Seats", links=["/help/more"])
    site.category("/help/more", "/help/seats", "/help/refunds")
    await site.sync()
    site.category("/help/more", "/help/seats", "/help/new")
    site.article("/help/new", "New")
    assert await site.sync() == ARTICLES | {"/help/new"}
    assert {entry.document for entry in site.index.of(Unchanged)} == ARTICLES
    assert not ARTICLES & set(site.sent)


async def test_a_link_that_leaves_the_start_page_is_still_found_on_an_unchanged_article(site):
    site.article("/help/refunds", "Refunds", links=["/help/seats"])
    await site.sync()
    site.category("/help", "/help/billing", "/help/invoices")
    assert await site.sync() == ARTICLES


async def test_last_modified_is_sent_back_and_a_page_without_it_is_compared_by_its_text(site):
    date, tokens = "Mon, 02 Mar 2026 10:00:00 GMT", itertools.count()
    dated = Response(site.pages["/help/seats"], headers={**HTML, "last-modified": date})
    site.pages["/help/seats"] = lambda ask: Response(status=304) if ask.headers.get("if-modified-since") else dated
    site.pages["/help/refunds"] = lambda _: Response(
        html("Refunds", "<p>In 30 days.</p>", head=f'<meta name="csrf" content="{next(tokens)}">'), headers=HTML
    )
    await site.sync()
    await site.sync()
    assert len(site.index.of(Unchanged)) == 3
    assert date in [request.headers.get("if-modified-since") for request in site.server.requests]


@pytest.mark.parametrize(
    "answer",
    [
        Response(status=404),
        Response(status=410),
        Response(status=401),
        Response(status=403),
        redirect("/help/signin?return_to=%2Fhelp%2Frefunds"),
        redirect("/help"),
        SIGN_IN,
        html("Sign in", '<p>We will send you a link.</p><form><input type="email"></form>'),
        html("Page not found", "<p>It may have been moved.</p>"),
        html("Refunds", "<p>In 30 days.</p>", head='<meta name="ROBOTS" content="NOINDEX, follow">'),
        Response(html("Refunds", "<p>In 30 days.</p>"), headers={**HTML, "x-robots-tag": "deskhand: noindex"}),
    ],
)
async def test_a_page_that_is_deleted_or_turns_private_is_gone_at_once(site, answer):
    await site.sync()
    site.pages["/help/refunds"] = answer
    assert await site.sync() == ARTICLES - {"/help/refunds"}
    assert site.index.of(Gone) == [Gone("/help/refunds")]


@pytest.mark.parametrize(
    "page",
    [
        html("Sign in", "<p>" + "Open the app and enter the address that you signed up with. " * 3 + "</p>"),
        html("Seats", '<p>Add one.</p><div class="modal"><form><input type="password"></form></div>'),
        html("Seats", "<p>Add one.</p>", head='<meta name="robots" content="max-image-preview: none">'),
        html("Seats", "<p>Add one.</p>", head='<noscript><meta http-equiv="refresh" content="0;url=/x"></noscript>'),
        html(
            "席",
            "<p>" + "管理者は設定画面から席を追加できます。" * 4 + '<a href="/a">請求</a><a href="/b">返金</a></p>',
        ),
        Response(html("Seats", "<p>Add one.</p>"), headers={**HTML, "x-robots-tag": "googlebot: noindex"}),
    ],
)
async def test_an_article_that_only_resembles_something_else_is_kept(site, page):
    site.pages["/help/seats"] = page
    assert await site.sync() == ARTICLES


async def test_a_page_that_nothing_links_to_any_more_is_removed(site):
    await site.sync()
    site.category("/help/billing", "/help/refunds", "/help/never-was")
    assert await site.sync() == ARTICLES - {"/help/invoices"}


@pytest.mark.parametrize(
    "answer",
    [
        DOWN,
        Response(status=400),
        redirect("/help/billing"),
        Response(status=403, headers={"cf-mitigated": "challenge"}),
    ],
)
async def test_pages_behind_a_failing_one_stay_unless_they_turned_private(site, answer):
    await site.sync()
    site.pages |= {"/help/billing": answer, "/help/invoices": SIGN_IN}
    assert await site.sync() == ARTICLES - {"/help/invoices"}
    assert [entry.document for entry in site.index.of(Failed)] == ["/help/billing"]


async def test_a_maintenance_notice_at_the_start_deletes_nothing(site):
    await site.sync()
    site.article("/help", "Back soon")
    assert await site.sync() >= ARTICLES


async def test_a_site_that_goes_down_during_a_read_is_left_alone(site):
    await site.sync()
    site.link(*[f"/help/page-{number}" for number in range(20)])

    def collapse(_):
        site.pages = dict.fromkeys([*site.pages, *[f"/help/page-{number}" for number in range(20)]], DOWN)
        return DOWN

    site.pages["/help/billing"] = collapse
    with pytest.raises(Refused, match="503"):
        await site.sync()
    assert set(site.index.documents) == ARTICLES
    assert "/help/page-5" not in site.asked


async def test_a_long_rate_limit_stops_the_read(site):
    site.pages["/help/billing"] = Response(status=429, headers={"retry-after": 600})
    with pytest.raises(Refused) as refusal:
        await site.sync()
    assert (refusal.value.retry_after, site.asked[-1]) == (600, "/help/billing")


async def test_a_missing_start_page_deletes_nothing(site):
    await site.sync()
    site.pages.clear()
    with pytest.raises(Refused, match="is not found"):
        await site.sync()
    assert set(site.index.documents) == ARTICLES


async def test_a_site_that_moves_behind_a_sign_in_is_emptied(site, elsewhere):
    await site.sync()
    site.pages = dict.fromkeys([*site.pages, "/robots.txt"], redirect(f"{elsewhere.url}/sso?redirect_uri=x"))
    with pytest.raises(Refused, match="not open to the public"):
        await site.sync()
    assert not site.index.documents


async def test_robots_txt_is_obeyed_with_its_wildcards_and_through_redirects(site):
    await site.sync()
    rules = "User-agent: *\nDisallow: /\n\nUser-agent: deskhand\nDisallow: /help/*s$\nAllow: /help/seats$\n"
    site.pages |= {"/robots.txt": Response(f"\ufeff{rules}"), "/help/old": redirect("/help/refunds")}
    site.link("/help/old")
    assert await site.sync() == {"/help/seats"}
    assert not {"/help/refunds", "/help/invoices"} & set(site.asked)


async def test_a_crawl_delay_is_waited_between_all_requests(site, monkeypatch):
    waits = []

    async def sleep(seconds):
        waits.append(seconds)

    # For these modules alone: a worker shares the event loop, and its heartbeat would spin.
    hurried = SimpleNamespace(**{**vars(asyncio), "sleep": sleep})
    monkeypatch.setattr(visitor, "asyncio", hurried)
    monkeypatch.setattr("integrations.service.asyncio", hurried)
    site.pages["/robots.txt"] = Response("User-agent: *\nCrawl-delay: 30")
    await site.sync()
    assert len([seconds for seconds in waits if seconds > 0]) == len(site.asked) - 1


@pytest.mark.parametrize(
    ("robots", "message"),
    [
        (DOWN, "Nothing is read without robots.txt"),
        (Response("User-agent: *\nDisallow: /"), "Allow it there for `User-agent: Deskhand`"),
        (Response("User-agent: *\nCrawl-delay: 3600"), "3600 seconds"),
    ],
)
async def test_nothing_is_read_without_the_permission_of_robots_txt(site, robots, message):
    site.pages["/robots.txt"] = robots
    with pytest.raises(Refused, match=message):
        await site.sync()
    assert set(site.asked) == {"/robots.txt"}


async def test_nofollow_is_obeyed_on_a_page_and_on_a_link(site):
    site.article("/help/seats", "Seats", links=["/help/a"], head='<meta name="robots" content="nofollow">')
    site.article("/help/refunds", "Refunds", 'Never <a rel="ugc nofollow" href="/help/b">this</a> one.')
    assert await site.sync() == ARTICLES
    assert not {"/help/a", "/help/b"} & set(site.asked)


async def test_no_link_redirect_or_sitemap_leads_to_another_host(site, elsewhere):
    site.link(f"{elsewhere.url}/help/a", "/help/away", "mailto:help@example.com", "http://[broken")
    site.article("/help/seats", "Seats", head=f'<link rel="canonical" href="{elsewhere.url}/help/seats">')
    site.pages |= {
        "/help/away": redirect(f"{elsewhere.url}/help/b"),
        "/robots.txt": Response(f"Sitemap: {elsewhere.url}/map.xml\nSitemap: {site.server.url}/map.xml"),
        "/map.xml": sitemap(f"{elsewhere.url}/more.xml", index=True),
    }
    assert await site.sync() == ARTICLES


@pytest.mark.parametrize("moved", ["/robots.txt", "/help"])
async def test_a_redirect_to_another_host_says_what_to_set(site, elsewhere, moved):
    site.pages[moved] = redirect(elsewhere.url + moved)
    with pytest.raises(Refused, match=f'set `url = "{elsewhere.url}/help"`') as refusal:
        await site.sync()
    assert refusal.value.permanent


@pytest.mark.parametrize("way", [redirect("/hc/en-us"), '<meta http-equiv="Refresh" content="0; URL=\'/hc/en-us\'">'])
async def test_a_start_page_that_redirects_to_a_language_stays_in_it(site, way):
    site.pages["/"] = way
    site.category("/hc/en-us", "/hc/en-us/articles/1", "/hc/de/articles/1")
    site.article("/hc/en-us/articles/1", "Refunds")
    site.article("/hc/de/articles/1", "Erstattungen")
    assert await site.sync("/") == {"/hc/en-us/articles/1"}


@pytest.mark.parametrize(
    ("asked", "reached", "folder"),
    [
        ("/", "/en/latest/", "/en/latest"),
        ("/", "/support/home", ""),
        ("/docs", "/docs/intro", "/docs"),
        ("/docs/index.html", "/docs/index.html", "/docs"),
        ("/docs/setup.html", "/docs/setup.html", "/docs"),
        ("/support/home", "/support/home", "/support"),
        ("/help", "/support/", "/support"),
        ("/hc/en-us/categories/1", "/hc/en-us/categories/1", "/hc/en-us/categories/1"),
    ],
)
def test_the_folder_is_what_the_operator_meant(asked, reached, folder):
    assert start_folder(f"https://example.com{asked}", f"https://example.com{reached}") == folder


@pytest.mark.parametrize(
    ("link", "name"),
    [
        ("a/?utm_source=x&gclid=1#top", "/help/a"),
        ("HTTP://Example.com/help/a/index.html", "/help/a"),
        ("a?b=2&a=1", "/help/a?a=1&b=2"),
        ("../caf%C3%A9;jsessionid=1", "/café"),
        ("%2e%2e/admin", None),
        ("javascript:void(0)", None),
        ("a" * 2000, None),
    ],
)
def test_the_spellings_of_an_address_have_one_id(link, name):
    url = resolve("https://example.com/help/", link)
    assert (url and identity(url)) == name
    assert not url or url.startswith("https://example.com/")


async def test_a_page_is_indexed_once_however_it_is_linked(site):
    site.link("/help/seats/", "/help/seats?utm_medium=x#top", "/help/copy", "/help/print", "/help/faq", "/help/faq/")
    site.pages["/help/copy"] = site.pages["/help/seats"]
    site.article("/help/print", "Refunds", "Printed today.", head='<link rel="canonical" href="/help/refunds">')
    site.article("/help/faq/", "FAQ")
    for _ in range(2):
        assert await site.sync() == ARTICLES | {"/help/faq"}
        assert site.asked.count("/help/seats") == 1
    assert not site.index.of(Gone | Document)


async def test_canonical_links_that_all_point_at_one_page_lose_nothing(site):
    for path in ARTICLES:
        site.article(path, path, head='<link rel="canonical" href="/help/seats">')
    assert await site.sync() == ARTICLES


async def test_a_renamed_article_moves(site):
    await site.sync()
    site.pages |= {"/help/places": site.pages["/help/seats"], "/help/seats": redirect("/help/places")}
    assert await site.sync() == ARTICLES - {"/help/seats"} | {"/help/places"}


async def test_numbered_pages_are_followed_and_calendars_and_searches_are_not(site):
    def listing(request):
        page = int(request.query.get("page", 1))
        return html("All", links=[f"?page={page + 1}"] if page < 6 else ["/help/last"])

    site.link("/help/all", "/help/events?month=1", "/help/search?q=vat", "/help/logo.png")
    site.article("/help/last", "Last")
    site.pages["/help/all"] = listing
    site.pages["/help/events"] = lambda ask: html("Events", links=[f"?month={int(ask.query['month']) + 1}"])
    assert await site.sync() == ARTICLES | {"/help/last"}
    assert site.asked.count("/help/events") == 4
    assert not {"/help/search", "/help/logo.png"} & set(site.asked)
    assert "no end" in site.index.of(Skipped)[0].why


async def test_include_and_exclude_choose_the_pages(site):
    assert await site.sync(include=["/help/re*", "/pricing"]) == {"/help/refunds", "/pricing"}
    assert await site.sync(exclude=["/help/billing/*"]) == {"/help/seats"}


async def test_the_page_limit_deletes_nothing_but_what_turned_private(site):
    assert await site.sync(max_pages=5) == ARTICLES
    site.link("/help/a", "/help/b", "/help/c")
    site.pages["/help/invoices"] = Response(status=403)
    with pytest.raises(Refused, match="Raise `max_pages`"):
        await site.sync(max_pages=5)
    assert set(site.index.documents) == ARTICLES - {"/help/invoices"}


async def test_a_page_that_needs_javascript_is_named(site):
    shell = '<html><body><noscript>Enable JavaScript.</noscript><div id="root"></div><script src="a.js"></script>'
    site.pages["/help/seats"] = shell
    assert await site.sync() == ARTICLES - {"/help/seats"}
    assert "JavaScript" in site.index.of(Skipped)[0].why
    site.pages["/app"] = shell
    with pytest.raises(Refused, match=r"Nothing at .* without JavaScript"):
        await site.sync("/app")


@pytest.mark.parametrize(("header", "head"), [("; charset=koi8-r", ""), ("", '<meta charset="koi8-r">')])
async def test_a_page_is_read_in_its_charset(site, header, head):
    page = html("Seats", "<p>Добавьте место.</p>", head=head).encode("koi8-r")
    site.pages["/help/seats"] = Response(page, headers={"content-type": f"text/html{header}"})
    await site.sync()
    assert "Добавьте место." in site.index.documents["/help/seats"].text


async def test_an_oversized_page_is_named_and_the_rest_is_read(site):
    site.article("/help/seats", "Seats", "x" * 5_000_000)
    assert await site.sync() == ARTICLES - {"/help/seats"}
    assert "5,000,000 bytes" in site.index.of(Skipped)[0].why


@pytest.fixture
def mapped(site):
    url = site.server.url
    site.pages |= {
        "/map.xml": sitemap(f"{url}/a.xml.gz", f"{url}/b.txt", f"{url}/map.xml", index=True),
        "/a.xml.gz": Response(gzip.compress(sitemap((f"{url}/help/refunds", "2026-03-01T09:00:00Z")).body)),
        "/b.txt": Response(f"{url}/pricing\n"),
    }
    return site


async def test_a_sitemap_is_the_whole_listing(mapped):
    assert await mapped.sync("/map.xml") == {"/help/refunds", "/pricing"}
    assert mapped.index.documents["/help/refunds"].updated_at == datetime(2026, 3, 1, 9, tzinfo=UTC)
    mapped.pages["/map.xml"] = sitemap(f"{mapped.server.url}/a.xml.gz", index=True)
    assert await mapped.sync("/map.xml") == {"/help/refunds"}
    assert not mapped.sent


async def test_a_page_turns_private_though_its_lastmod_stays(mapped):
    await mapped.sync("/map.xml")
    mapped.pages["/help/refunds"] = SIGN_IN
    assert await mapped.sync("/map.xml") == {"/pricing"}
    await mapped.sync("/map.xml")
    assert "sign in" in mapped.index.of(Skipped)[0].why


@pytest.mark.parametrize(
    "part",
    [
        DOWN,
        Response(status=404),
        html("Oops"),
        Response(sitemap("/help/refunds").body[:-5]),
        Response(gzip.compress(sitemap("/help/refunds").body)[:-12]),
        Response(b'<!DOCTYPE urlset [<!ENTITY a "a">]><urlset>&a;</urlset>'),
    ],
)
async def test_a_sitemap_that_is_read_in_part_deletes_nothing(mapped, part):
    await mapped.sync("/map.xml")
    mapped.pages["/a.xml.gz"] = part
    with pytest.raises(Refused, match="part of the sitemap"):
        await mapped.sync("/map.xml")
    assert set(mapped.index.documents) == {"/help/refunds", "/pricing"}


async def test_a_sitemap_of_another_host_is_refused(mapped, elsewhere):
    await mapped.sync("/map.xml")
    mapped.pages["/map.xml"] = sitemap(f"{elsewhere.url}/help/refunds")
    with pytest.raises(Refused, match=f"another host, such as {elsewhere.url}"):
        await mapped.sync("/map.xml")
    assert len(mapped.index.documents) == 2


async def test_a_linked_pdf_is_read_once_and_a_damaged_one_is_named(mapped):
    headers = {"content-type": "application/octet-stream", "last-modified": "Mon, 02 Mar 2026 10:00:00 GMT"}
    manual = Response(PDF, headers=headers)
    mapped.article("/help/refunds", "Refunds", links=["/files/terms.pdf", "/files/torn.pdf", "/help/seats"])
    mapped.pages["/files/terms.pdf"] = lambda ask: (
        Response(status=304) if "if-modified-since" in ask.headers else manual
    )
    mapped.pages["/files/torn.pdf"] = Response(PDF[:40])
    assert await mapped.sync("/map.xml") == {"/help/refunds", "/pricing", "/files/terms.pdf"}
    terms = mapped.index.documents["/files/terms.pdf"]
    assert (terms.type, terms.updated_at) == (SourceType.PDF, datetime(2026, 3, 2, 10, tzinfo=UTC))
    assert "Refunds take five working days to arrive." in terms.text
    assert [entry.document for entry in mapped.index.of(Skipped)] == ["/files/torn.pdf"]
    del mapped.pages["/files/torn.pdf"]
    await mapped.sync("/map.xml")
    assert Unchanged("/files/terms.pdf") in mapped.index.entries


@pytest.mark.parametrize("place", ["/named.xml", "/help/sitemap.xml", "/sitemap.xml"])
async def test_a_start_page_is_joined_by_the_sites_sitemap(site, place):
    site.article("/help/unlinked", "Unlinked")
    site.pages[place] = sitemap(f"{site.server.url}/help/unlinked", f"{site.server.url}/pricing")
    site.pages["/robots.txt"] = Response(f"Sitemap: {site.server.url}/named.xml")
    assert await site.sync() == ARTICLES | {"/help/unlinked"}


@pytest.mark.parametrize("settings", [{"url": "https://me:pw@example.com"}, {"exclude": ["https://example.com/a"]}])
def test_settings_that_cannot_work_are_refused(settings):
    with pytest.raises(ValidationError):
        SiteSource(**Site().table("https://example.com") | settings)


def test_only_a_signed_notice_counts():
    secret = "whsec_c2l0ZS1zZWNyZXQ="
    body, headers = Site().webhook(secret)
    assert notice(secret, body, headers).sync
    assert notice(secret, body + b" ", headers) is None
    assert notice(secret, body, {}) is None
    with pytest.raises(Unavailable, match="whsec_"):
        notice("whsec_", body, headers)
