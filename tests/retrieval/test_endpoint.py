import asyncio
import threading

import numpy as np
import pytest

from domain.errors import BadInput, Refused
from domain.models import Endpoint, vector_space
from domain.settings import parse_settings
from retrieval import endpoint as remote
from tests.rig.embeddings import Embeddings, endpoint
from tests.rig.standin import Response, serving


async def embed(standin, texts=("refund", "invoice"), key=None, queries=False, **settings):
    return await remote.embed(Endpoint(**endpoint(standin, **settings)), key, texts, queries=queries)


def answer(*vectors):
    return {"data": [{"index": index, "embedding": vector} for index, vector in enumerate(vectors)]}


async def test_texts_go_in_batches_and_come_back_as_unit_vectors_in_order():
    service, texts = Embeddings(key="k1"), ["", *(f"error {number}" for number in range(69))]
    with serving(service) as standin:
        vectors = await embed(standin, texts, "k1")
    expected = np.array([service.vector(text) for text in texts])
    assert np.allclose(vectors, expected / np.linalg.norm(expected, axis=1, keepdims=True))
    assert [len(request.json["input"]) for request in standin.requests] == [32, 32, 6]


async def test_a_served_e5_gets_its_prompts():
    with serving(Embeddings()) as standin:
        for queries in True, False:
            await embed(standin, ["refund"], queries=queries, model="intfloat/e5-small-v2")
    assert [request.json["input"] for request in standin.requests] == [["query: refund"], ["passage: refund"]]


async def test_openais_own_variables_are_not_sent_to_another_service(monkeypatch):
    for variable in "OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID":
        monkeypatch.setenv(variable, "not-for-you")
    with serving(Embeddings()) as standin:
        await embed(standin)
    assert "not-for-you" not in str(standin.requests[0].headers)


@pytest.mark.parametrize(
    ("response", "permanent", "retry_after"),
    [
        (Response({}, 429, {"Retry-After": "7"}), False, 7),
        (Response("busy", 503, {"Retry-After": "Wed, 21 Oct 2015 07:28:00 GMT"}), False, 0),
        (Response("oops", 500, {"Retry-After": "soon"}), False, None),
        (Response({}, 404), True, None),
        (None, False, None),
    ],
)
async def test_a_failure_is_tried_once_and_says_whether_to_try_again(response, permanent, retry_after):
    with serving(lambda _: response) as standin, pytest.raises(Refused) as refusal:
        await embed(standin)
    assert (refusal.value.permanent, refusal.value.retry_after, len(standin.requests)) == (permanent, retry_after, 1)


async def test_a_refused_key_is_not_repeated_in_the_error():
    with serving(Embeddings(key="right")) as standin, pytest.raises(Refused, match=r"401.*Incorrect") as refusal:
        await embed(standin, key="sk-wrong")
    assert "sk-wrong" not in str(refusal.value)


async def test_a_silent_service_times_out(monkeypatch):
    monkeypatch.setattr(remote, "QUERY_SECONDS", 0.2)
    over = threading.Event()
    with serving(lambda _: over.wait(60) and None) as standin:
        with pytest.raises(Refused, match="did not answer within"):
            await asyncio.wait_for(embed(standin, queries=True), 30)
        over.set()


@pytest.mark.parametrize(
    "body",
    [
        "<html>Sign in</html>",
        {"data": None},
        answer([1, 2]),
        {"data": [{"index": 0, "embedding": [1, 2]}] * 2},
        answer([1, 2], [1, 2, 3]),
        answer([], []),
        answer([1, 2], [0, 0]),
        answer([1, 2], [1, float("nan")]),
        answer([1, 2], [1e300, 1e300]),
        answer([1, 2], [1, None]),
    ],
)
async def test_a_malformed_answer_is_refused(body):
    with serving(lambda _: Response(body)) as standin, pytest.raises(Refused):
        await embed(standin)


async def test_vectors_of_another_width_than_the_indexs_are_refused():
    with serving(Embeddings(width=8)) as standin, pytest.raises(Refused, match="8 numbers in place of 256"):
        await embed(standin, width=256)


def test_a_new_key_keeps_the_vector_space_and_a_new_model_does_not():
    def space(**changes):
        return vector_space(Endpoint(**{"base_url": "https://example.com/v1", "model": "a", **changes}))

    assert space() == space(api_key_env="KEY") == space(base_url="https://example.com/v1/")
    assert len({space(), space(model="b"), space(base_url="https://example.org/v1"), space(width=3)}) == 4


@pytest.mark.parametrize(
    ("choice", "complaint"),
    [
        ({"base_url": "https://example.com"}, "`search.encoder.model`: is missing"),
        ({"base_url": "https://me:pw@example.com", "model": "a"}, "no password"),
        ({"base_url": "https://example.com", "model": "a", "api_key": "k"}, "Did you mean `api_key_env`"),
        (3, "a hub name, a folder, or a table"),
    ],
)
def test_a_bad_choice_gets_one_complaint(choice, complaint):
    with pytest.raises(BadInput, match=complaint) as error:
        parse_settings({"id": "a", "name": "A", "search": {"encoder": choice}})
    assert "\n" not in str(error.value)
