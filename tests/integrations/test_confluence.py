import hmac
from datetime import UTC, datetime

import pytest
from pydantic import ValidationError

from domain.access import Visibility
from domain.errors import Refused, TooLarge
from domain.listings import Failed, Gone, Skipped, Unchanged
from domain.sources.confluence import ConfluenceSource
from integrations.sources.confluence import notice, read
from integrations.sources.confluence.storage import Storage
from tests.rig.confluence import SITE, TOKEN, TOKEN_ENV, Confluence
from tests.rig.mirror import Mirror
from tests.rig.standin import Response, serving

DOWN = Response(status=503, headers={"retry-after": 0})
PAGES = {"1", "2", "3", "7"}


class Wiki(Confluence):
    """Payouts stands under three folders, which stand under Billing."""

    def __init__(self):
        super().__init__()
        self.index = Mirror(read)
        self.add(1, "Home")
        self.add(2, "Billing", parent="1")
        self.add(3, "Refunds", parent="1")
        for number, parent in [(4, "2"), (5, "4"), (6, "5")]:
            self.add(number, "Folder", parent=parent, type="folder")
        self.add(7, "Payouts", parent="6")
        self.add(8, "Old", status="archived")
        self.add(9, "Salaries", space="HR")

    async def sync(self, **settings):
        self.server.requests.clear()
        return await self.index.sync(ConfluenceSource(**self.table(self.server.url, **settings)))

    def answer(self, ending, response):
        self.intercept = lambda request: response if request.path.endswith(ending) else None


@pytest.fixture
def wiki(monkeypatch):
    monkeypatch.setenv(TOKEN_ENV, TOKEN)
    wiki = Wiki()
    with serving(wiki) as wiki.server:
        yield wiki


def macro(name, body="", **parameters):
    given = "".join(f'<ac:parameter ac:name="{key}">{value}</ac:parameter>' for key, value in parameters.items())
    body = body if "plain-text-body" in body or not body else f"<ac:rich-text-body>{body}</ac:rich-text-body>"
    return f'<ac:structured-macro ac:name="{name}" ac:schema-version="1">{given}{body}</ac:structured-macro>'


def link(title, body=""):
    return f'<ac:link><ri:page ri:content-title="{title}" />{body}</ac:link>'


async def test_the_current_pages_of_the_named_spaces_are_read_for_staff(wiki):
    wiki.limited = 2
    assert await wiki.sync() == PAGES
    page = wiki.index.documents["3"]
    assert (page.title, page.text, page.url) == ("Refunds", "About Refunds.", f"{SITE}/spaces/HELP/pages/3/Refunds")
    assert page.updated_at == datetime(2026, 3, 1, 9, 30, tzinfo=UTC)
    assert page.access.visibility is Visibility.AGENT_INTERNAL


async def test_a_second_read_fetches_only_the_edited_page_and_drops_the_deleted(wiki):
    await wiki.sync()
    wiki.add(2, "Billing", "<p>New.</p>", parent="1", version=2)
    del wiki.contents["3"]
    assert await wiki.sync() == PAGES - {"3"}
    assert wiki.index.of(Unchanged) == [Unchanged("1"), Unchanged("7")]
    assert [ask.path for ask in wiki.server.requests if "body-format" in ask.query] == ["/wiki/api/v2/pages/2"]
    assert wiki.index.documents["2"].text == "New."


@pytest.mark.parametrize(("restricted", "gone"), [("3", {"3"}), ("2", {"2", "7"}), ("4", {"7"}), ("1", PAGES)])
@pytest.mark.parametrize("kind", ["users", "groups"])
async def test_a_restriction_takes_out_everything_under_it_with_no_new_version(wiki, restricted, gone, kind):
    await wiki.sync()
    setattr(wiki.contents[restricted], kind, ["finance"])
    assert await wiki.sync() == PAGES - gone
    assert {entry.document for entry in wiki.index.of(Gone)} == gone


