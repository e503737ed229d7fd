"""Scores classifying and routing."""

import time
from collections.abc import Sequence
from contextlib import suppress

from activities.classify import Classify
from activities.route import ChooseRoute
from domain.errors import Refused
from domain.settings import Route
from domain.triage import Category, Signal
from domain.values import Value
from evals.intervals import Latency
from evals.rates import Calibration, Confusion, rates, total_cost
from evals.reports import Report
from evals.staging import MessageCase, Stage, each, milliseconds_since


class Labelled(MessageCase):
    label: str


class Routable(MessageCase):
    route: Route
    label: str | None = None


class Triaged(Value):
    id: str
    category: str
    confidence: float
    classified_by: str | None
    signals: tuple[Signal, ...]
    route: Route
    cost_usd: float | None
    milliseconds: float


async def score_categories(stage: Stage, classify: Classify, cases: Sequence[Labelled]) -> Report:
    results = await each(cases, lambda case: _triage(stage, classify, case))
    pairs = [(_plain(case.label), _plain(got.category)) for case, got in zip(cases, results, strict=True)]
    right = [expected == got for expected, got in pairs]
    wrong = sorted((at for at, hit in enumerate(right) if not hit), key=lambda at: -results[at].confidence)
    return Report(
        measures=rates({"accuracy": right, "without_hosted": (one.classified_by != "model" for one in results)}),
        facts={
            "confusion": Confusion.of(pairs),
            "calibration": Calibration.of([(one.confidence, hit) for one, hit in zip(results, right, strict=True)]),
            **_expense(results),
        },
        cases=results,
        misses={cases[at].id: _miss(cases[at], cases[at].label, results[at].category, results[at]) for at in wrong},
    )


async def score_routes(stage: Stage, classify: Classify, cases: Sequence[Routable]) -> Report:
    results = await each(cases, lambda case: _triage(stage, classify, case))
    both = list(zip(cases, results, strict=True))
    wrong = [(case, got) for case, got in both if case.route is not got.route]
    wrong.sort(key=lambda pair: pair[1].route is not Route.SILENCE)
    trials = {
        "accuracy": [case.route is got.route for case, got in both],
        "false_silence": [got.route is Route.SILENCE for case, got in both if case.route is not Route.SILENCE],
        "false_escalation": [got.route.startswith("escalate") for case, got in both if case.route is Route.RESPOND],
        "category_accuracy": [_plain(case.label) == _plain(got.category) for case, got in both if case.label],
    }
    return Report(
        measures=rates(trials),
        facts={"confusion": Confusion.of((case.route, got.route) for case, got in both), **_expense(results)},
        cases=results,
        misses={case.id: _miss(case, case.route, got.route, got) for case, got in wrong},
    )


async def _triage(stage: Stage, classify: Classify, case: MessageCase) -> Triaged:
    ref, started = await stage.open(case), time.perf_counter()
    if (await classify.run(ref)).unsure:
        with suppress(Refused):  # The local result then stands, as it does in a conversation.
            await classify.ask_needle(ref)
    await ChooseRoute(stage.database).run(ref)
    took = milliseconds_since(started)
    return Triaged(**dict(await stage.record(ref)) | {"id": case.id}, milliseconds=took)


def _plain(label: str) -> str:
    name = " ".join(label.casefold().split())
    return Category.UNKNOWN.value if name == "oos" else name


def _expense(results: Sequence[Triaged]) -> dict[str, object]:
    return {
        "latency_ms": Latency.of([one.milliseconds for one in results]),
        "cost_usd": total_cost(one.cost_usd for one in results),
    }


def _miss(case: MessageCase, expected: str, given: str, got: Triaged) -> str:
    read = ", ".join([f"{got.category} {got.confidence:.2f}", *got.signals])
    return f"{case.excerpt}\n    expected {expected}, given {given} ({read})"
