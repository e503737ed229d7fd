"""Tunes a reranker and adopts it if it wins, or goes back to the one that the settings name."""

import asyncio
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

from deskhand.tuning.pairs import Pair, split
from deskhand.tuning.trials import Trials
from deskhand.tuning.verdict import Verdict, compare
from domain.errors import BadInput, Unavailable
from domain.models import STORED
from domain.values import Value
from retrieval import checkpoints, stored
from retrieval.lessons import Lesson, Trainer
from retrieval.model_cache import place, require_extra, scratch
from retrieval.shelf import Shelf
from store import models, tenants
from store.database import Database, Transaction

_MIN_LESSONS = 10
_NAMED = 5


class Tuning(Value):
    adopted: bool
    version: int
    """The one that serves now."""
    reranker: str
    trained_on: int
    held_aside: int
    left_out: int
    """Pairs with no document that customers can read."""
    ndcg: Verdict


async def tune(
    shelf: Shelf, tenant: str, pairs: Sequence[Pair], warn: Callable[[str], None], trainer: Trainer | None = None
) -> Tuning:
    """Always starts from the reranker that the settings name, which has seen none of the pairs held aside."""
    async with shelf.database.tenant(tenant) as tx:
        current = await tenants.load(tx)
        serving = current.settings.search.reranker
        original = await models.original(tx, serving)
        audiences = await models.customer_audiences(tx, {gold for pair in pairs for gold in pair.gold_ids})
    usable = _usable(pairs, set(audiences), warn)
    training, held = split(usable)
    trainer = trainer or _real_trainer()
    trials = Trials(shelf, current.settings, audiences)
    lessons = _enough(await trials.lessons(training, original))
    version = current.version
    with scratch(shelf.cache) as folder:
        start, tuned = await _checkpoint(shelf.database, tenant, original, folder / "original"), folder / "tuned"
        trainer(start, lessons, tuned)  # Not in a thread, where Ctrl-C could not stop it.
        candidate = await shelf.take_in(tenant, tuned)
        verdict = compare(await trials.scores(held, serving), await trials.scores(held, candidate))
        async with shelf.database.tenant(tenant) as tx:
            if verdict.wins:
                await stored.store(tx, candidate, tuned)
                version = await _replace(tx, serving, candidate)
            elif not await models.has(tx, candidate):
                shutil.rmtree(place(candidate, shelf.cache))
    return Tuning(
        adopted=verdict.wins,
        version=version,
        reranker=candidate if verdict.wins else serving,
        trained_on=len(lessons),
        held_aside=sum(map(len, held)),
        left_out=len(pairs) - len(usable),
        ndcg=verdict,
    )


async def undo(tx: Transaction) -> tuple[int, str]:
    """The new version, and its reranker."""
    serving = (await tenants.load(tx)).settings.search.reranker
    original = await models.original(tx, serving)
    if original == serving:
        raise BadInput(f"Tenant `{tx.tenant}` is not using a tuned reranker, so there is nothing to undo.")
    return await _replace(tx, serving, original), original


def _usable(pairs: Sequence[Pair], readable: set[str], warn: Callable[[str], None]) -> list[Pair]:
    if others := sorted({gold for pair in pairs for gold in pair.gold_ids} - readable):
        more = f" and {len(others) - _NAMED:,} more" if len(others) > _NAMED else ""
        warn(f"Warning: these documents are left out, as staff-only or not indexed: {', '.join(others[:_NAMED])}{more}")
    kept = ((pair, tuple(gold for gold in pair.gold_ids if gold in readable)) for pair in pairs)
    return [pair.model_copy(update={"gold_ids": ids}) for pair, ids in kept if ids]


def _enough(lessons: list[Lesson]) -> list[Lesson]:
    if len(lessons) < _MIN_LESSONS:
        raise BadInput(
            f"Too few pairs to learn from. The search found both a right and a wrong document for {len(lessons)} of "
            f"them, and tuning needs {_MIN_LESSONS}. Check the pairs with `deskhand eval retrieve`."
        )
    return lessons


def _real_trainer() -> Trainer:
    require_extra("Tuning")
    from retrieval.training import train

    return train


async def _checkpoint(database: Database, tenant: str, name: str, folder: Path) -> Path:
    if not name.startswith(STORED):
        return await asyncio.to_thread(checkpoints.download, name)
    async with database.tenant(tenant) as tx:
        await stored.fetch(tx, name, folder)
    return folder


async def _replace(tx: Transaction, serving: str, successor: str) -> int:
    if (version := await models.replace_reranker(tx, serving, successor)) is None:
        raise Unavailable("The tenant's reranker was changed meanwhile, and stays as it is now. Run this again.")
    return version
