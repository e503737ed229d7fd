"""What `bench search` does and prints."""

import os
from collections.abc import Collection
from pathlib import Path
from tempfile import TemporaryDirectory

from deskhand import tenant_folder
from deskhand.cli.connection import at_desk
from deskhand.cli.output import say, say_json, warn
from deskhand.desk import Desk
from evals import search_bench
from evals.search_bench import DataSet, Figures
from integrations.environment import cache, secret
from retrieval.search import Search
from retrieval.shelf import Shelf

_ROW = "{:<13}{:>7}{:>7}  {:<24}{:<24}{:>9}{:>7}{:>8}{:>8}{:>12}"


def measure(data: Path, names: Collection[str], as_json: bool) -> None:
    chosen = search_bench.data_sets(data, names)

    async def run(desk: Desk) -> list[Figures]:
        search = Search(Shelf(desk.database, cache(), secret))
        return [await _measure(desk, search, one) for one in chosen]

    measured = at_desk(run)
    means, load = search_bench.means(measured), os.getloadavg()[1]
    if as_json:
        return say_json({"sets": measured, "mean": means, "load": load})
    say(
        _ROW.format(
            "", "chunks", "cases", "nDCG@10", "held-out half", "recall@10", "MRR", "p50 ms", "p95 ms", "p95 CPU ms"
        )
    )
    for one in measured:
        quality = str(one.ndcg), str(one.held_out_ndcg or ""), f"{one.recall.mean:.3f}", f"{one.mrr.mean:.3f}"
        times = (round(time) for time in (one.latency_ms.p50, one.latency_ms.p95, one.client_cpu_ms.p95))
        say(_ROW.format(one.name, one.chunks, one.cases, *quality, *times))
    if means:
        say("Mean nDCG@10 of wixqa, techqa and doc2dial: {ndcg:.3f}, and {held_out_ndcg:.3f} held out.".format(**means))
    return say(f"In brackets: 95% intervals. CPU time leaves out Postgres. Load over five minutes: {load:.1f}.")


async def _measure(desk: Desk, search: Search, data_set: DataSet) -> Figures:
    warn(f"Applying `{data_set.tenant}`.")
    with TemporaryDirectory() as folder:
        data_set.write_tenant(Path(folder))
        applied = await tenant_folder.apply(tenant_folder.check(Path(folder), warn), desk, search.shelf)
    for report in applied.reports.values():
        for document, why in report.problems:
            warn(f"Warning: Skipped {document}: {why}")
    if applied.reindexing:
        warn("Warning: An earlier encoder still serves this tenant, and is the one measured.")
    return await search_bench.figures(search, data_set)
