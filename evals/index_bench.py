"""The index's published figures: the time and memory of `apply`, and a small tenant's recall beside a huge one."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import numpy as np
from pgvector import Vector

from domain.access import Reader
from domain.errors import Unavailable
from domain.search import SearchSettings
from domain.values import Value
from evals.intervals import Latency
from store import knowledge, sources
from store.database import Database, Transaction
from store.readable import Reach
from store.search import Probe, candidates

_TENANT = 'id = "{id}"\nname = "Benchmark"\n'
_SOURCE = '[[sources]]\nname = "help"\nkind = "folder"\npath = "articles"\nvisibility = "public"\n'
SMALL, HUGE = "bench-small", "bench-huge"
_CHUNKS = {SMALL: 1_000, HUGE: 99_000}
_WIDTH, _DEPTH, _QUERIES = 384, 40, 30
# Ten random unit vectors a document, each chunk named by its text.
_FILL = f"""
    WITH documents AS (
        INSERT INTO documents (tenant, source, id, title, type, visibility, ceiling, plans, roles, flaws, sketch,
                               digest, recipe, stamp)
        SELECT %(tenant)s, 'random', n, n, 'article', 'public', 'public', '{{}}', '{{}}', '{{}}', '{{}}', '', '', ''
        FROM generate_series(1, %(chunks)s / 10) n RETURNING key),
    places AS (SELECT key, n, key || '.' || n AS name FROM documents, generate_series(1, 10) n),
    sections AS (INSERT INTO sections SELECT %(tenant)s, key, n, '{{}}', name FROM places),
    chunks AS (INSERT INTO chunks SELECT %(tenant)s, key, n, n, 1, name FROM places)
    INSERT INTO embeddings
    SELECT %(tenant)s, key, n, 'random',
           l2_normalize(array(SELECT random() - 0.5 + 0 * n * key FROM generate_series(1, {_WIDTH}))::vector)
    FROM places"""


class Applied(Value):
    seconds: float
    peak_megabytes: float


class Recall(Value):
    recall: float
    small_ms: Latency
    huge_ms: Latency


def apply_nothing(tenant: str) -> None:
    """Makes the tenant, or empties it."""
    with _folder(tenant, None, 0) as folder:
        _apply(folder)


def applies(articles: Path, copies: int) -> tuple[Applied, Applied]:
    """The real command in a process of its own: into an empty index, and again with nothing changed."""
    tenant = f"bench-apply-{copies}"
    apply_nothing(tenant)
    with _folder(tenant, articles, copies) as folder:
        measured = _apply(folder), _apply(folder)
    apply_nothing(tenant)
    return measured


async def recall(database: Database) -> Recall:
    """Of the search's own query against NumPy's exact ranking. Both tenants must exist, and be empty."""
    for tenant, chunks in _CHUNKS.items():
        async with database.tenant(tenant) as tx:
            await sources.declare(tx, "random", "")
            await tx.execute(_FILL, chunks=chunks)
            await knowledge.analyze(tx)
    async with database.tenant(SMALL) as tx:
        rows = await tx.rows("SELECT document || '.' || chunk AS name, embedding::real[] FROM embeddings")
    vectors = np.array([row["embedding"] for row in rows])
    shares: list[float] = []
    times: dict[str, list[float]] = {SMALL: [], HUGE: []}
    for query in np.random.default_rng(0).normal(size=(_QUERIES, _WIDTH)):
        for tenant, taken in times.items():
            started = time.perf_counter()
            async with database.tenant(tenant) as tx:
                found = await _nearest(tx, Vector(query / np.linalg.norm(query)))
            taken.append((time.perf_counter() - started) * 1000)
            if tenant == SMALL:
                shares.append(len(found & {rows[at]["name"] for at in np.argsort(-vectors @ query)[:_DEPTH]}) / _DEPTH)
    return Recall(recall=fmean(shares), small_ms=Latency.of(times[SMALL]), huge_ms=Latency.of(times[HUGE]))


async def _nearest(tx: Transaction, query: Vector) -> set[str]:
    settings = SearchSettings(candidates=_DEPTH)
    found = await candidates(tx, Reader(), Reach.READABLE, settings, "random", Probe({}, query), Probe({}, None), ())
    nearest = sorted(found.candidates if found else [], key=lambda one: -one.meaning)[:_DEPTH]
    return {one.window_text for one in nearest}


@contextmanager
def _folder(tenant: str, articles: Path | None, copies: int) -> Iterator[Path]:
    with TemporaryDirectory() as scratch:
        Path(scratch, "tenant.toml").write_text(_TENANT.format(id=tenant) + (_SOURCE if articles else ""))
        for copy in range(copies if articles else 0):
            shutil.copytree(str(articles), Path(scratch, "articles", str(copy)))
        yield Path(scratch)


def _apply(folder: Path) -> Applied:
    started = time.perf_counter()
    with subprocess.Popen([sys.executable, "-P", "-m", "deskhand", "apply", folder], stdout=sys.stderr) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise Unavailable("`deskhand apply` failed. Its messages above say why.")
    # Linux counts in kilobytes.
    return Applied(seconds=round(time.perf_counter() - started, 1), peak_megabytes=round(usage.ru_maxrss / 1024))
