import asyncio
import gc
import os
import subprocess
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest

from integrations.environment import cache, secret
from retrieval import networks
from retrieval.encoders import ENCODER, Encoder
from retrieval.holding import Holding
from retrieval.model_cache import prepare
from retrieval.shelf import Shelf
from retrieval.threads import Threads
from tests.rig.checkpoints import write_checkpoint
from tests.rig.home import eventually


@pytest.fixture
def opened(monkeypatch):
    """A weak reference to each network that is loaded during the test."""
    references, real = [], networks._open

    def open_network(*arguments):
        network = real(*arguments)
        references.append(weakref.ref(network))
        return network

    monkeypatch.setattr(networks, "_open", open_network)
    return references


@pytest.fixture
def tiny(tmp_path):
    prepare("tiny", tmp_path, lambda: write_checkpoint(tmp_path / "checkpoint"))
    return "tiny"


async def test_callers_at_once_load_a_model_once(tmp_path, tiny, opened):
    shelves = [Shelf(None, tmp_path, secret), Shelf(None, tmp_path, secret)] * 5
    embeddings = (shelf.embed("a", tiny, ["refund"], queries=True) for shelf in shelves)
    await asyncio.gather(*embeddings, asyncio.to_thread(Encoder, tmp_path, tiny))
    assert len(opened) == 1


async def test_the_shelf_shares_the_engines_encoder(encoder, opened):
    assert (
        await Shelf(None, cache(), secret).embed("a", ENCODER, ["refund"], queries=True) == encoder.embed(["refund"])
    ).all()
    assert not opened


async def test_an_unused_model_leaves_memory_and_comes_back(tmp_path, tiny, opened):
    shelf = Shelf(None, tmp_path, secret, held=Holding(idle_seconds=0.05))
    before = await shelf.embed("a", tiny, ["refund"], queries=True)
    await eventually(lambda: opened[0]() is None or gc.collect() < 0)
    assert (await shelf.embed("a", tiny, ["refund"], queries=True) == before).all()
    assert len(opened) == 2


async def test_a_failed_load_is_tried_again():
    holding, outcomes = Holding(60), [OSError("down"), "loaded"]

    async def load():
        if isinstance(outcome := outcomes.pop(0), OSError):
            raise outcome
        return outcome

    with pytest.raises(OSError, match="down"):
        await holding.get("key", load)
    assert [await holding.get("key", load) for _ in range(2)] == ["loaded", "loaded"]


def test_live_work_goes_ahead_of_all_indexing_that_has_not_begun():
    threads, order, begun, asked = Threads(1), [], threading.Event(), threading.Event()

    def index(text):
        begun.set()
        asked.wait(60)
        order.append(text)

    def live_items():
        yield "query"
        asked.set()

    with ThreadPoolExecutor() as callers:
        for _ in range(3):
            callers.submit(threads.map, index, ["chunk"] * 32, background=True)
        begun.wait(60)
        threads.map(order.append, live_items())
    assert (order.index("query"), len(order)) == (1, 97)


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="Only Linux confines a process to some processors.")
def test_the_thread_count_follows_the_processors_that_the_process_may_use():
    confine = "import os; os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])"
    count = "from retrieval.threads import processors; print(processors())"
    assert subprocess.check_output([sys.executable, "-c", f"{confine}; {count}"], text=True) == "1\n"
