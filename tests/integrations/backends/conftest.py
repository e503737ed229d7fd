import httpx2
import pytest

from tests.rig.postgres import shop_database


@pytest.fixture(scope="session")
async def http():
    """It would follow redirects, if it were let."""
    async with httpx2.AsyncClient(trust_env=False, follow_redirects=True, timeout=None) as client:
        yield client


@pytest.fixture
def shop(servers, monkeypatch):
    with shop_database(servers, monkeypatch) as connection:
        yield connection
