import numpy as np
import pytest

from engines.local.examples import shipped_examples
from engines.local.heads import trained_heads
from engines.local.layers import Layers
from integrations.environment import cache

EXAMPLES = shipped_examples()[::40]


@pytest.fixture(scope="module")
def layers():
    return Layers(cache())


def test_a_later_start_reads_the_cache_and_needs_no_encoder(layers, tmp_path):
    first = trained_heads(layers, EXAMPLES, tmp_path)
    later = trained_heads(None, EXAMPLES, tmp_path)
    assert np.array_equal(first.example_weights, later.example_weights)


def test_changed_examples_train_again(layers, tmp_path):
    trained_heads(layers, EXAMPLES, tmp_path)
    assert len(trained_heads(layers, EXAMPLES[1:], tmp_path).examples) == len(EXAMPLES) - 1


def test_a_text_without_words_gets_chances_that_sum_to_one(layers, tmp_path):
    for reading in trained_heads(layers, EXAMPLES, tmp_path).read(layers, ["", "…"]):
        assert sum(reading.labels.values()) == pytest.approx(1)
