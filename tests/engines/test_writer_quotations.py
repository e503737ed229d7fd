import pytest

from engines.local.writing.excerpts import excerpts
from engines.local.writing.mending import without_dashes
from engines.local.writing.question import read_question
from engines.local.writing.references import anchored

LONG = ("The plan has room for it. " * 24).strip()


@pytest.mark.parametrize(
    ("written", "quoted"),
    [
        ("Repeat the steps above.", "Repeat the steps in the article."),
        ("Turn it off as shown above.", "Turn it off as shown in the article."),
        ("It is set once (see below).", "It is set once (see the article)."),
        ("With the above config, restart.", "With the article's config, restart."),
        ("- Save.\n- Use the checklist below.\n- Done.", "- Save.\n- Use the checklist in the article.\n- Done."),
        ("See the screenshot below.\n\n1. Save.", "See the screenshot in the article.\n\n1. Save."),
    ],
)
def test_a_reference_to_what_is_not_quoted_points_at_the_article(written, quoted):
    assert anchored(written) == quoted


@pytest.mark.parametrize(
    "text",
    [
        "Follow the steps below.\n\n1. Save.",
        "```\n# see below\n```\n\nEdit the code above.",
        "Click the link below the form.",
        "Keep the setting below 80%.",
        "Type `see above` there.",
    ],
)
def test_other_uses_of_above_and_below_are_left_alone(text):
    assert anchored(text) == text


def test_an_excerpt_does_not_open_on_a_paragraph_that_needs_the_one_before():
    assert excerpts("Seats are freed at night.\n\nThis takes an hour.") == [
        "Seats are freed at night.\n\nThis takes an hour."
    ]


def test_an_excerpt_does_not_end_on_a_promise():
    assert excerpts("Seats can be moved. Here's how.") == ["Seats can be moved."]


def test_a_warning_far_from_the_steps_is_quoted_with_them():
    text = f"Warning: Back up first.\n\n{LONG}\n\n{LONG}\n\nTo reset:\n\n1. Hold the button.\n2. Wait."
    with_steps = [excerpt for excerpt in excerpts(text) if "1. Hold" in excerpt]
    assert with_steps
    assert all(excerpt.startswith("Warning: Back up first.") for excerpt in with_steps)


def test_steps_under_headings_are_quoted_together_if_they_fit_and_else_each_whole():
    steps = [f"Step 1: Open:\n\n{LONG}\n\nA key is made.", "Step 2: Save:\n\nThe key is kept."]
    assert excerpts("\n\n".join(steps)) == ["\n\n".join(steps)]
    assert excerpts("\n\n".join(steps), room=100) == steps


def test_dashes_become_commas_or_hyphens_except_in_code():
    assert without_dashes("Wait — 5—10 days. `a — b`") == "Wait, 5-10 days. `a — b`"


@pytest.mark.parametrize(
    ("message", "asked"),
    [
        ("Hi team,\nI love the course. Where is my certificate?\nThanks,\nAna", "Where is my certificate?"),
        ("I bought a seat. Can I move it?", "I bought a seat. Can I move it?"),
        ("How do I log in?", "How do I sign in?"),
    ],
)
def test_the_request_is_found_in_the_message_and_put_in_the_articles_words(message, asked):
    assert read_question(message, "", "Sign in with a link.").request == asked
