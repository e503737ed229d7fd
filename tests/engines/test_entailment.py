import numpy as np
import pytest

from domain.errors import BadInput, Unavailable
from domain.validation.premises import Statement, statements
from engines.local import entailment
from engines.local.entailment import Judge, open_judge, try_out
from retrieval import model_cache

MODEL = "cross-encoder/nli-deberta-v3-xsmall"
LABELS = ["entailment", "neutral", "contradiction"]
LOGITS = {"for": [9, 0, 0], "beside": [0, 9, 0], "against": [0, 0, 9], "unsure": [0, 1, 2], "broken": [np.nan] * 3}
PAGE = "Shipping takes a week. Customs fees are paid by the recipient. Returns are free. Gifts can be wrapped."


class Scripted:
    """Each premise names its own logits."""

    def run(self, pairs):
        return np.array([LOGITS[premise] for premise, _ in pairs], np.float32)


def refused(*said):
    return [issue.excerpt for issue in Judge(Scripted(), LABELS).issues(said)]


@pytest.mark.parametrize(
    ("premises", "expected"),
    [(("against", "beside"), ["It is."]), (("against", "for"), []), (("beside",), []), (("unsure",), [])],
)
def test_only_a_sure_contradiction_that_no_premise_answers_is_refused(premises, expected):
    assert refused(Statement("It is.", premises)) == expected


def test_statements_past_the_limit_are_refused_unread():
    assert refused(*(Statement(str(number), ("for",)) for number in range(41))) == ["40"]


def test_output_that_is_no_number_is_an_error_and_no_pass():
    with pytest.raises(BadInput, match="not a number"):
        refused(Statement("It is.", ("broken",)))


def test_a_model_with_other_classes_is_refused():
    with pytest.raises(BadInput, match="negative, positive"):
        Judge(Scripted(), ["negative", "positive"])


def test_a_statement_meets_its_closest_sentence_and_quotes_and_courtesy_meet_none():
    said = statements("Hi Al, we pay the customs fees. Returns are free. Shall we pay the customs fees?", [PAGE])
    assert list(said) == [Statement("we pay the customs fees.", ("Customs fees are paid by the recipient.",))]


def test_without_the_extra_the_trial_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr(model_cache, "find_spec", lambda _: None)
    with pytest.raises(Unavailable, match=r"(?s)`replies.entailment`.*pip install"):
        try_out(MODEL)


def test_a_model_that_sees_no_contradiction_fails_the_trial(monkeypatch):
    monkeypatch.setitem(LOGITS, "The shop is open on Sundays.", LOGITS["beside"])
    monkeypatch.setattr(entailment, "open_judge", lambda _: Judge(Scripted(), LABELS))
    with pytest.raises(BadInput, match="plain contradiction"):
        try_out(MODEL)


@pytest.mark.torch
def test_a_real_model_tells_a_contradiction_from_a_paraphrase():
    said = statements("Shipping is done in a week. The recipient never pays customs fees.", [PAGE])
    assert [one.excerpt for one in open_judge(MODEL).issues(list(said))] == ["The recipient never pays customs fees."]
