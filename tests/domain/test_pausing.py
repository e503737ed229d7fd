from datetime import UTC, datetime, timedelta

import pytest

from domain.conversations import Received, pause_left
from domain.settings import Timing

NOW = datetime(2026, 3, 3, tzinfo=UTC)


@pytest.mark.parametrize(
    ("ages", "hurry", "left"),
    [([0], False, 3), ([10, 1], False, 2), ([5], False, 0), ([29, 0], False, 1), ([40, 0], False, 0), ([0], True, 0)],
)
def test_a_burst_ends_at_a_pause_or_at_its_longest(ages, hurry, left):
    moments = [NOW - timedelta(seconds=age) for age in ages]
    burst = [Received.model_construct(hurry=hurry, received_at=moment, waiting_since=moment) for moment in moments]
    assert pause_left(burst, Timing(), NOW) == left
