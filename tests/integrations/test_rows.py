import csv
import io
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from domain.errors import BadInput
from integrations.files.lines import MAX_ROW_BYTES
from integrations.files.rows import Problem, Row, read_columns, read_rows

WANTED = ("id", "body")


def read(folder, text, name="rows.csv"):
    path = folder / name
    path.write_bytes(text.encode(errors="surrogatepass"))
    return list(read_rows(path, WANTED))


def bodies(entries):
    return [entry.cells["body"] for entry in entries if isinstance(entry, Row)]


def problems(entries):
    return {entry.line: entry.cause for entry in entries if isinstance(entry, Problem)}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", 'id,body\n1,"Hi, you\nthere"\n2,Bye\n'),
        ("A.CSV", '\ufeffid,body\r\n1,"Hi, you\r\nthere"\r\n2,Bye'),
        ("a.csv", 'id,body\r1,"Hi, you\rthere"\r2,Bye\r'),
        ("a.csv", 'id;body\n1;"Hi, you\nthere"\n2;Bye\n'),
        ("a.csv", 'sep=^\nid^body\n1^"Hi, you\nthere"\n2^Bye\n'),
        ("a.csv", 'id|body\n1|"Hi, you\nthere"\n2|Bye\n'),
        ("a.Tsv", 'id\tbody\n1\t"Hi, you\nthere"\n2\tBye\n'),
        ("a.csv", ' "ID" , "Body" \n1 , "Hi, you\nthere" \n2 , Bye\n'),
        ("a.csv", 'Tickets, March\nBody\n\nid;body;;\n;;;\n1;"Hi, you\nthere";;\n\n2;Bye\n'),
        ("a.csv", 'id,body\n1,"Hi, you\nthere"\n\ufeffid,body\n2,Bye\n'),
        ("a.JSONL", '\ufeff{"ID": "1", "Body": "Hi, you\\nthere"}\r\n\r\n{"id": "2", "body": "Bye"}'),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, name, text):
    cells = [row.cells for row in read(tmp_path, text, name)]
    assert cells == [{"id": "1", "body": "Hi, you\nthere"}, {"id": "2", "body": "Bye"}]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.text('ab ,;|\t"\n\x00é', max_size=12), max_size=5), st.sampled_from(",;\t|"))
def test_whatever_a_csv_writer_wrote_is_read_back(tmp_path_factory, texts, separator):
    written = io.StringIO()
    csv.writer(written, delimiter=separator).writerows([WANTED, *enumerate(texts)])
    rows = read(tmp_path_factory.getbasetemp(), written.getvalue())
    assert [row.cells for row in rows] == [{"id": str(n), "body": text.strip()} for n, text in enumerate(texts)]


def test_a_row_has_the_line_on_which_it_starts(tmp_path):
    assert [row.line for row in read(tmp_path, 'Title\nid,body\n1,"a\n\nb"\n\n2,c\n')] == [3, 7]


def test_other_columns_get_distinct_snake_case_names(tmp_path):
    (row,) = read(tmp_path, "body,Trial Ends On,lastVisit,,Tag,Tag\na,b,c,d,e\n")
    assert row.cells == {"body": "a", "trial_ends_on": "b", "last_visit": "c", "column_4": "d", "tag": "e", "tag_6": ""}
    assert read_columns(tmp_path / "rows.csv", WANTED)[:2] == ["body", "Trial Ends On"]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("2,too,many", "3 cells and the header has 2"),
        ('2,"never closed', "quote is broken"),
        ('2,"said "hi" to me"', "quote is broken"),
        pytest.param("2," + "é" * (MAX_ROW_BYTES // 2), "1 MB", id="bytes, not letters"),
        pytest.param('2,5" ' + "x" * MAX_ROW_BYTES, "1 MB", id="huge with a stray quote"),
        pytest.param('2,"' + ("9," + "x" * 999 + "\n") * 1100 + '"', "ends on line 1103", id="many lines"),
    ],
)
@pytest.mark.parametrize("last", ["4,d", '4,"d"'])
def test_a_bad_row_costs_none_of_the_others(tmp_path, row, cause, last):
    entries = read(tmp_path, f"id,body\n1,a\n{row}\n3,c\n{last}\n")
    assert bodies(entries) == ["a", "c", "d"]
    assert list(problems(entries)) == [3]
    assert cause in problems(entries)[3]


def test_an_open_quote_does_not_swallow_a_long_file(tmp_path):
    entries = read(tmp_path, 'id,body\n1,"open\n' + f"2,{'x' * 999}\n" * 1500)
    assert (len(bodies(entries)), list(problems(entries))) == (1500, [2])


def test_the_later_lines_of_a_broken_cell_are_not_taken_for_rows(tmp_path):
    entries = read(tmp_path, 'id,body,tag\n1,"It says "no" and\nthen, nothing\nThanks",x\n2,b,y\n')
    assert (bodies(entries), list(problems(entries))) == (["b"], [2, 3, 4])


def test_every_row_of_a_file_of_open_quotes_is_reported(tmp_path):
    assert len(problems(read(tmp_path, "id,body\n" + 'x","y\n' * 5000))) == 5000


@pytest.mark.parametrize("row", ['{"body": ', "[1]", '{"body": "a", "Body": "b"}', "[" * 5000], ids=range(4))
def test_a_bad_json_row_costs_none_of_the_others(tmp_path, row):
    entries = read(tmp_path, f'{{"body": "a"}}\n{row}\n{{"body": "c"}}\n', "rows.jsonl")
    assert (bodies(entries), list(problems(entries))) == (["a", "c"], [2])


@pytest.mark.parametrize(("name", "head", "tail"), [("a.csv", "body", "c"), ("a.jsonl", "", '{"body": "c"}')])
def test_a_huge_line_is_never_held_whole(tmp_path, name, head, tail):
    path = tmp_path / name
    path.write_text(f"{head}\n{'x' * 30_000_000}\n{tail}\n")
    tracemalloc.start()
    entries = list(read_rows(path, WANTED))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (bodies(entries), list(problems(entries))) == (["c"], [2])
    assert peak < 10_000_000


def test_a_row_at_the_limit_is_read(tmp_path):
    assert bodies(read(tmp_path, f"body\r\n{'x' * MAX_ROW_BYTES}\r\n")) == ["x" * MAX_ROW_BYTES]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", b"", "a.csv is empty"),
        ("a.csv", b"body\n" + b"fine\n" * 5000 + b"caf\xe9\n", "line 5002: The file is not UTF-8"),
        ("a.csv", "body\nhi\n".encode("utf-16"), "not UTF-8"),
        ("a.csv", b"body,Body\na,b\n", "line 1: `body` and `Body` are the same column"),
        ("a.csv", b'"id,body\n1,a\n', "line 1: A quote is broken"),
        ("a.xlsx", b"PK", "Save it as .csv"),
    ],
    ids=range(6),
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(BadInput, match=cause):
        list(read_rows(tmp_path / name, WANTED))
