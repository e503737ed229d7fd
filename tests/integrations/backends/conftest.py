import httpx2
import pytest

from tests.rig.backend import Backend
from tests.rig.postgres import shop_database
from tests.rig.standin import serving
from tests.rig.stripe import Stripe
from tests.rig.tenant import SECRET


@pytest.fixture(scope="session")
async def http():
    """It would follow redirects, if it were let."""
    async with httpx2.AsyncClient(trust_env=False, follow_redirects=True, timeout=None) as client:
        yield client


@pytest.fixture
def backend():
    return Backend()


@pytest.fixture
def server(backend, monkeypatch):
    monkeypatch.setenv("APP_SECRET", SECRET)
    with serving(backend) as standin:
        yield standin
        backend.answering.set()


@pytest.fixture
def stripe(monkeypatch):
    monkeypatch.setenv(Stripe.token_env, Stripe.token)
    with Stripe() as standin:
        yield standin


@pytest.fixture
def shop(servers, monkeypatch):
    with shop_database(servers, monkeypatch) as connection:
        yield connection
