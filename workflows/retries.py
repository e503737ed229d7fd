"""How long an activity may take, and how it is tried again."""

from dataclasses import replace
from datetime import timedelta

from temporalio.common import RetryPolicy

ATTEMPT = timedelta(seconds=30)
# A dead worker is noticed after this long, and not only when the attempt's time is up.
HEARTBEAT = timedelta(seconds=5)
UNTIL_DONE = RetryPolicy(initial_interval=timedelta(seconds=1), maximum_interval=timedelta(seconds=10))


def at_most(attempts: int) -> RetryPolicy:
    return replace(UNTIL_DONE, maximum_attempts=attempts)
