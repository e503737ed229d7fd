"""Makes one tenant's activities fail, or wait, inside a real worker."""

import asyncio
from dataclasses import dataclass, field

from temporalio import activity
from temporalio.worker import ActivityInboundInterceptor, Interceptor


@dataclass
class Gate:
    reached: asyncio.Event = field(default_factory=asyncio.Event)
    opened: asyncio.Event = field(default_factory=asyncio.Event)

    async def wait(self):
        await asyncio.wait_for(self.reached.wait(), 60)

    def open(self):
        self.opened.set()

    async def stand(self):
        self.reached.set()
        await self.opened.wait()


class Faults(Interceptor):
    def __init__(self):
        self.rules = {}
        self.gates = []

    def around(self, tenant, step, rule):
        """`rule` is given the real activity, as a coroutine function, and stands in its place."""
        self.rules[tenant.id, str(step)] = rule

    def fail(self, tenant, step, error, times=float("inf"), *, after=False):
        """With `after`, the activity does its work first, as if its answer were lost."""
        failures = []

        async def rule(real):
            if len(failures) >= times:
                return await real()
            failures.append(await real() if after else None)
            raise error

        self.around(tenant, step, rule)
        return failures

    def hold(self, tenant, step):
        self.gates.append(gate := Gate())

        async def rule(real):
            await gate.stand()
            return await real()

        self.around(tenant, step, rule)
        return gate

    def clear(self):
        self.rules.clear()
        while self.gates:
            self.gates.pop().open()

    def intercept_activity(self, next):  # noqa: A002
        return _Faulty(next, self.rules)


class _Faulty(ActivityInboundInterceptor):
    def __init__(self, inner, rules):
        super().__init__(inner)
        self.rules = rules

    async def execute_activity(self, input):  # noqa: A002
        info = activity.info()
        rule = self.rules.get((info.workflow_id.partition(".")[0], info.activity_type))
        return await (rule(lambda: self.next.execute_activity(input)) if rule else self.next.execute_activity(input))