async def test_a_page_for_a_staff_group_is_narrowed_unless_another_restriction_applies(wiki):
    settings = {"visibility": "public", "staff_groups": ["Support"]}
    await wiki.sync(**settings)
    wiki.contents["2"].groups = ["finance", "support"]
    await wiki.sync(**settings)
    public = {name for name, page in wiki.index.documents.items() if page.access.visibility is Visibility.PUBLIC}
    assert (public, set(wiki.index.documents)) == ({"1", "3"}, PAGES)
    wiki.contents["5"].groups = ["finance"]
    assert await wiki.sync(**settings) == PAGES - {"7"}


async def test_a_narrowed_page_that_cannot_be_read_again_does_not_stay_public(wiki):
    await wiki.sync(visibility="public", staff_groups=["support"])
    wiki.contents["3"].groups = ["support"]
    wiki.answer("/pages/3", DOWN)
    assert await wiki.sync(visibility="public", staff_groups=["support"]) == PAGES - {"3"}


@pytest.mark.parametrize("ending", ["/5/restriction/byOperation/read", "/folders/6/ancestors"])
@pytest.mark.parametrize("status", [403, 404])
async def test_a_page_whose_audience_cannot_be_checked_is_left_out(wiki, ending, status):
    await wiki.sync()
    wiki.answer(ending, Response(status=status))
    assert await wiki.sync() == PAGES - {"7"}
    assert "audience is unknown" in wiki.index.of(Skipped)[0].why


@pytest.mark.parametrize("answer", [DOWN, Response({"operation": "read", "restrictions": {}}), Response("<html>")])
async def test_a_failed_check_keeps_an_old_page_and_admits_no_new_one(wiki, answer):
    await wiki.sync()
    wiki.add(10, "New", parent="3")
    wiki.answer("/3/restriction/byOperation/read", answer)
    assert await wiki.sync() == PAGES
    assert [entry.document for entry in wiki.index.of(Failed)] == ["3", "10"]


@pytest.mark.parametrize(
    "answer",
    [
        DOWN,
        Response(status=404),
        Response({"message": "Try later"}),
        Response({"results": [{"id": "7"}]}),
        Response({"results": [], "_links": {"next": "/wiki/api/v2/pages?cursor=at%3D2"}}),
    ],
)
async def test_a_partial_listing_removes_only_what_it_saw_restricted(wiki, answer):
    await wiki.sync()
    wiki.contents["2"].users = ["ceo"]
    wiki.intercept = lambda request: answer if "cursor" in request.query else None
    with pytest.raises(Refused):
        await wiki.sync()
    assert set(wiki.index.documents) == PAGES - {"2"}


async def test_a_space_that_is_not_shown_is_named_and_deletes_nothing(wiki):
    await wiki.sync()
    del wiki.spaces["HELP"]
    with pytest.raises(Refused, match="no space `HELP`"):
        await wiki.sync()
    assert set(wiki.index.documents) == PAGES


async def test_a_wrong_token_is_refused_for_good_and_not_shown(wiki, monkeypatch):
    monkeypatch.setenv(TOKEN_ENV, "expired-token")
    with pytest.raises(Refused, match="401") as refusal:
        await wiki.sync()
    assert refusal.value.permanent
    assert "expired-token" not in str(refusal.value)


async def test_the_token_does_not_follow_a_next_link_to_another_host(wiki):
    with serving() as other:
        first = Response({"results": [], "_links": {"next": f"{other.url}/wiki/api/v2/pages?cursor=at%3D0"}})
        wiki.intercept = lambda ask: first if "space-id" in ask.query and "cursor" not in ask.query else None
        assert await wiki.sync() == PAGES
    assert not other.requests


async def test_a_link_lasts_only_while_its_readers_may_open_it(wiki):
    label = "<ac:plain-text-link-body><![CDATA[the <rules>]]></ac:plain-text-link-body>"
    wiki.contents["2"].storage = f"<p>See {link('Refunds', label)} and {link('Salaries')}.</p>"
    settings = {"visibility": "public", "staff_groups": ["support"]}
    await wiki.sync(**settings)
    assert wiki.index.documents["2"].text == rf"See [the \<rules>]({SITE}/spaces/HELP/pages/3/Refunds) and Salaries."
    wiki.contents["3"].groups = ["support"]
    await wiki.sync(**settings)
    assert wiki.index.documents["2"].text == r"See the \<rules> and Salaries."


