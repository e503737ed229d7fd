import subprocess
import sys
from datetime import datetime

import pytest

from domain.access import Access
from domain.errors import BadInput
from domain.knowledge import Document
from domain.listings import Skipped, Unchanged
from domain.sources.folder import FolderSource
from integrations.sources.folder import folder_links, read_folder
from integrations.sources.folder_formats import MAX_MARKS

SEATS = "---\nvisibility: customer_internal\nplans: [Team]\nroles: admin, owner\n---\n# Seats\n\nRelease a seat.\n"


def source(**settings):
    return FolderSource(**{"name": "help", "kind": "folder", "path": ".", "visibility": "public"} | settings)


def read(folder, files, known=None, **settings):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(read_folder(source(**settings), folder, known or {}))


def test_a_file_becomes_a_document_with_its_path_link_and_access(tmp_path):
    found = read(tmp_path, {"teams/seat limits.md": SEATS}, url="https://help.example/{path}")
    assert found == [
        Document(
            source="help",
            id="teams/seat limits.md",
            title="Seats",
            url="https://help.example/teams/seat%20limits",
            access=Access(visibility="customer_internal", plans=("team",), roles=("admin", "owner")),
            stamp=found[0].stamp,
            text="# Seats\n\nRelease a seat.\n",
        )
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("b.md", f"\ufeff{SEATS}"),
        ("b.md", SEATS.replace("\n", "\r\n")),
        ("b.md", SEATS.replace("\n", "\r")),
        ("b.md", SEATS.replace(" ", "\xa0")),
        ("b.md", f"\n\n{SEATS}"),
        ("b.md", SEATS.replace("visibility: customer_internal", "Visibility: Customer-Internal")),
        ("b.MD", SEATS),
        ("b.mdx", SEATS),
    ],
)
def test_how_a_file_was_saved_changes_nothing(tmp_path, name, text):
    plain, variant = read(tmp_path, {"a.md": SEATS, name: text})
    assert variant == plain.model_copy(update={"id": name, "stamp": variant.stamp})


def test_front_matter_overrides_only_what_it_names(tmp_path):
    files = {"a.md": "---\nversion: 1.10\nlocale: no\n---\nText", "b.md": '+++\nplans = []\ntitle = "B"\n+++\nText'}
    a, b = read(tmp_path, files, plans=["team"], version="2")
    assert (a.access.plans, a.version, a.locale) == (("team",), "1.10", "no")
    assert (b.access.plans, b.version, b.title) == ((), "2", "B")


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("---\ntitle: Given\n---\n# Heading", "Given"),
        ("# The *first* [one](x.md) {#id}", "The first one"),
        ("## Opens the file\n\nText", "Opens the file"),
        ("Text\n\n## Step 1\n\n```\n# a comment\n```", "name"),
    ],
)
def test_the_title_is_the_front_matters_or_the_top_heading_or_the_files_name(tmp_path, text, title):
    assert read(tmp_path, {"name.md": text})[0].title == title


