"""One page's retries."""

import gzip

import httpx2
import pytest

from domain.errors import Refused, TooLarge
from integrations.service import Service
from tests.rig.standin import Response


@pytest.fixture
async def service():
    async with httpx2.AsyncClient(trust_env=False) as http:
        yield Service(http, "The wiki", {"authorization": "Bearer hush"})


async def test_a_rate_limit_and_a_dropped_connection_are_waited_out(service, app):
    answers = iter([Response(status=429, headers={"Retry-After": "0"}), None, Response({"ok": True})])
    app.respond = lambda _: next(answers)
    assert await service.json("GET", app.url) == {"ok": True}


async def test_a_long_wait_is_left_to_the_caller(service, app):
    app.respond = lambda _: Response(status=429, headers={"Retry-After": "3600"})
    with pytest.raises(Refused) as refused:
        await service.json("GET", app.url)
    assert (refused.value.retry_after, refused.value.permanent, len(app.requests)) == (3600, False, 1)


async def test_a_wrong_token_is_permanent_and_is_not_repeated_in_the_error(service, app):
    app.respond = lambda _: Response("Bearer hush is wrong", status=401)
    with pytest.raises(Refused, match="Check its token") as refused:
        await service.json("GET", app.url)
    assert (refused.value.permanent, "hush" in str(refused.value)) == (True, False)


async def test_the_size_limit_counts_unpacked_bytes(service, app):
    app.respond = lambda _: Response(gzip.compress(b"x" * 5000), headers={"content-encoding": "gzip"})
    assert (await service.fetch("GET", app.url)).content == b"x" * 5000
    with pytest.raises(TooLarge):
        await service.fetch("GET", app.url, max_bytes=4999)
