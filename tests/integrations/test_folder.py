import pytest

from domain.access import Access
from domain.errors import BadInput
from domain.knowledge import Document
from domain.listings import Skipped
from domain.sources.folder import FolderSource
from integrations.sources.folder import read_folder
from integrations.sources.folder_formats import MAX_MARKS

SEATS = "---\nvisibility: customer_internal\nplans: [Team]\nroles: admin, owner\n---\n# Seats\n\nRelease a seat.\n"


def read(folder, files, **settings):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    source = {"name": "help", "kind": "folder", "path": ".", "visibility": "public"} | settings
    return list(read_folder(FolderSource(**source), folder))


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
