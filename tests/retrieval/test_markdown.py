import pytest

from domain.access import Access
from domain.knowledge import Document
from retrieval.markdown import read
from retrieval.plain_text import Heading

LINKS = {
    "billing.md": "https://h.example/billing",
    "billing": "https://h.example/billing",
    "teams/seats.md": "https://h.example/teams/seats",
    "teams/index": "https://h.example/teams/index",
    "staff/billing.md": "",
    "https://h.example/staff/billing": "",
}


def parts(text):
    access = Access(visibility="public")
    return read(Document(source="s", id="teams/seats.md", title="T", url=None, access=access, text=text), LINKS.get)


@pytest.mark.parametrize(
    ("markdown", "plain"),
    [
        ("**Bold**, _slanted_ &amp; ~~gone~~ `a_b`", ["Bold, slanted & `a_b`"]),
        ("import A from '@site/a';\n\nexport const b = {\n  c: 1,\n};\n\nText", ["Text"]),
        ("<!-- staff\n\nonly -->A {/* staff */}B", ["A B"]),
        ("<nav><a href='/'>Home</a></nav>\n\n<script>\nx()\n\ny()\n</script>\n\nText", ["Text"]),
        ("On this page:\n\n- [One](#one)\n- [Two](#two)\n\nText", ["Text"]),
        ('<Tabs>\n  <Tab label="Mac">\n\n    Press **Cmd**.\n\n  </Tab>\n</Tabs>', ["Mac:", "Press Cmd."]),
        ("<img src={url('a.png')} />\n\n![alt](b.png)\n\nText", ["Text"]),
        ("Save it. It looks like this:\n\n![](a.png)\n\nDone.", ["Save it.", "Done."]),
        ("Save it. The form should look like below.\n\n![](a.png)", ["Save it."]),
        ("Click Save:\n\n![](a.png)", ["Click Save."]),
        (":::danger Careful\nIt is final.\n:::", ["Warning: Careful.\nIt is final."]),
        ("> [!TIP]\n> Try it.", ["Tip: Try it."]),
        ("!!! note\n    Mind this.", ["Note: Mind this."]),
        ("1. One\n\n![](a.png)\n\n2. Two", ["1. One\n2. Two"]),
        ("<table><tr><th>A</th></tr><tr><td>1</td></tr></table>", ["| A |\n| --- |\n| 1 |"]),
        ("Open <folder> now.", ["Open <folder> now."]),
        ("```html\n<script>x()</script>\n<!-- kept -->\n```", ["```\n<script>x()</script>\n<!-- kept -->\n```"]),
        ("## Seats {#seats}\r\nText", [Heading(2, "Seats"), "Text"]),
    ],
)
def test_markup_becomes_plain_text(markdown, plain):
    assert parts(markdown) == plain


@pytest.mark.parametrize(
    ("href", "address"),
    [
        ("../billing.md#vat", "https://h.example/billing#vat"),
        ("/docs/billing", "https://h.example/billing"),
        ("../billing.html", "https://h.example/billing"),
        ("./", "https://h.example/teams/index"),
        ("#limits", "https://h.example/teams/seats#limits"),
        ("https://other.example/a", "https://other.example/a"),
        ("mailto:help@h.example?subject=Hi", "help@h.example"),
    ],
)
def test_a_link_gets_an_address_that_works_in_a_reply(href, address):
    assert parts(f"See [this]({href}).") == [f"See this ({address})."]


@pytest.mark.parametrize(
    "href",
    ["../staff/billing.md", "/staff/billing.md", "https://h.example/staff/billing/#a", "gone.md", "javascript:x"],
)
def test_a_link_to_a_restricted_or_missing_document_keeps_only_its_words(href):
    assert parts(f'See <a href="{href}">this</a>.') == ["See this."]


def test_a_restricted_address_that_is_spelled_out_is_dropped():
    assert parts("See <https://h.example/staff/billing>") == ["See"]


@pytest.mark.parametrize("piece", ["![", "<ul><li>", "<b>", "> ", ":::note\n", '<a "', "<x {", "`a ``", "- a\n"])
def test_hostile_markup_does_not_cost_the_text_around_it(piece):
    text = "\n".join(map(str, parts(f"Before.\n\n{piece * 2_000}\n\nAfter.")))
    assert "Before." in text
    assert "After." in text


def test_a_long_address_is_not_copied_to_each_reference():
    assert parts(f"[a]: https://h.example/{'x' * 5_000}\n\n[a] [a]") == ["a a"]