@pytest.mark.parametrize(
    ("front", "named"),
    [
        ("visibility: agent_intrenal", "agent_intrenal"),
        ("visibility:", "visibility"),
        ("visibility: [public]", "visibility"),
        ("visiblity: public", "visiblity"),
        ("visibility:agent_internal", "key: value"),
        ("visibility: agent_internal\nvisibility: public", "twice"),
        ("visibility: agent_internal\nVisibility: public", "twice"),
        ("title: [\nvisibility: agent_internal", "not valid YAML"),
        ("title: >\n  Seats\n  visibility: agent_internal", "inside `title`"),
        ("meta:\n  visibility: agent_internal", "inside `meta`"),
        ("who: agent_internal", "inside `who`"),
        ("plan: team", "`plans`"),
        ("allowedRoles: [admin]", "`roles`"),
        ("required-plan: team", "`plans`"),
        ("plans:", "not a list"),
        ("draft: yes", "draft: yes"),
        ("publish_at: next week", "`publish_at` cannot be read"),
        ("publish_at:", "`publish_at` cannot be read"),
        ("publish_at: 01/02/2999", "day or the month first"),
        ("publish_at: 2999-01-01\npublishAt: 2001-01-01", "twice"),
        ("pubish_at: 2999-01-01", "`publish_at`"),
        ("publishDate: 2999-01-01", "`publish_at`"),
        ("published: 2099-01-01", "`publish_at`"),
        ("embargo: launch day", "`publish_at`"),
        ("launch:\n  publish_at: 2999-01-01", "inside `launch`"),
        ("audience: Internal", "audience: internal"),
        ('title: "\\U99999999"', "not valid YAML"),
        ("a: " + "[" * 5_000, "not valid YAML"),
    ],
    ids=lambda value: value[:30],
)
def test_front_matter_that_cannot_be_trusted_skips_the_file_and_names_the_cause(tmp_path, front, named):
    bad, good = read(tmp_path, {"a.md": f"---\n{front}\n---\nSecret", "b.md": "Open"})
    assert isinstance(bad, Skipped)
    assert named in bad.why
    assert good.text == "Open"


@pytest.mark.parametrize(
    "text",
    [
        "---\nvisibility: agent_internal\nSecret",
        "visibility: agent_internal\n---\nSecret",
        "# Title\n\n---\nVisibility: staff\n---\nSecret",
        "\u200b---\nPlans: [team]\n---\nSecret",
        '{"visibility": "agent_internal"}\nSecret',
        "<!-- visibility: internal -->\nSecret",
        SEATS.encode("utf-16"),
        SEATS.encode("utf-16-le"),
    ],
)
def test_a_restriction_outside_readable_front_matter_skips_the_file(tmp_path, text):
    assert isinstance(read(tmp_path, {"a.md": text})[0], Skipped)


def test_an_article_may_speak_of_visibility(tmp_path):
    text = "Write `visibility: agent_internal`.\n\n```yaml\nroles: [a]\n```\n\nPlans: Team and Enterprise\n"
    assert read(tmp_path, {"a.md": text})[0].text == text


def test_a_staff_only_source_keeps_its_internal_pages(tmp_path):
    (found,) = read(tmp_path, {"a.md": "---\ninternal: true\n---\nText"}, visibility="agent_internal")
    assert found.access.visibility == "agent_internal"


def test_yaml_aliases_are_not_expanded(tmp_path):
    laughs = "".join(f"k{n}: &k{n} [*k{n - 1}, *k{n - 1}]\n" for n in range(1, 60))
    assert read(tmp_path, {"a.md": f"---\nk0: &k0 [x]\n{laughs}---\nText"})[0].text == "Text"


def test_a_file_past_a_limit_is_skipped(tmp_path):
    large, marked = read(tmp_path, {"a.md": "a" * 1_000_001, "b.md": "[" * (MAX_MARKS + 1)})
    assert "1,000,000 bytes" in large.why
    assert "50,000 lines" in marked.why


def test_hidden_files_other_formats_and_links_out_of_the_folder_are_not_read(tmp_path):
    files = {"outside.md": "Secret", "in/.git/a.md": "x", "in/.b.md": "x", "in/c.png": "x"}
    (tmp_path / "in").mkdir()
    (tmp_path / "in/link.md").symlink_to(tmp_path / "outside.md")
    (found,) = read(tmp_path, files, path="in")
    assert (type(found), found.document) == (Skipped, "link.md")


