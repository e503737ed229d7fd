import pytest

from engines.local.writing.confidence import READER
from integrations.environment import cache
from retrieval.encoders import Reranker

ASKED = "Who paid Ben?"


@pytest.fixture(scope="module")
def reader():
    return Reranker(cache(), READER)


def test_the_graph_sees_word_order_although_it_has_no_table_of_positions(reader):
    right, reversed_roles = reader.score(ASKED, ["Ben was paid by Ana.", "by was Ana. Ben paid"])
    assert reader.blueprint.onnx
    assert right > reversed_roles + 0.5


def test_an_answer_counts_from_beyond_the_distances_that_have_a_bucket_each(reader):
    filler = "Parcels leave within two days. " * 40
    with_it, without = reader.score(ASKED, [f"{filler}Ana paid Ben.", filler])
    assert with_it > without + 1
