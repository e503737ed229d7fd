import pytest

from retrieval import checkpoints
from retrieval.encoders import RERANKER, Reranker
from retrieval.lessons import Lesson
from retrieval.model_cache import prepare


@pytest.mark.torch
def test_training_teaches_a_tenants_own_word_and_the_result_runs_on_onnx(reranker, tmp_path):
    from retrieval import training

    right, wrong = "Invoices are under Account.", "Videos play in any browser."
    lessons = [Lesson(f"Where is blorp {number}?", (right,), (wrong,)) for number in range(32)]
    training.train(checkpoints.download(RERANKER), lessons, tmp_path / "tuned")
    prepare("tuned", tmp_path, lambda: tmp_path / "tuned")
    tuned = Reranker(tmp_path, "tuned")
    before, after = (model.score("I need my blorp", [right, wrong]) for model in (reranker, tuned))
    assert tuned.blueprint.onnx
    assert after[0] - after[1] > max(before[0] - before[1], 0) + 0.3