def test_a_missing_folder_is_an_error_and_not_an_empty_source(tmp_path):
    with pytest.raises(BadInput, match="not a folder"):
        read(tmp_path, {}, path="gone")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("txt", SEATS),
        ("html", SEATS.replace("# Seats", "<h1>Seats</h1>")),
        ("htm", '<meta name="Visibility" content="customer_internal">\n<h1>Seats</h1>\n<p>Release\na seat.'),
        ("html", "<!-- visibility: customer_internal -->\n<h1>Seats</h1>\n<p>Release a seat."),
        ("csv", 'visibility,id,text\ncustomer_internal,1,"# Seats\n\nRelease a seat."\n'),
        ("jsonl", '{"id": 1, "visibility": "customer_internal", "text": "# Seats\\n\\nRelease a seat."}\n'),
    ],
)
def test_every_text_format_keeps_its_audience_however_it_was_saved(tmp_path, name, text):
    (plain,) = read(tmp_path / "a", {f"a.{name}": text})
    (saved,) = read(tmp_path / "b", {f"a.{name.upper()}": "\ufeff" + text.replace("\n", "\r\n")})
    assert (plain.access.visibility, plain.title) == ("customer_internal", "Seats")
    assert plain.text == "# Seats\n\nRelease a seat."
    assert saved.model_dump(exclude={"id", "stamp"}) == plain.model_dump(exclude={"id", "stamp"})


@pytest.mark.parametrize(
    "html",
    [
        '<meta name="visiblity" content="agent_internal">',
        '<meta name="visibility" content="agent_internal"><meta name="visibility" content="public">',
        '---\nvisibility: public\n---\n<meta name="visibility" content="agent_internal">',
        "<p>visibility: agent_internal</p>",
    ],
)
def test_a_page_whose_audience_is_in_doubt_is_skipped(tmp_path, html):
    assert isinstance(read(tmp_path, {"a.html": f"{html}<p>Secret"})[0], Skipped)


def test_front_matter_gives_a_description_a_date_and_a_hold(tmp_path):
    front = "description: On seats\ndate: 2020-01-01\nlastUpdated: 4 March 2026\npublish_at: 2999-01-02T09:00Z"
    dated, old = read(tmp_path, {"a.md": f"---\n{front}\n---\nText", "b.md": "---\npublished_at: 2020-01-01\n---\n"})
    assert (dated.description, dated.updated_at) == ("On seats", datetime.fromisoformat("2026-03-04"))
    assert dated.publish_at == datetime.fromisoformat("2999-01-02T09:00Z")
    assert (old.updated_at, old.publish_at) == (None, None)


def test_only_a_file_whose_bytes_or_links_changed_is_read_again(tmp_path):
    url = "https://help.example/{path}"
    known = {one.id: one.stamp for one in read(tmp_path, {"a.md": "A", "b.md": "B", "c.txt": "C"}, url=url)}
    a, b, c = read(tmp_path, {"b.md": "New"}, known, url=url)
    assert (a, b.text, c) == (Unchanged("a.md"), "New", Unchanged("c.txt"))
    a, _, c, _ = read(tmp_path, {"d.md": "D"}, known, url=url)
    assert (a.text, c) == ("A", Unchanged("c.txt"))


def test_links_come_from_the_names_alone(tmp_path):
    read(tmp_path, {"a b.md": "---\nbroken", "logo.png": "", "old.doc": ""})
    assert folder_links(source(url="https://x.example/{file}"), tmp_path) == {
        "a b.md": "https://x.example/a%20b.md",
        "a b": "https://x.example/a%20b.md",
    }
    assert folder_links(source(), tmp_path) == {}


def test_a_document_in_another_format_is_named_with_the_mend(tmp_path):
    word, sheet = read(tmp_path, {"a.DOC": "", "b.xlsx": "", "~$c.docx": "", "d.css": ""})
    assert (word.document, sheet.document) == ("a.DOC", "b.xlsx")
    assert "Save it as .docx" in word.why


def test_the_path_may_be_one_file(tmp_path):
    assert [one.id for one in read(tmp_path, {"in/a.md": "A", "in/b.md": "B"}, path="in/a.md")] == ["a.md"]


def test_no_heavy_parser_is_imported_before_its_format_is_met():
    code = "import sys, integrations.sources.folder; print({'lxml', 'mammoth', 'pdfminer'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
