"""Fixtures that every folder of tests shares."""

import pytest
from hypothesis import HealthCheck, settings

from integrations.environment import cache
from retrieval.encoders import Encoder, Reranker

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow])
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def encoder():
    return Encoder(cache())


@pytest.fixture(scope="session")
def reranker():
    return Reranker(cache())
