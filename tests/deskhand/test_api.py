"""The HTTP API, on the real web server."""

import asyncio

import pytest

from tests.rig.tenant import ANSWER, QUESTION


@pytest.fixture
def post(http, tenant, bearer):
    def send(query="", **request):
        return http.post(f"/v1/tenants/{tenant.id}/messages{query}", headers=bearer, **request)

    return send


async def test_a_waiting_caller_gets_the_turn_and_a_repeat_gets_the_same(post):
    message = {"id": "m1", "conversation": "c1", "body": QUESTION}
    first, again = await post("?wait=true", json=message), await post("?wait=true", json=message)
    assert (first.status_code, again.status_code) == (200, 200)
    assert first.json() == again.json()
    assert ANSWER in first.json()["reply"]


async def test_a_stored_message_is_answered_and_can_be_read_back(post, http, tenant, bearer):
    name = "ana@example.com/2026 #1"
    stored = await post(json={"id": 7, "conversation": name, "from": "ana@example.com", "body": QUESTION})
    assert (stored.status_code, stored.json()) == (202, {"id": "7", "conversation": name})
    await post("?wait=true", json={"id": 7, "body": QUESTION})
    shown = await http.get(f"/v1/tenants/{tenant.id}/conversations/ana@example.com/2026%20%231", headers=bearer)
    assert [message["from"] for message in shown.json()["messages"]] == ["ana@example.com"]
    assert [turn["messages"] for turn in shown.json()["turns"]] == [["7"]]


async def test_an_unverified_sender_gets_no_account(post):
    turn = await post("?wait=true", json={"from": "ana@example.com", "verified": False, "body": QUESTION})
    assert ANSWER in turn.json()["reply"]
    assert "Ana" not in turn.json()["reply"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "Invalid JSON"),
        (b'{"body": ', "Invalid JSON"),
        (b"[" * 100_000, "Invalid JSON"),
        (b'{"body": "caf\xe9"}', "Invalid JSON"),
        (b'["hello"]', "JSON object"),
        (b"{}", "`body`: is missing"),
        (b'{"body": " \\n"}', "`body`: is empty"),
        (b'{"body": "Hello", "author": "robot"}', "`author`"),
        (b'{"body": "Hello", "sent_at": "whenever"}', "`sent_at`"),
        (b'{"body": "Hello", "channel": "pigeon"}', "no channel `pigeon`"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_bad_input_is_refused_with_its_cause(post, content, cause):
    response = await post(content=content)
    assert response.status_code == 422
    assert cause in response.json()["detail"]


async def test_a_nul_or_a_lone_surrogate_costs_nothing_else_of_the_message(post):
    content = b'{"id": "a\\u0000", "body": "How do I\\u0000 download \\ud83d my invoice?"}'
    turn = (await post("?wait=true", content=content)).json()
    assert (turn["text"], turn["outcome"]) == ("How do I\ufffd download \ufffd my invoice?", "replied")


@pytest.mark.parametrize(
    "framing",
    [b"Content-Length: 50000000\r\n\r\n", b"Transfer-Encoding: chunked\r\n\r\n2faf080\r\n" + b"x" * 1_100_000],
    ids=["declared", "chunked"],
)
async def test_a_body_over_the_limit_is_refused_before_it_has_all_arrived(http, tenant, bearer, framing):
    reader, writer = await asyncio.open_connection(http.base_url.host, http.base_url.port)
    head = f"POST /v1/tenants/{tenant.id}/messages HTTP/1.1\r\nHost: x\r\nAuthorization: {bearer['Authorization']}\r\n"
    writer.write(head.encode() + framing)
    assert b" 413 " in await asyncio.wait_for(reader.readline(), 30)
    writer.close()


async def test_one_tenants_key_reaches_nothing_of_anothers(http, new_tenant, bearer):
    other = await new_tenant()
    await other.ask()
    read = await http.get(f"/v1/tenants/{other.id}/conversations/c1", headers=bearer)
    written = await http.post(f"/v1/tenants/{other.id}/messages", headers=bearer, json={"body": QUESTION})
    assert (read.status_code, written.status_code) == (401, 401)


async def test_a_conversation_id_means_nothing_in_another_tenant(http, new_tenant, tenant, bearer):
    accepted = await (await new_tenant()).send()
    for name in "c1", accepted.conversation.id:
        assert (await http.get(f"/v1/tenants/{tenant.id}/conversations/{name}", headers=bearer)).status_code == 404


async def test_a_key_works_from_its_creation_until_it_is_revoked(http, tenant, home):
    (key,) = (await home.run("key", "create", tenant.id)).out.splitlines()

    async def status(headers):
        return (await http.post(f"/v1/tenants/{tenant.id}/messages", headers=headers, json={"body": "Hi"})).status_code

    assert (await status({}), await status({"Authorization": f"Bearer {key}"})) == (401, 202)
    await home.run("key", "revoke", tenant.id, key)
    assert await status({"Authorization": f"Bearer {key}"}) == 401


async def test_an_unknown_tenant_is_named(http, bearer):
    response = await http.post("/v1/tenants/nobody/messages", headers=bearer, json={"body": QUESTION})
    assert (response.status_code, "Unknown tenant `nobody`" in response.text) == (404, True)


async def test_health_metrics_and_the_schema_are_served(http):
    assert (await http.get("/healthz")).json() == {"database": True, "temporal": True}
    assert 'route="/healthz",status="200"' in (await http.get("/metrics")).text
    assert "/v1/tenants/{tenant}/messages" in (await http.get("/openapi.json")).json()["paths"]
