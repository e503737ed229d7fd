from hypothesis import given
from hypothesis import strategies as st

from domain.access import Access
from domain.knowledge import Document
from retrieval.chunking import PROCEDURE_TOKENS, SECTION_TOKENS, WINDOW_TOKENS, split


def count(text):
    return len(text.split())


def sections(text):
    document = Document(source="s", id="a.md", title="Seats", url=None, access=Access(visibility="public"), text=text)
    return split(document, count, {}.get)


def filler(words):
    return "It is so. " * (words // 3)


def test_sections_follow_headings_and_leave_out_the_title():
    found = sections("# Seats\n\nIntro.\n\n## Add\n\n### On mobile\n\nTap.\n\n## Remove\n\nClick.")
    assert [(one.headings, one.text) for one in found] == [
        ((), "Intro."),
        (("Add", "On mobile"), "Tap."),
        (("Remove",), "Click."),
    ]


def test_a_procedure_keeps_its_introduction_and_warning_even_past_the_usual_size():
    steps = "".join(f"{number}. {filler(69)}\n" for number in range(1, 10))
    _, procedure = sections(f"{filler(300)}\n\nDo this:\n\n{steps}\n> **Warning:** It is final.")
    assert procedure.text.startswith("Do this:\n\n1. ")
    assert procedure.text.endswith("Warning: It is final.")
    assert count(procedure.text) > SECTION_TOKENS


def test_steps_under_their_own_headings_are_one_section():
    found = sections(
        "## Step 1: Open\n\nOpen it.\n\n## Step 2: Save\n\nSave it.\n\n## Notes\n\nOnce.\n\n## Price\n\n$1"
    )
    assert [one.text for one in found] == [
        "Step 1: Open:\n\nOpen it.\n\nStep 2: Save:\n\nSave it.\n\nNotes:\n\nOnce.",
        "$1",
    ]


def test_numbered_questions_are_not_a_procedure():
    found = sections("## 1. Is it free?\n\nYes.\n\n## 2. Is it fast?\n\nNo.")
    assert [one.text for one in found] == ["Yes.", "No."]


def test_each_piece_of_a_long_table_has_its_header():
    rows = [f"| plan{number} | {number} |" for number in range(400)]
    pieces = [one.text.split("\n") for one in sections("\n".join(["| Plan | Seats |", "|-|-|", *rows]))]
    assert len(pieces) > 1
    assert {piece[0] for piece in pieces} == {"| Plan | Seats |"}
    assert [row for piece in pieces for row in piece[2:]] == rows


def test_each_piece_of_long_code_has_its_fences():
    found = sections("```\n" + "a = b\n" * 500 + "```")
    assert len(found) > 1
    assert all(one.text.startswith("```\na") and one.text.endswith("b\n```") for one in found)


def test_text_without_spaces_is_cut_too():
    found = sections("字" * 20_000)
    assert "".join(window for one in found for window in one.windows) == "字" * 20_000
    assert max(len(window) for one in found for window in one.windows) < 2_000


@given(st.lists(st.tuples(st.sampled_from(["", "- ", "1. ", "> Note: ", "## H\n"]), st.integers(1, 900)), max_size=5))
def test_every_word_is_in_one_window_and_nothing_is_too_long(blocks):
    words = [[f"w{at}x{number}" for number in range(size)] for at, (_, size) in enumerate(blocks)]
    found = sections("\n\n".join(mark + " ".join(own) for (mark, _), own in zip(blocks, words, strict=True)))
    windows = [window for one in found for window in one.windows]
    assert [word for word in " ".join(windows).split() if word[0] == "w"] == [word for own in words for word in own]
    assert all(count(window) <= WINDOW_TOKENS for window in windows)
    assert all(count(one.text) <= PROCEDURE_TOKENS for one in found)


PIECES = ["\n", "\n\n", " ", "    ", "a", "A.", ":", "- ", "1. ", "# ", "> ", "|", "|-|", "```", "`", ":::", ":::tip"]
TAGS = ["!!! note", "![](a)", "[a](#a)", "<ol>", "<li>", "</ol>", "<pre>", "</pre>", "<br>", "<table><tr><td>", "\0"]


@given(st.lists(st.sampled_from(PIECES + TAGS), max_size=40).map("".join))
def test_any_jumble_of_markup_gives_sections_that_can_be_stored(text):
    assert all(one.text.strip() and one.windows and "\0" not in one.text for one in sections(text))
