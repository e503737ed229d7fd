import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from domain.access import Access
from domain.knowledge import Document
from integrations.formats.text import from_loose, from_plain
from retrieval import markdown

MARKS = [
    *("\n", "\n\n", "    ", " ", "- ", "# ", "> ", "|", "|---|\n", "```", "\n```\n", "~~", "\\", "*", "_", "---", ": "),
    *("<script>", "</script>", "<!--", "-->", "<", "{%", "%}", "{#", "}", ":::", "!!! ", "[", "]", "[^", "export {"),
]


def shown(text):
    document = Document(source="s", id="a", title="", url=None, access=Access(visibility="public"), text=text)
    return "\n\n".join(getattr(part, "text", part) for part in markdown.read(document, lambda _: None))


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from([*MARKS, *[None] * 9]), max_size=30), st.sampled_from([from_plain, from_loose]))
def test_no_word_is_lost_among_stray_marks(pieces, convert):
    # A word of this length after a fence is no name of a language.
    text = "".join(piece or f"word{at:020}" for at, piece in enumerate(pieces))
    assert re.findall(r"word\d+", shown(convert(text))) == re.findall(r"word\d+", text)


@pytest.mark.parametrize(
    "text", [r"Copy \\host\*.txt to <folder> & 2*3*4", "Call __init__ with {#id} or ~~x~~", 'import "this"']
)
def test_text_stays_text(text):
    assert shown(from_plain(text)) == shown(from_loose(text)) == text


def test_plain_text_keeps_its_headings_lists_and_meant_line_breaks():
    text = (
        "Returns\n=======\n\n      You may send back anything that you bought from us within thirty\n      days.\n\n"
        "Acme Ltd\n1 High Street\n\n1) Pack it\n   • with care\n2) Post it\n"
    )
    assert from_plain(text).startswith("# Returns\n")
    assert shown(from_plain(text)) == (
        "Returns\n\nYou may send back anything that you bought from us within thirty days.\n\n"
        "Acme Ltd\n1 High Street\n\n1. Pack it\n   - with care\n2. Post it"
    )


def test_loose_markdown_keeps_its_links_and_code():
    text = "\x1b[32m**Run**[this](/a)now:&nbsp;`a <b>`\n```sh\n  ls *\n```"
    assert (
        shown(from_loose(text, "https://x.example/b"))
        == "Run this (https://x.example/a) now: `a <b>`\n\n```\nls *\n```"
    )
