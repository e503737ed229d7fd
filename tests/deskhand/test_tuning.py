"""The trainer is swapped for one that writes a known model. All around it is real."""

import json
from importlib.util import find_spec

import pytest

from deskhand.tuning.pairs import Pair
from deskhand.tuning.reranker import tune
from deskhand.tuning.trials import Trials
from domain.access import Reader
from domain.errors import BadInput, Unavailable
from domain.search import Query
from retrieval.search import Search
from store import models, tenants
from store.readable import Reach
from tests.rig.checkpoints import write_checkpoint
from tests.rig.tenant import ANSWER, change_settings

STAFF_ONLY = "internal/goodwill.md"


class Trainer:
    def __init__(self, seed):
        self.seed = seed

    def __call__(self, checkpoint, lessons, target):
        self.start, self.lessons = (checkpoint / "model.safetensors").read_bytes(), lessons
        write_checkpoint(target, reranker=True, seed=self.seed)


async def serving(tenant):
    async with tenant.transaction() as tx:
        found = await tenants.load(tx)
    return found.version, found.settings.search.reranker


@pytest.fixture
async def tenant(new_tenant):
    tenant = await new_tenant()
    write_checkpoint(tenant.folder / "reranker", reranker=True, seed=0)
    return await tenant.apply(search={"reranker": "reranker"})


@pytest.fixture
async def pairs(tenant, shelf, tmp_path):
    """Their answers are what the search puts first with the model of seed 1, so that none can do better."""
    best = await shelf.take_in(tenant.id, write_checkpoint(tmp_path / "best", reranker=True, seed=1))
    async with tenant.transaction() as tx:
        settings = (await tenants.load(tx)).settings.search.model_copy(update={"reranker": best})
    pairs = []
    for number in range(60):
        query = Query(text=f"Enquiry {number * 37}")
        found = await Search(shelf).find(tenant.id, Reader(customer=True), Reach.READABLE, query, settings)
        pairs.append(Pair(id=str(number), question=query.text, gold_ids=[found[0].document]))
    return pairs


async def test_a_winner_serves_through_later_applies_until_it_is_undone(tenant, shelf, pairs, home):
    _, original = await serving(tenant)
    trainer, warnings = Trainer(seed=1), []
    secret = Pair(id="s", question="What goodwill may I offer?", gold_ids=[STAFF_ONLY])
    won = await tune(shelf, tenant.id, [*pairs, secret], warnings.append, trainer)
    assert (won.adopted, won.ndcg.after, won.held_aside, won.left_out) == (True, 1, 15, 1)
    assert await serving(tenant) == (3, won.reranker)
    assert len({lesson.query for lesson in trainer.lessons}) == won.trained_on <= 45
    assert STAFF_ONLY in warnings[0]
    assert "goodwill" not in str(trainer.lessons).lower()
    async with tenant.transaction() as tx:
        accounts = await tx.rows("SELECT count(*) FROM accounts GROUP BY version")
    assert accounts == accounts[:1] * 3
    assert await serving(await tenant.apply()) == (4, won.reranker)

    worse = Trainer(seed=2)
    lost = await tune(shelf, tenant.id, pairs, warnings.append, worse)
    assert (lost.adopted, lost.ndcg.before) == (False, 1)
    assert worse.start == (tenant.folder / "reranker/model.safetensors").read_bytes()
    assert await serving(tenant) == (4, won.reranker)
    assert ANSWER in (await tenant.ask()).reply

    await home.run("tune", "undo", tenant.id)
    assert await serving(tenant) == (5, original)
    assert await serving(await tenant.apply()) == (6, original)
    assert "nothing to undo" in (await home.attempt("tune", "undo", tenant.id)).err


async def test_naming_another_reranker_sets_the_tuned_one_aside(tenant):
    _, original = await serving(tenant)
    write_checkpoint(tenant.folder / "other", reranker=True, seed=3)
    write_checkpoint(tenant.folder / "tuned", reranker=True, seed=4)
    _, tuned = await serving(await tenant.apply(search={"reranker": "tuned"}))
    await tenant.apply(search={"reranker": "reranker"})
    async with tenant.transaction() as tx:
        await models.replace_reranker(tx, original, tuned)
    assert (await serving(await tenant.apply(search={"reranker": "other"})))[1] not in (original, tuned)
    assert (await serving(await tenant.apply(search={"reranker": "reranker"})))[1] == tuned


async def test_a_reranker_applied_during_tuning_is_not_overwritten(tenant, shelf, pairs, monkeypatch):
    write_checkpoint(tenant.folder / "other", reranker=True, seed=3)
    change_settings(tenant.folder, search={"reranker": "other"})
    lessons = Trials.lessons

    async def interrupted(*arguments):
        await tenant.apply()
        return await lessons(*arguments)

    monkeypatch.setattr(Trials, "lessons", interrupted)
    with pytest.raises(Unavailable, match="changed meanwhile"):
        await tune(shelf, tenant.id, pairs, print, Trainer(seed=1))
    assert (await serving(tenant))[0] == 3


async def test_pairs_for_documents_that_are_not_there_are_too_few(tenant, shelf):
    pairs = [Pair(id=str(number), question=f"Enquiry {number}", gold_ids=["gone.md"]) for number in range(60)]
    with pytest.raises(BadInput, match=r"Too few pairs.*there are 0"):
        await tune(shelf, tenant.id, pairs, print)


async def test_the_command_trains_or_says_that_it_needs_the_extra(tenant, home, tmp_path):
    rows = ({"question": f"Enquiry {number}", "gold_ids": ["refunds.md"]} for number in range(40))
    (tmp_path / "pairs.jsonl").write_text("\n".join(map(json.dumps, rows)))
    ran = await home.attempt("tune", "reranker", tenant.id, tmp_path / "pairs.jsonl", "--json")
    if find_spec("sentence_transformers"):
        assert (ran.json["held_aside"], ran.json["version"]) == (10, (await serving(tenant))[0])
    else:
        assert (ran.code, ran.out) == (1, "")
        assert "Tuning needs the `sentence-transformers` extra" in ran.err
