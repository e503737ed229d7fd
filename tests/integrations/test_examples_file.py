import pytest

from domain.errors import BadInput, TooLarge
from domain.examples import KEPT_CHARACTERS, MOST_EXAMPLES, MOST_LABELS, named
from domain.triage import Category
from integrations.files.examples import read_examples


@pytest.fixture
def read(tmp_path):
    def read(content, name="examples.csv", defaults=()):
        (tmp_path / name).write_text(content)
        return read_examples(tmp_path / name, defaults)

    return read


def labels(result):
    return [example.label for example in result[0]]


def test_a_spreadsheets_export_is_read_as_saved(read):
    examples, problems = read('\ufeffId;Label;Text\r\n1;Parking;"Where; exactly,\r\ndo I park?"\r\n')
    assert ([(one.text, one.label) for one in examples], problems) == ([("Where; exactly,\ndo I park?", "Parking")], [])


def test_labels_that_differ_by_case_or_spacing_are_one_in_its_first_spelling(read):
    result = read("text,label\na,Late  Delivery\nb,late delivery\nc,LATE_DELIVERY\nd,C++\ne,C#\nf,OOS\ng,Unknown")
    assert labels(result) == ["Late Delivery"] * 3 + ["C++", "C#", "unknown", "unknown"]


def test_a_default_category_keeps_its_spelling_only_where_it_is_one(read):
    assert labels(read("text,label\na,Support Refund", defaults=list(Category))) == ["support_refund"]
    assert labels(read("text,label\na,Support Refund")) == ["Support Refund"]


def test_bad_rows_are_reported_by_line_and_the_rest_are_kept(read):
    rows = [
        '{"text": "a", "label": 7}',
        '{"text": "b"}',
        "{",
        '{"text": "c", "label": ["x"]}',
        '{"text": "a", "label": "y"}',
    ]
    result = read("\n".join(rows), "examples.jsonl")
    assert labels(result) == ["7", "y"]
    assert [problem.split(":")[0] for problem in result[1]] == [f"examples.jsonl line {line}" for line in (2, 3, 4, 5)]


def test_repeats_and_order_do_not_change_the_name_of_a_set(read):
    first = named(read("text,label\na,x\nb,y")[0])
    assert named(read("text,label\nb,y\na,x\na,x")[0]) == first
    assert named(read("text,label\na,y\nb,x")[0]) != first


def test_a_long_text_is_cut_and_can_be_stored(read):
    ((example,), _) = read('{"label": "x", "text": "\\u0000' + "a" * 9000 + '"}', "examples.jsonl")
    assert (len(example.text), example.text[0]) == (KEPT_CHARACTERS, "\ufffd")


@pytest.mark.parametrize(
    ("content", "error", "words"),
    [
        ("text,labels\na,x", BadInput, "no `label` column. Did you mean `labels`"),
        ("text,label\na,", BadInput, "line 2: `label` is empty"),
        ("text,label\n" + "a,x\n" * (MOST_EXAMPLES + 1), TooLarge, "20,000"),
        ("text,label\n" + "".join(f"t{n},l{n}\n" for n in range(MOST_LABELS + 1)), TooLarge, "limit is 500"),
    ],
    ids=["column", "nothing usable", "rows", "labels"],
)
def test_a_file_that_cannot_serve_is_refused(read, content, error, words):
    with pytest.raises(error, match=words):
        read(content)
