import json
import random

import pytest

from deskhand.tuning.pairs import MIN_GROUPS, Pair, read_pairs, split
from deskhand.tuning.verdict import compare
from domain.errors import BadInput


def pair(question, gold="a", **fields):
    return Pair(id="1", question=question, gold_ids=[gold], **fields)


def said(*texts):
    return [{"speaker": "agent", "text": "Hello!"}, *({"speaker": "user", "text": text} for text in texts)]


def test_a_csv_gives_the_same_pairs_as_jsonl(tmp_path):
    history = [{"speaker": "user", "text": "Hi"}]
    rows = [
        {"id": "p", "question": "Refund?", "gold_ids": ["a.md", "b.md"]},
        {"id": "q", "question": "And teams?", "gold_ids": [7], "history": history},
    ]
    (tmp_path / "pairs.jsonl").write_text("\n".join(map(json.dumps, rows)))
    cell = json.dumps(history).replace('"', '""')
    (tmp_path / "pairs.csv").write_text(
        f'id,Question,gold_ids,history\np,Refund?,a.md; b.md,\nq,And teams?,[7],"{cell}"'
    )
    assert read_pairs(tmp_path / "pairs.csv") == read_pairs(tmp_path / "pairs.jsonl")


def test_a_bad_row_is_named(tmp_path):
    (tmp_path / "pairs.csv").write_text("question,gold_ids\nRefund?,a.md\n,b.md\nWhy?,[oops\n")
    with pytest.raises(BadInput, match=r"line 3: `question`: is missing\n.*line 4: `gold_ids`: must be a JSON list"):
        read_pairs(tmp_path / "pairs.csv")


@pytest.mark.parametrize("seed", range(3))
def test_no_question_or_dialogue_is_on_both_sides_whatever_the_order(seed):
    topics = {}
    for n in range(60):
        for one in (
            pair(f"Question {seed} {n}?", f"a{n}", dialogue=f"d{n}"),
            pair(f"question  {seed} {n}", f"b{n}"),
            pair("Yes", f"c{n}", history=said(f"Question {seed} {n}?")),
            pair("More", f"d{n}", dialogue=f"d{n}", history=said("A history that was cut short")),
        ):
            topics[one] = n
    training, held = split(random.Random(seed).sample([*topics], len(topics)))
    assert [len({topics[one] for one in group}) for group in held] == [1] * 15
    assert not {topics[one] for one in training} & {topics[group[0]] for group in held}
    assert set(training) == set(split([*topics])[0])


def test_copies_of_a_few_questions_are_too_few():
    with pytest.raises(BadInput, match=f"at least {MIN_GROUPS} .* there are 5"):
        split([pair(f"Question {n % 5}") for n in range(200)])


@pytest.mark.parametrize(
    ("gains", "wins"),
    [
        ([[0.3]] * 8 + [[-0.1]] * 2, True),
        ([[0]] * 10, False),
        ([[-0.3]] * 8 + [[0.1]] * 2, False),
        ([[0.3]] * 5 + [[-0.28]] * 5, False),
        # One dialogue's many turns are one piece of luck.
        ([[0.5] * 20] + [[0]] * 9, False),
    ],
)
def test_only_a_gain_beyond_luck_wins(gains, wins):
    before = [[0.5] * len(group) for group in gains]
    assert compare(before, [[0.5 + gain for gain in group] for group in gains]).wins == wins
