import pytest
from pydantic import ValidationError

from domain.listings import Failed, Gone, Skipped, Unchanged
from domain.sources.slack import SlackSource
from integrations.sources.slack import notice, read
from tests.rig.knowledge_service import Mirror, as_read
from tests.rig.slack import CHANNEL, Slack, declined
from tests.rig.standin import Response

USEFUL = "Exports are paused on Sunday mornings."


@pytest.fixture
def slack(monkeypatch):
    monkeypatch.setenv(Slack.token_env, Slack.token)
    with Slack() as standin:
        standin.thread = standin.post("How long do refunds take?", "Five days.", "Ten for banks.", days_ago=2)
        standin.last = standin.reply(standin.thread, "Or use credit.")
        yield standin


@pytest.fixture
def sync(slack):
    index = Mirror()
    return lambda **settings: index.sync(read, SlackSource(**slack.table(**settings)))


async def test_a_thread_is_one_staff_only_document(slack, sync):
    [thread] = (await sync()).values()
    assert thread.text == "How long do refunds take?\n\nFive days.\n\nTen for banks.\n\nOr use credit."
    assert (thread.title, thread.type, thread.access.visibility) == (
        "How long do refunds take?",
        "chat",
        "agent_internal",
    )
    assert thread.url == f"https://acme.slack.example/archives/{slack.thread.replace('/', '/p').replace('.', '')}"


async def test_joins_bots_chatter_and_old_messages_are_left_out(slack, sync):
    kept = {slack.thread, slack.post(USEFUL), slack.post("Wifi: upstairs", pinned_to=[CHANNEL])}
    slack.post("<@U0BEN> has joined the channel today", subtype="channel_join")
    slack.post(USEFUL, bot_id="B0DEPLOY")
    slack.post("thanks all!")
    slack.post("Does anyone know why exports fail?")
    slack.post(USEFUL, days_ago=31)
    slack.reply(slack.thread, "Ticket created.", bot_id="B0DEPLOY")
    slack.reply(slack.thread, "Everyone should know about this one.", subtype="thread_broadcast")
    index = await sync(days=30)
    assert set(index) == kept
    assert index[slack.thread].text.endswith("Or use credit.\n\nEveryone should know about this one.")


@pytest.mark.parametrize(
    ("written", "read_as"),
    [
        ("*Never* use _that_ ~old~ `a &lt; b` :tada::+1:", "Never use that `a < b`"),
        (
            "See <https://help.example.com/a?lang=en&amp;page=2|the guide>.",
            "See the guide (https://help.example.com/a?lang=en&page=2).",
        ),
        (
            "At <https://example.com/a_b_c> or <http://example.com|example.com>",
            "At https://example.com/a_b_c or example.com (http://example.com)",
        ),
        ("<!here> ask <!subteam^S1|@billing> in <#C1|pay> on <!date^1^{date}|1 May>", "ask @billing in #pay on 1 May"),
        (
            "&lt;script&gt;x&lt;/script&gt; &amp;amp; &quot; 2*3*4 snake_case_name",
            "<script>x</script> &amp; &quot; 2*3*4 snake_case_name",
        ),
        ("Run ```a &amp;&amp; b :x:\n*c*``` twice", "Run\n\n```\na && b :x:\n*c*\n```\n\ntwice"),
        ("Do:\n• one\n• two\n\n1. go\n2. stop", "Do:\n\n- one\n- two\n\n1. go\n2. stop"),
        ("&gt; quoted\n# no heading\n[a](b) ``` at 10:30:15", "quoted\n\n# no heading\n[a](b) ``` at 10:30:15"),
    ],
)
async def test_markup_reads_as_it_looks_in_slack(slack, sync, written, read_as):
    message = slack.post(written, pinned_to=[CHANNEL])
    assert as_read((await sync(redact=False))[message]) == read_as


async def test_personal_details_are_stripped_from_title_and_text(slack, sync):
    question = "Customer Rosa Quint <mailto:rq@example.com|rq@example.com> gets E-402 on order *55120*, <@U0BEN|ben>?"
    thread = slack.post(
        question, "Send Rosa <https://app.example.com/in?a=1&amp;token=abc|this>, or call <tel:+19165550142|her>."
    )
    document = (await sync())[thread]
    assert document.title == "Customer [name] [email] gets E-402 on order [number], [name]?"
    assert as_read(document) == f"{document.title}\n\nSend [name] this (https://app.example.com/in), or call [phone]."


async def test_edits_and_deletions_of_replies_are_followed(slack, sync):
    await sync()
    assert (await sync()).entries == [Unchanged(slack.thread)]
    slack.edit(slack.last, "Or a voucher.")
    assert (await sync())[slack.thread].text.endswith("Ten for banks.\n\nOr a voucher.")
    slack.delete(slack.last)
    slack.delete(slack.thread)
    assert (await sync(recheck_minutes=0))[slack.thread].text == "Five days.\n\nTen for banks."


