import numpy as np
import pytest

from domain.errors import BadInput, Unavailable
from retrieval import checkpoints, model_cache
from retrieval.blueprint import read_blueprint
from retrieval.encoders import Encoder, Reranker
from retrieval.prompts import Prompts
from tests.rig.checkpoints import POSITIONS, pooled_by, write_checkpoint

TEXTS = ["How do I get a refund?", "Invoices are under Account, then Purchases."]
PROMPTED = {"config_sentence_transformers.json": {"prompts": {"query": "find: ", "document": "text: "}}}


@pytest.fixture
def load(tmp_path):
    def load(name="model", kind=Encoder, **settings):
        folder = write_checkpoint(tmp_path / name, reranker=kind is Reranker, **settings)
        model_cache.prepare(name, tmp_path, lambda: folder)
        return kind(tmp_path, name)

    return load


def test_each_pooling_gives_its_own_vectors_in_either_spelling(load):
    mean, cls, most = (load(mode, files=pooled_by(pooling_mode=mode)).embed(TEXTS) for mode in ("mean", "cls", "max"))
    assert not any(np.allclose(one, other, atol=0.05) for one, other in [(mean, cls), (mean, most), (cls, most)])
    assert np.array_equal(load("flagged", files=pooled_by(pooling_mode_cls_token=True)).embed(TEXTS), cls)
    assert np.array_equal(load("unsaid").embed(TEXTS), mean)


@pytest.mark.parametrize(
    ("files", "limit"), [({"sentence_bert_config.json": {"max_seq_length": 12}}, 12), ({}, POSITIONS)]
)
def test_a_text_is_read_up_to_the_models_own_limit(load, files, limit):
    fits, past = "word " * (limit - 3), "word " * (limit - 2)
    vectors = load(files=files).embed([f"{fits} cat", f"{fits} dog", f"{past} cat", f"{past} dog"])
    assert not np.array_equal(vectors[0], vectors[1])
    assert np.array_equal(vectors[2], vectors[3])


def test_queries_and_passages_get_the_models_own_prompts(load):
    plain, prompted = load("plain"), load("prompted", files=PROMPTED)
    assert np.array_equal(prompted.embed(["refund"], queries=True), plain.embed(["find: refund"]))
    assert np.array_equal(prompted.embed(["refund"]), plain.embed(["text: refund"]))


def test_e5_gets_prompts_that_its_files_do_not_name(tmp_path):
    blueprint = read_blueprint(write_checkpoint(tmp_path), "intfloat/e5-small-v2@main")
    assert blueprint.prompts == Prompts("query: ", "passage: ")


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ({"auto_map": {"AutoModel": "own.Model"}}, "code of its own"),
        ({"_attn_implementation": "someone/kernel"}, "code of its own"),
        ({"files": {"modules.json": [{"type": "own.Module", "path": ""}]}}, "code of its own"),
        ({"files": {"modules.json": [{"type": "sentence_transformers.models.Dense", "path": "../x"}]}}, "outside"),
        ({"files": {"config.json": {}}}, "no config.json"),
        ({"files": {"config.json": ["bert"]}}, "cannot be loaded"),
        ({"num_hidden_layers": 2}, "cannot be loaded"),
        ({"kind": Reranker, "id2label": {"0": "no", "1": "yes"}}, "several classes"),
    ],
)
def test_a_model_that_cannot_be_run_as_it_is_says_why(load, settings, complaint):
    with pytest.raises(BadInput, match=complaint):
        load(**settings)


def test_pickles_and_code_are_no_part_of_a_model(tmp_path):
    folder = write_checkpoint(tmp_path / "model", files={"onnx/config.json": {}, **pooled_by()})
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")
    (folder / "modeling.py").touch()
    assert [*checkpoints.model_files(folder)] == [
        "1_Pooling/config.json",
        "config.json",
        "modules.json",
        "tokenizer.json",
    ]
    with pytest.raises(BadInput, match="Pickled weights"):
        model_cache.prepare("pickled", tmp_path, lambda: folder)


@pytest.mark.parametrize(
    "settings", [{"model_type": "mpnet"}, {"hidden_act": "relu"}, {"files": pooled_by(pooling_mode="lasttoken")}]
)
def test_what_the_graph_cannot_compute_asks_for_the_extra(load, monkeypatch, settings):
    monkeypatch.setattr(model_cache, "find_spec", lambda _: None)
    with pytest.raises(Unavailable, match=r"pip install '\.\[sentence-transformers\]'"):
        load(**settings)


@pytest.mark.torch
@pytest.mark.parametrize(("pooling", "onnx"), [("mean", True), ("cls", True), ("max", True), ("lasttoken", False)])
def test_vectors_agree_with_sentence_transformers(load, tmp_path, pooling, onnx):
    from sentence_transformers import SentenceTransformer

    encoder = load(files=pooled_by(pooling_mode=pooling) | PROMPTED)
    expected = SentenceTransformer(str(tmp_path / "model")).encode_query(TEXTS, normalize_embeddings=True)
    assert encoder.blueprint.onnx == onnx
    assert np.allclose(encoder.embed(TEXTS, queries=True), expected, atol=0.03)
