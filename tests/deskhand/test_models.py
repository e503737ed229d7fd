import shutil
import threading
from datetime import timedelta

import pytest

from domain.errors import BadInput, NotFound, Unavailable
from domain.models import DEFAULT_ENCODER, DEFAULT_RERANKER, STORED, Endpoint
from integrations.environment import cache, secret
from retrieval import checkpoints
from retrieval.encoders import ENCODER, prepared
from retrieval.model_cache import place
from retrieval.shelf import Shelf
from store import embeddings, models, tenants
from tests.rig.checkpoints import WIDTH, write_checkpoint
from tests.rig.embeddings import Embeddings, endpoint
from tests.rig.home import Home, eventually
from tests.rig.standin import Response, serving
from tests.rig.tenant import ANSWER, QUESTION, SECRET, change_settings


@pytest.fixture
async def tenant(new_tenant, desk, tmp_path):
    """It is applied from another machine, whose cache the worker does not share."""
    tenant = await new_tenant()
    tenant.shelf = Shelf(desk.database, tmp_path / "cache", secret)
    (tenant.shelf.cache / "models").mkdir(parents=True)
    for name in {ENCODER, DEFAULT_ENCODER, DEFAULT_RERANKER}:
        place(name, tenant.shelf.cache).symlink_to(prepared(name, cache()))
    return tenant


async def chosen(tenant):
    async with tenant.transaction() as tx:
        return (await tenants.load(tx)).settings.search


async def index(tenant):
    async with tenant.transaction() as tx:
        return await embeddings.index(tx)


async def reindexed(tenant):
    async def done():
        return not (await index(tenant)).changing

    await eventually(done)


async def test_a_new_encoder_takes_over_in_the_background_with_no_gap(tenant):
    service, may_reindex = Embeddings(key=SECRET), threading.Event()

    def respond(request):
        if len(standin.requests) > 1:  # The first is the apply's own trial.
            may_reindex.wait(120)
        return service(request)

    with serving(respond) as standin:
        await tenant.apply(search={"encoder": endpoint(standin, api_key_env="APP_SECRET")})
        await eventually(lambda: len(standin.requests) > 1)
        assert ANSWER in (await tenant.ask(conversation="during")).reply
        assert (await index(tenant)).changing
        may_reindex.set()
        await reindexed(tenant)
        standin.requests.clear()
        assert ANSWER in (await tenant.ask(conversation="after")).reply
        assert QUESTION in standin.requests[0].json["input"][0]
        assert isinstance((await index(tenant)).serving, Endpoint)
    # The endpoint is gone now, and an unchanged choice asks nothing of it.
    assert not (await tenant.apply()).applied.reindexing


async def test_a_worker_uses_a_folders_models_after_the_folder_is_deleted(tenant):
    write_checkpoint(tenant.folder / "models/encoder", unique=tenant.id)
    write_checkpoint(tenant.folder / "models/reranker", unique=tenant.id, reranker=True)
    await tenant.apply(search={"encoder": "models/encoder", "reranker": "models/reranker"})
    search = await chosen(tenant)
    shutil.rmtree(tenant.folder / "models")
    shutil.rmtree(tenant.shelf.cache)
    await reindexed(tenant)
    assert ANSWER in (await tenant.ask()).reply
    async with tenant.transaction() as tx:
        widths = await tx.rows(
            "SELECT DISTINCT vector_dims(embedding) AS width FROM embeddings WHERE space = %(space)s",
            space=search.encoder,
        )
    assert widths == [{"width": WIDTH}]
    for name in search.encoder, search.reranker:
        shutil.rmtree(place(name, cache()))  # Fails unless the worker fetched it.


async def test_a_folder_is_read_again_only_when_it_changes_and_new_weights_are_a_new_space(tenant, monkeypatch):
    write_checkpoint(tenant.folder / "encoder")
    first = (await chosen(await tenant.apply(search={"encoder": "encoder"}))).encoder
    await reindexed(tenant)
    with monkeypatch.context() as patch:
        patch.delattr(checkpoints, "content_digest")
        patch.delattr(Shelf, "rerank")
        assert not (await tenant.apply()).applied.reindexing
    write_checkpoint(tenant.folder / "encoder", seed=1)
    assert (await tenant.apply()).applied.reindexing
    second = (await chosen(tenant)).encoder
    assert second.startswith(STORED)
    assert second != first
    await reindexed(tenant)
    async with tenant.transaction() as tx:
        await models.prune(tx, timedelta(days=1))
        assert await models.has(tx, first)
        await models.prune(tx, timedelta(0))
        assert (await models.has(tx, first), await models.has(tx, second)) == (False, True)


async def test_a_choice_that_does_not_work_fails_the_apply_and_the_old_version_serves(tenant):
    write_checkpoint(tenant.folder / "encoder")
    (write_checkpoint(tenant.folder / "cut") / "model.safetensors").write_bytes(b"cut short")
    with serving(lambda _: None) as dead, serving(Embeddings()) as alive:
        for search, complaint in [
            ({"encoder": endpoint(dead)}, "could not be reached"),
            ({"encoder": endpoint(alive, api_key_env="NO_SUCH_KEY")}, "NO_SUCH_KEY is not set"),
            ({"encoder": "./models/gone"}, "has no such folder"),
            ({"encoder": "cut"}, "cannot be loaded"),
            ({"reranker": "encoder"}, "an encoder, and not a reranker"),
        ]:
            with pytest.raises((BadInput, Unavailable), match=f"(?s)^`search.{next(iter(search))}`.*{complaint}"):
                await tenant.apply(search=search)
    async with tenant.transaction() as tx:
        assert (await tenants.load(tx)).version == 1
        assert not await tx.rows("SELECT name FROM models")
    assert ANSWER in (await tenant.ask()).reply


async def test_a_name_that_the_hub_does_not_know_fails_the_apply(tenant, home):
    change_settings(tenant.folder, search={"reranker": "acme/no-such-model"})
    with serving(lambda _: Response({}, 404, {"X-Error-Code": "RepoNotFound"})) as hub:
        ran = await Home(home.path, {"HF_ENDPOINT": hub.url}).attempt("apply", tenant.folder)
    assert ran.code == 1
    assert "Could not download the model acme/no-such-model" in ran.err


async def test_no_tenant_can_load_anothers_model_even_from_memory(tenant, new_tenant):
    write_checkpoint(tenant.folder / "reranker", reranker=True)
    name = (await chosen(await tenant.apply(search={"reranker": "reranker"}))).reranker
    other = await new_tenant()
    assert len(await tenant.shelf.rerank(tenant.id, name, "a", ["b"])) == 1
    with pytest.raises(NotFound):
        await tenant.shelf.rerank(other.id, name, "a", ["b"])
    with pytest.raises(BadInput, match="has no model"):
        await other.apply(search={"reranker": name})
    async with other.transaction() as tx:
        assert not await tx.rows("SELECT file FROM model_pieces")
