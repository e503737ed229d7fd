"""Things that are slow to load: loaded once however many ask, and let go when nobody has for a while."""

import asyncio
from collections.abc import Callable, Coroutine, Hashable
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

Thing = TypeVar("Thing")


@dataclass(frozen=True)
class Holding(Generic[Thing]):
    idle_seconds: float
    _tasks: dict[Hashable, asyncio.Task[Thing]] = field(default_factory=dict)
    _timers: dict[Hashable, asyncio.TimerHandle] = field(default_factory=dict)

    async def get(self, key: Hashable, load: Callable[[], Coroutine[Any, Any, Thing]]) -> Thing:
        if key not in self._tasks:
            self._tasks[key] = asyncio.create_task(load())
            self._tasks[key].add_done_callback(lambda task: self._settle(key, task))
        if key in self._timers:
            self._wind(key)
        # A caller that gives up must not cancel the load for the others.
        return await asyncio.shield(self._tasks[key])

    def _settle(self, key: Hashable, task: asyncio.Task[Thing]) -> None:
        if task.cancelled() or task.exception():
            del self._tasks[key]
        else:
            self._wind(key)

    def _wind(self, key: Hashable) -> None:
        if key in self._timers:
            self._timers[key].cancel()
        self._timers[key] = asyncio.get_running_loop().call_later(self.idle_seconds, self._let_go, key)

    def _let_go(self, key: Hashable) -> None:
        del self._tasks[key], self._timers[key]
