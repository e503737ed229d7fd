from uuid import uuid4

import pytest

from engines.hosted.engine import HostedEngine
from store.database import open_database
from tests.rig.hosted import HONEST, Bench
from tests.rig.providers import KEY, KEY_ENV, Anthropic, OpenAI, providing


@pytest.fixture(scope="session")
async def database(servers):
    async with open_database(servers.database_url) as database:
        yield database


@pytest.fixture
def bench(database, encoder, monkeypatch):
    monkeypatch.setenv(KEY_ENV, KEY)
    return Bench(database, HostedEngine(database, encoder), f"t{uuid4().hex[:12]}")


@pytest.fixture(params=[Anthropic, OpenAI])
def either(request):
    """The test runs through each SDK."""
    with providing(request.param) as provider:
        provider.will(HONEST)
        yield provider


@pytest.fixture
def provider():
    with providing(OpenAI) as provider:
        provider.will(HONEST)
        yield provider
