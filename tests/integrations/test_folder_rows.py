import json
from datetime import datetime

import pytest

from domain.access import Access
from domain.listings import Skipped, Unchanged
from domain.sources.folder import FolderSource
from integrations.sources.folder import read_folder


def read(folder, content, known=None, **settings):
    if isinstance(content, str):
        (folder / "a.csv").write_text(content)
    else:
        (folder / "a.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in content))
    source = FolderSource(name="help", kind="folder", path=".", visibility="public", **settings)
    return list(read_folder(source, folder, known or {}))


def test_a_row_is_a_document_with_its_own_link_audience_and_dates(tmp_path):
    first, second = read(
        tmp_path,
        "ID,Title,Text,URL,Visibility,Plans,Locale,Updated At,Publish At\n"
        "7,Seats,See [fees](/fees).,https://x.example/7,customer_internal,Team;Max,de,01/02/2026,2999-01-01\n"
        "8,,Plain,,,,,20/02/2026,NULL\n",
        url="https://help.example/{path}",
    )
    assert (first.id, first.title, first.text) == ("7", "Seats", "See [fees](https://x.example/fees).")
    assert first.access == Access(visibility="customer_internal", plans=("team", "max"))
    assert (first.locale, first.updated_at, first.publish_at.year) == ("de", datetime.fromisoformat("2026-02-01"), 2999)
    assert (second.title, second.url, second.publish_at) == ("Plain", "https://help.example/8", None)
    assert second.access == Access(visibility="public")


def test_rows_without_a_title_or_a_text_are_still_documents(tmp_path):
    empty, html = read(tmp_path, [{"id": "a", "text": "\n"}, {"id": "b", "body": "<h2>Fees</h2><p>None</p>"}])
    assert (empty.title, empty.text, html.title, html.text) == ("a", "", "Fees", "## Fees\n\nNone")


@pytest.mark.parametrize(
    ("cells", "named"),
    [
        ({"visibility": "staff"}, "visibility: staff"),
        ({"visibility": False}, "not known"),
        ({"visiblity": "public"}, "`visibility`"),
        ({"metadata": {"roles": ["admin"]}}, "inside `metadata`"),
        ({"plans": "[team"}, "not a list"),
        ({"status": "draft"}, "status: draft"),
        ({"publish_at": "soon"}, "`publish_at`"),
        ({"publish_on": "2999-01-01"}, "`publish_at`"),
        ({"updated_at": "01/02/2026"}, "day or the month"),
        ({"url": "/a"}, "whole address"),
        ({"text": ["a"]}, "not text"),
        ({"text": "---\nplans: [team]\n---\nSecret"}, "no setting there"),
    ],
)
def test_a_doubtful_row_is_skipped_with_its_line(tmp_path, cells, named):
    good, bad = read(tmp_path, [{"id": "a", "text": "Open"}, {"id": "b", "text": "Secret"} | cells])
    assert (good.text, type(bad), bad.document) == ("Open", Skipped, "b")
    assert bad.why.startswith("a.jsonl line 2: ")
    assert named in bad.why


def test_a_row_without_an_id_of_its_own_goes_by_its_line(tmp_path):
    first, *rest = read(tmp_path, [{"id": "a", "text": "One"}, {"id": "a", "text": "Two"}, {"text": "Three"}, 4])
    assert first.text == "One"
    assert [one.document for one in rest] == ["a.jsonl line 2", "a.jsonl line 3", "a.jsonl line 4"]
    assert "earlier row" in rest[0].why


@pytest.mark.parametrize(
    ("header", "named"), [("id,words", "no `text`"), ("key,text", "no `id`"), ("id,text,Allowed roles", "`roles`")]
)
def test_a_file_with_the_wrong_columns_is_skipped_once(tmp_path, header, named):
    (found,) = read(tmp_path, f"{header}\n1,a\n2,b\n")
    assert found.document == "a.csv"
    assert named in found.why


def test_only_the_rows_that_changed_are_read_again(tmp_path):
    known = {one.id: one.stamp for one in read(tmp_path, "id,text,roles\n1,a,\n2,b,\n")}
    changed, same = read(tmp_path, "id,text,roles\n2,b,admin\n1,a,\n", known)
    assert (changed.access.roles, same) == (("admin",), Unchanged("1"))


def test_a_json_array_and_a_line_that_is_no_row_are_named(tmp_path):
    assert "one object" in read(tmp_path, [[{"id": 1, "text": "a"}]])[0].why
    assert "line 3: It has nothing but" in read(tmp_path, "id,text\n1,a\nTotal\n")[1].why