@pytest.mark.parametrize(
    ("storage", "markdown"),
    [
        (macro("info", "<p>One&nbsp;day &amp; more.</p>"), "> [!NOTE]\n> One day & more."),
        (macro("warning", "<p>Final.</p>", title="Careful"), "> [!WARNING]\n> Careful\n>\n> Final."),
        (
            macro(
                "code",
                "<ac:plain-text-body><![CDATA[if a > b:\n  x = '<p>&amp;]]]]><![CDATA[>']]></ac:plain-text-body>",
                language="py",
            ),
            "```\nif a > b:\n  x = '<p>&amp;]]>'\n```",
        ),
        (macro("expand", macro("tip", "<p>Ask.</p>"), title="How?"), "How?\n\n> [!TIP]\n> Ask."),
        (f"<p>It is {macro('status', colour='Green', title='LIVE')} now.</p>", "It is LIVE now."),
        (macro("toc", maxLevel="2") + macro("include", page=link("Salaries")) + "<p>Text</p>", "Text"),
        (macro("excerpt", "<p>Secret</p>", hidden="true") + macro("show-if", "<p>Secret</p>", group="hr"), ""),
        (
            "<ac:task-list><ac:task><ac:task-id>1</ac:task-id><ac:task-status>complete</ac:task-status>"
            "<ac:task-body>Sign</ac:task-body></ac:task></ac:task-list>",
            "- Sign",
        ),
        (
            '<p>Ask <ac:link><ri:user ri:account-id="5b" /></ac:link> by <time datetime="2026-05-01" /> please.'
            "<ac:placeholder>Type here</ac:placeholder></p>",
            "Ask a colleague by 2026-05-01 please.",
        ),
        (
            "<ac:layout><ac:layout-section><ac:layout-cell>A</ac:layout-cell><ac:layout-cell>B</ac:layout-cell>"
            "</ac:layout-section></ac:layout>",
            "A\n\nB",
        ),
        (
            '<ac:adf-extension><ac:adf-node type="panel"><ac:adf-attribute key="panel-type">note</ac:adf-attribute>'
            "<ac:adf-content><p>Once.</p></ac:adf-content></ac:adf-node>"
            "<ac:adf-fallback><p>Once.</p></ac:adf-fallback></ac:adf-extension>",
            "> [!NOTE]\n> Once.",
        ),
        (
            "<table><tr><th>Plan</th><th>SSO</th></tr>"
            '<tr><td>Team</td><td><ac:emoticon ac:name="tick" /></td></tr></table>',
            "| Plan | SSO |\n| --- | --- |\n| Team | ✓ |",
        ),
    ],
)
def test_the_storage_format_becomes_markdown(storage, markdown):
    assert Storage(storage).markdown(SITE, {}) == markdown


@pytest.mark.parametrize("storage", ["<div>" * 2_000, "<br/>" * 100_001, "x" * 5_000_001], ids=["deep", "tags", "long"])
def test_a_page_past_a_limit_is_refused(storage):
    with pytest.raises(TooLarge):
        Storage(storage)


@pytest.mark.parametrize(
    ("given", "wiki"),
    [
        ("https://example.atlassian.net", SITE),
        (f"{SITE}/spaces/HELP/overview?homepageId=1", SITE),
        ("https://api.atlassian.com/ex/confluence/abc/", "https://api.atlassian.com/ex/confluence/abc/wiki"),
    ],
)
def test_any_address_of_the_site_will_do(given, wiki):
    assert ConfluenceSource(**Confluence().table(given)).wiki == wiki


@pytest.mark.parametrize("settings", [{"base_url": "http://example.atlassian.net"}, {"spaces": []}])
def test_unsafe_settings_are_refused(settings):
    with pytest.raises(ValidationError):
        ConfluenceSource(**Confluence().table(SITE) | settings)


def test_a_notice_is_signed_or_bears_the_secret():
    signature = {"x-hub-signature": f"sha256={hmac.new(b'secret', b'{}', 'sha256').hexdigest()}"}
    assert notice("secret", b"{}", signature).sync
    assert notice("secret", b"", {"authorization": "Bearer secret"}).sync
    assert notice("secret", b"{ }", signature) is None
    assert notice("secret", b"{}", {"authorization": "Bearer sécret"}) is None
    assert notice("secret", b"{}", {}) is None
