import time

import pytest

from domain.access import Visibility
from domain.listings import Gone, Skipped, Unchanged
from domain.sources.intercom import IntercomSource
from integrations.sources.intercom import notice, read
from tests.rig.intercom import Intercom
from tests.rig.knowledge_service import Mirror, as_read
from tests.rig.standin import Response, serving


@pytest.fixture
def intercom(monkeypatch):
    monkeypatch.setenv(Intercom.token_env, Intercom.token)
    with Intercom() as standin:
        for number in "12345":
            standin.publish(number, f"Article {number}", f"<p>Text {number}.</p>")
        yield standin


@pytest.fixture
def sync(intercom):
    index = Mirror()
    return lambda **settings: index.sync(read, IntercomSource(**intercom.table(**settings)))


def second_page(request):
    return request.query.get("starting_after") == "2"


@pytest.mark.parametrize("paging", ["cursor", "page", "url", "none"])
async def test_every_form_of_paging_reaches_every_article(intercom, sync, paging):
    intercom.paging = paging
    index = await sync()
    assert (sorted(index), index.error) == (list("12345"), None)


async def test_an_article_is_public_markdown_with_working_links(intercom, sync):
    intercom.publish(
        "6", "VAT", '<h2>Add it</h2><p>See <a href="/en/articles/1">this</a> *now*.</p>', description="Tax"
    )
    article = (await sync())["6"]
    assert as_read(article) == "# Add it\n\nSee this (https://help.example.com/en/articles/1) *now*."
    assert (article.title, article.description, article.access.visibility) == ("VAT", "Tax", Visibility.PUBLIC)
    assert (article.url, article.updated_at.year) == ("https://help.example.com/en/articles/6", 2025)


@pytest.mark.parametrize(
    ("change", "audience"),
    [
        ({"help_center_audience": "all_users"}, "customer_internal"),
        ({"help_center_audience": "restricted"}, "agent_internal"),
        ({"help_center_audience": "all_leads"}, "agent_internal"),
        ({"help_center_audience": None}, "agent_internal"),
        ({"audience_ids": [7]}, "agent_internal"),
        ({"default_locale": "en", "translated_content": {"en": {"audience_ids": [7]}}}, "agent_internal"),
        ({"ai_chatbot_availability": False}, "agent_internal"),
        ({"ai_chatbot_availability": False, "ai_copilot_availability": False}, None),
        ({"state": "draft"}, None),
    ],
)
async def test_a_narrower_audience_takes_effect_with_no_new_version(intercom, sync, change, audience):
    await sync()
    intercom.articles["1"] |= change
    index = await sync()
    assert ("1" in index and index["1"].access.visibility) == (audience or False)


async def test_each_published_translation_is_a_document(intercom, sync):
    published = {"state": "published", "title": "Steuer", "body": "<p>Text.</p>"}
    locales = {"type": "article_translated_content", "en": published, "de": published, "es": None}
    locales |= {"fr": {**published, "state": "draft"}, "it": {**published, "ai_chatbot_availability": False}}
    intercom.articles["1"] |= {"default_locale": "en", "translated_content": locales}
    index = await sync()
    found = {name: (page.locale, page.access.visibility) for name, page in index.items() if name.startswith("1")}
    assert found == {"1": ("en", "public"), "1/de": ("de", "public"), "1/it": ("it", "agent_internal")}
    locales["de"] = None
    assert Gone("1/de") in (await sync()).entries


async def test_a_second_read_finds_only_the_edit_and_the_deletion(intercom, sync):
    await sync()
    intercom.publish("2", "Article 2", "<p>New.</p>")
    del intercom.articles["3"]
    index = await sync()
    assert index.entries == [index["2"], Unchanged("5"), Unchanged("4"), Unchanged("1"), Gone("3")]
    assert index["2"].text == "New."


async def test_a_rate_limit_is_waited_out(intercom, sync):
    intercom.fail(second_page, Response({}, 429, {"x-ratelimit-reset": int(time.time())}))
    assert len(await sync()) == 5
    assert len([*filter(second_page, intercom.requests)]) == 2


async def test_an_article_that_slips_between_pages_is_kept(intercom, sync):
    await sync()
    intercom.fail(lambda request: second_page(request) and not intercom.articles.pop("5"), None)
    index = await sync()
    assert Unchanged("3") in index.entries
    assert index.error is None


@pytest.mark.parametrize(
    "answer",
    [
        Response({}, 503, {"retry-after": 0}),
        Response({}, 404),
        Response("<html>Sign in</html>"),
        Response({"type": "list"}),
        Response({"data": [{"title": "No id"}]}),
        Response({"data": [], "total_count": 5}),
        Response({"data": [], "pages": {"next": {"starting_after": "2"}}}),
    ],
)
async def test_a_partial_listing_deletes_nothing(intercom, sync, answer):
    await sync()
    intercom.fail(second_page, answer, times=4)
    index = await sync()
    assert "Intercom" in str(index.error)
    assert len(index) == 5


async def test_the_token_does_not_follow_a_link_to_another_host(intercom, sync):
    with serving() as other:
        intercom.fail("/articles", Response({"data": [], "pages": {"next": f"{other.url}/articles?page=2"}}))
        index = await sync()
    assert (other.requests, sorted(index)) == ([], list("123"))


async def test_a_wrong_token_is_refused_for_good_and_not_shown(intercom, sync, monkeypatch):
    monkeypatch.setenv(intercom.token_env, "mistyped")
    error = (await sync()).error
    assert error.permanent
    assert "mistyped" not in str(error)


async def test_an_empty_article_is_named(intercom, sync):
    intercom.publish("6", "Soon", None)
    assert Skipped("6", "The article has no text.") in (await sync()).entries


def test_only_a_signed_notice_about_articles_starts_a_sync():
    assert notice("key", *Intercom.webhook("key")).sync
    assert not notice("key", *Intercom.webhook("key", "ping")).sync
    assert not notice("key", *Intercom.webhook("key", "conversation.user.replied")).sync
    assert notice("key", *Intercom.webhook("other")) is None
    assert notice("key", b"{}", {}) is None
