"""The arithmetic of scores, and the reading of cases."""

import json
import random

import pytest

from domain.errors import BadInput
from evals.intervals import estimate
from evals.ranking import measures
from evals.reading import read_cases
from evals.retrieve import Question


def test_the_measures_agree_with_a_worked_example():
    found = measures(["x", "a", "y", "b"], ["a", "b", "c", "c"])
    assert found["ndcg@10"] == pytest.approx((0.6309 + 0.4307) / (1 + 0.6309 + 0.5), abs=1e-4)
    assert (found["mrr"], found["recall@3"], found["precision@5"]) == (1 / 2, 1 / 3, 2 / 5)


def test_the_eleventh_document_counts_for_nothing():
    assert set(measures([*"abcdefghij", "gold"], ["gold"]).values()) == {0}


def test_a_proportion_gets_wilsons_interval():
    assert str(estimate([1] * 8 + [0] * 2)) == "0.800 (0.490 to 0.943)"
    assert str(estimate([1] * 5)) == "1.000 (0.566 to 1.000)"


def test_repeating_each_case_in_its_conversation_adds_no_certainty():
    scores = [0, 0.5, 1, 1]
    assert str(estimate(scores * 10, [0, 1, 2, 3] * 10)) == str(estimate(scores))


def test_the_interval_holds_the_true_mean_about_95_times_in_100():
    dice = random.Random(0)
    found = [estimate(dice.choices([0, 0.5, 1], [1, 2, 7], k=80)) for _ in range(1_000)]
    assert 930 <= sum(one.low <= 0.8 <= one.high for one in found) <= 970


def test_a_case_may_name_its_speakers_and_its_sender(tmp_path):
    history = [{"speaker": "User", "text": "a"}, {"speaker": "assistant", "text": "b"}]
    row = {"id": 7, "question": "q", "from": "a@example.com", "history": history, "gold_ids": None, "other": 1}
    (tmp_path / "cases.jsonl").write_text(json.dumps(row))
    (case,) = read_cases(tmp_path / "cases.jsonl", Question)
    assert (case.id, case.sender, case.gold_ids) == ("7", "a@example.com", ())
    assert [remark.speaker for remark in case.query.history] == ["customer", "agent"]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("{", "Invalid JSON"),
        ('{"id": "b"}', "`question`: is missing"),
        ('{"id": "b", "question": " "}', "`question`: is empty"),
        ('{"id": "a", "question": "q"}', "Its `id` belongs to an earlier row"),
        ('{"id": "b", "question": "q", "gold_ids": "x"}', "`gold_ids`"),
        ('{"id": "b", "question": "q", "history": [{"speaker": "cat", "text": ""}]}', "must be one of user"),
    ],
)
def test_a_bad_row_is_named_by_its_line(tmp_path, row, cause):
    (tmp_path / "cases.jsonl").write_text(f'{{"id": "a", "question": "q"}}\n\n{row}\n')
    with pytest.raises(BadInput, match=f"cases.jsonl line 3: .*{cause}"):
        read_cases(tmp_path / "cases.jsonl", Question)
