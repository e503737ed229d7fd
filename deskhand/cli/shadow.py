"""A shadow run's progress and summary."""

import time
from collections import Counter
from collections.abc import Iterable
from contextlib import aclosing
from zoneinfo import ZoneInfo

from tqdm import tqdm

from deskhand.cli.output import say, say_json, warn
from deskhand.desk import Desk
from deskhand.shadow import ShadowRun, sample, transcripts
from domain.errors import BadInput
from domain.outcomes import Outcome, Reason
from integrations.files.messages import FiledMessage, Problem
from store import tenants

_COLUMNS = (Outcome.REPLIED, Outcome.ESCALATED, Outcome.SILENCED)


async def replay(
    desk: Desk, tenant_id: str, rows: Iterable[FiledMessage | Problem], size: int | None, as_json: bool
) -> None:
    async with desk.database.tenant(tenant_id) as tx:
        tenant = await tenants.load(tx)
    everything, problems = transcripts(rows, ZoneInfo(tenant.settings.timezone))
    for problem in problems:
        warn(str(problem))
    if not everything:
        raise BadInput("The input has no message that can be run.")
    run = ShadowRun(desk, tenant, sample(everything, size) if size else everything)
    outcomes: Counter[tuple[str, Outcome | None]] = Counter()
    escalations: Counter[Reason] = Counter()
    started = time.monotonic()
    with tqdm(total=len(run.transcripts), desc="Shadow run", unit="conversation", mininterval=0.5) as bar:
        async with aclosing(run.play()) as conversations:
            async for turns in conversations:
                outcomes.update((turn.category, turn.outcome) for turn in turns)
                escalations.update(turn.escalation.reason for turn in turns if turn.escalation)
                for turn in turns if as_json else ():
                    say_json(turn)
                bar.update()
    lines = [
        f"{outcomes.total()} turns in {len(run.transcripts)} conversations, in {time.monotonic() - started:.0f} s. "
        "Nothing was sent.",
        *_table(outcomes),
    ]
    if escalations:
        lines.append("Escalated for: " + ", ".join(f"{why} {count}" for why, count in escalations.most_common()))
    if problems:
        lines.append(f"Left out: {len(problems)}, listed above.")
    (warn if as_json else say)("\n".join(lines))


def _table(outcomes: Counter[tuple[str, Outcome | None]]) -> list[str]:
    categories = sorted({category for category, _ in outcomes})
    counts = [[outcomes[category, outcome] for outcome in _COLUMNS] for category in categories]
    totals = [sum(row[column] for row in counts) for column in range(len(_COLUMNS))]
    rows: list[tuple[str, Iterable[object]]] = [("", _COLUMNS), *zip(categories, counts, strict=True), ("all", totals)]
    return [f"{name:<20}" + "".join(f"{cell:>11}" for cell in cells) for name, cells in rows]