async def test_a_deleted_message_and_one_past_the_window_leave(slack, sync):
    message = slack.post(USEFUL)
    await sync()
    slack.delete(message)
    assert set((await sync(days=1)).entries) == {Gone(message), Gone(slack.thread)}


async def test_with_no_time_to_recheck_quiet_threads_are_kept_unread(slack, sync):
    await sync()
    slack.requests.clear()
    assert (await sync(recheck_minutes=0)).entries == [Unchanged(slack.thread)]
    assert not [request for request in slack.requests if request.path.endswith("replies")]


async def test_a_rate_limit_on_every_request_is_waited_out(slack, sync):
    for method in "conversations.history", "conversations.replies":
        slack.busy(method, times=3)
    assert list(await sync()) == [slack.thread]


async def test_syncs_that_are_all_cut_short_still_reach_the_oldest_thread(slack, sync):
    for days in range(3, 12):
        slack.post("Why does it fail?", "Clear the cache.", days_ago=days)
    sizes = []
    for _ in range(6):
        slack.allowance = 3
        index = await sync()
        sizes.append(len(index))
        assert index.error.retry_after == 3600
    assert sizes == [1, 3, 5, 7, 9, 10]


async def test_a_channel_that_turns_private_leaves_until_it_is_named_and_is_then_for_staff(slack, sync):
    assert (await sync(visibility="public"))[slack.thread].access.visibility == "public"
    slack.channel(CHANNEL, is_private=True)
    index = await sync(visibility="public")
    assert [type(entry) for entry in index.entries] == [Gone, Skipped]
    index = await sync(visibility="public", private_channels=[CHANNEL])
    assert index[slack.thread].access.visibility == "agent_internal"


async def test_a_channel_that_becomes_shared_is_narrowed_with_no_new_message(slack, sync):
    await sync(visibility="public")
    slack.channel(CHANNEL, is_ext_shared=True)
    assert (await sync(visibility="public", recheck_minutes=0))[slack.thread].access.visibility == "agent_internal"


@pytest.mark.parametrize(
    ("method", "error", "mend"),
    [
        ("conversations.info", "channel_not_found", "Check the channel's id"),
        ("conversations.info", "missing_scope", "groups:read"),
        ("conversations.history", "not_in_channel", "Invite the app"),
        ("conversations.replies", "not_in_channel", "Invite the app"),
    ],
)
async def test_a_closed_channel_leaves_and_the_others_are_read(slack, sync, method, error, mend):
    await sync()
    slack.channel("C0OTHER")
    other = slack.post(USEFUL, channel="C0OTHER")
    answer = declined(error, needed="groups:read" if error == "missing_scope" else "")
    slack.fail(lambda request: request.path.endswith(method) and request.query["channel"] == CHANNEL, answer)
    index = await sync()
    assert list(index) == [other]
    assert CHANNEL in str(index.error)
    assert mend in str(index.error)


@pytest.mark.parametrize(
    ("answer", "permanent"),
    [
        (declined("internal_error"), False),
        (declined("token_revoked"), True),
        (Response({"ok": True}), False),
        (Response({"ok": True, "messages": [], "has_more": True}), False),
        (Response({"ok": True, "messages": [], "response_metadata": {"next_cursor": "again"}}), False),
    ],
)
async def test_a_partial_listing_deletes_nothing(slack, sync, answer, permanent):
    await sync()
    slack.fail("conversations.history", answer, times=4)
    index = await sync()
    assert (list(index), index.error.permanent) == ([slack.thread], permanent)


async def test_a_thread_that_fails_keeps_its_copy(slack, sync):
    await sync()
    slack.fail("conversations.replies", declined("internal_error"))
    index = await sync()
    assert ([type(entry) for entry in index.entries], index.error) == ([Failed], None)


@pytest.mark.parametrize(("channels", "mend"), [(["#support"], "not a name"), ([], "Name the channels")])
def test_channels_must_be_named_by_id(slack, channels, mend):
    with pytest.raises(ValidationError, match=mend):
        SlackSource(**slack.table(channels=channels))


def test_only_a_fresh_signed_notice_counts_and_the_handshake_is_answered():
    assert notice("key", *Slack.webhook("key")).sync
    handshake = notice("key", *Slack.webhook("key", {"type": "url_verification", "challenge": "abc"}))
    assert (handshake.sync, handshake.answer) == (False, {"challenge": "abc"})
    assert notice("key", *Slack.webhook("other")) is None
    assert notice("key", *Slack.webhook("key", age=600)) is None
    assert notice("key", b"{}", {"x-slack-request-timestamp": "soon"}) is None
