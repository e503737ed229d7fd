import numpy as np

QUESTION = "How do I get my money back?"
PASSAGES = ["Videos play in any browser.", "Refunds go back to your card within ten days.", "Sign in with a link."]


def test_the_encoder_puts_a_question_nearest_its_answer(encoder):
    question, *passages = encoder.embed([QUESTION, *PASSAGES])
    assert np.argmax(np.array(passages) @ question) == 1
    assert np.isclose(np.linalg.norm(question), 1)


def test_the_reranker_prefers_the_answer(reranker):
    assert reranker.score(QUESTION, PASSAGES).argmax() == 1


def test_texts_longer_than_the_models_window_are_cut(encoder, reranker):
    assert np.isfinite(encoder.embed(["word " * 5000])).all()
    assert np.isfinite(reranker.score("word " * 5000, ["word " * 5000])).all()
