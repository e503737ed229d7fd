"""The addresses that are still to be visited, nearest first."""

import re
from collections import deque
from dataclasses import dataclass, field

from integrations.sources.site.addresses import identity, words

# How far a row of addresses that differ only in their numbers is followed, each linked from the last.
MAX_NUMBERED_STEPS = 100
MAX_CALENDAR_STEPS = 3
_NUMBER = re.compile(r"\d+")


@dataclass
class Frontier:
    waiting: deque[str] = field(default_factory=deque)
    cut: dict[str, str] = field(default_factory=dict)
    """For each row that seemed endless, the first address that was left out."""
    _steps: dict[str, int] = field(default_factory=dict)

    def add(self, url: str, referrer: str | None = None) -> None:
        if url in self._steps:
            return
        shape = _shape(url)
        steps = self._steps.get(referrer, 0) + 1 if referrer and _shape(referrer) == shape else 0
        if steps > (MAX_CALENDAR_STEPS if re.search(words("month"), url) else MAX_NUMBERED_STEPS):
            self.cut.setdefault(shape, url)
            return
        self._steps[url] = steps
        self.waiting.append(url)


def _shape(url: str) -> str:
    return _NUMBER.sub("0", identity(url))
