import httpx2
import pytest

from store import keys


@pytest.fixture(scope="session")
async def http(home):
    async with httpx2.AsyncClient(base_url=(await home.status())["api_url"], timeout=90, trust_env=False) as client:
        yield client


@pytest.fixture
async def bearer(tenant):
    async with tenant.transaction() as tx:
        return {"Authorization": f"Bearer {await keys.create(tx)}"}
