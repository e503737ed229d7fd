from datetime import UTC, datetime
from pathlib import Path

import pytest

from domain.errors import BadInput, TooLarge
from integrations.formats.html import MAX_DEPTH, MAX_TAGS, read_page, to_markdown

PAGES = Path(__file__).parent / "pages"


@pytest.mark.parametrize("path", sorted(PAGES.glob("*.html")), ids=lambda path: path.stem)
def test_a_short_article_is_all_that_is_left_of_its_page(path):
    page = read_page(path.read_bytes(), "https://help.example/a/1")
    assert page.title == "Refunds"
    body = page.text.lstrip("# ").removeprefix("Refunds\n\n")
    assert body == "Refunds take five days. See [fees](https://help.example/fees)."


def test_a_page_gives_its_description_language_and_date():
    page = read_page((PAGES / "zendesk.html").read_bytes())
    assert (page.description, page.locale) == ("How refunds work", "en-US")
    assert page.updated_at == datetime(2026, 3, 4, 10, tzinfo=UTC)


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ("<ol start=3><li>a<ul><li>b</ul><li>c</ol>", "3. a\n   - b\n4. c"),
        ("<ol><li>a</li><ul><li>b</li></ul><li>c</li></ol>", "1. a\n   - b\n2. c"),
        ("<p><b>Note:</b>a * b &lt;name&gt;</p>", r"Note:a \* b \<name>"),
        ("<pre><span>a<br></span><span>  ```</span></pre>", "````\na\n  ```\n````"),
        (
            "<table><tr><td>a<td>b<tr><td rowspan=2>1<td>2|<tr><td>3</table>",
            "| a | b |\n| --- | --- |\n| 1 | 2\\| |\n| 1 | 3 |",
        ),
        ("<table><tr><td class=linenos><pre>1\n2</pre><td><pre>a\nb</pre></table>", "```\na\nb\n```"),
        ('<div class="admonition danger"><p class=admonition-title>Danger<p>Hot</div>', "> [!WARNING]\n> Hot"),
        ('<div class="intercom-interblocks-callout"><p>Soon</p></div>', "> [!NOTE]\n> Soon"),
        (
            "<div><ul role=tablist><li role=tab>Mac<li role=tab>Linux</ul>"
            "<div role=tabpanel>Drag it.</div><div role=tabpanel hidden>Unpack it.</div></div>",
            "Mac:\n\nDrag it.\n\nLinux:\n\nUnpack it.",
        ),
        ("<p>a<span hidden>b</span><i class=sr-only>c</i><del>d</del><!-- e --></p>", "a"),
        (
            '<a href="javascript:go()">a</a> <a href="http://[">b</a> <a href="c (1)">c</a>',
            "a b [c](https://x.example/c%20%281%29)",
        ),
        ("https://x.example/a", "https://x.example/a"),
        ("", ""),
    ],
)
def test_a_fragment_keeps_its_shape_and_its_words(html, markdown):
    assert to_markdown(html, "https://x.example/") == markdown


@pytest.mark.parametrize(
    "content",
    [
        '<section id="cookie-banner"><h2>Cookie banner</h2><p>Kept</p></section>',
        "<p>We use cookies for sign-in. Kept</p>",
        '<div class="card"><div class="header">Kept</div></div>',
        '<p>Open <span class="menu">Kept</span></p>',
        "<p>Press <button>Kept</button> twice.</p>",
        '<h3><button>Question</button></h3><div class="accordion-body" style="display:none">Kept</div>',
        "<aside>Kept, with <a href=/a>a link</a> in a long sentence.</aside>",
        '<ul class="nav" role=tablist><li><a role=tab href=#a>Kept</a></ul><div role=tabpanel>a</div>',
        "<h2>Is this plan useful? Kept</h2>",
        "<table><tr><td class=header>Kept<td>b<tr><td>c<td>d</table>",
    ],
)
def test_content_that_resembles_furniture_is_kept(content):
    assert "Kept" in read_page(f"<form><main><h1>Title</h1>{content}</main></form>".encode()).text


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        ("<p>Café".encode(), None),
        ("<p>Café".encode("utf-8-sig"), None),
        ("<p>Café".encode("utf-16"), None),
        ("<p>Café".encode("latin-1"), "latin-1"),
        ("<meta charset=windows-1252><p>Café".encode("cp1252"), None),
    ],
)
def test_a_page_is_read_in_its_own_encoding(content, encoding):
    assert read_page(content, encoding=encoding).text == "Café"


def test_a_page_past_a_limit_is_refused():
    assert to_markdown("<div>" * (MAX_DEPTH - 5) + "Deep") == "Deep"
    for html in "<div>" * 5_000, "<br>" * (MAX_TAGS + 1):
        with pytest.raises(TooLarge):
            to_markdown(html)
    with pytest.raises(BadInput, match="not text"):
        read_page(b"\x89PNG\0\0\0")


def test_a_page_needs_no_body_tag():
    assert read_page(b"<title>Backups</title><main><p>Backups run nightly.</p></main>").text == "Backups run nightly."
