"""From a message and its conversation to what is looked up."""

import pytest

from domain.drafts import Remark
from domain.errors import BadInput
from domain.search import Query, SearchSettings
from domain.settings import parse_settings
from retrieval.refining import refine
from retrieval.vocabulary import vocabulary

STORY = " ".join(f"In week {week} the choir met in the old hall and sang until late." for week in range(40))
LOG = "\n".join(f"2026-03-01 10:00:{second:02} INFO heartbeat ok" for second in range(60))
MAIL = f"""Hi Dana,

I hope you are well. {STORY}
Why does the export stop halfway? {STORY.replace("choir", "band")}

{LOG}
2026-03-01 10:01:00 ERROR upload ERR_CONN_RESET
    at com.acme.Pump.push(Pump.java:12)

Kind regards,
Sam Reed
Head of Catering

> Your invoice is attached.
"""


def refined(text, subject="", history=(), **settings):
    remarks = tuple(Remark(speaker=speaker, text=said) for speaker, said in history)
    return refine(Query(text=text, subject=subject, history=remarks), vocabulary(SearchSettings(**settings)))


def test_a_long_mail_keeps_its_question_and_its_error_and_loses_the_rest():
    found = refined(MAIL)
    assert "Why does the export stop halfway?" in found.question
    assert "ERR_CONN_RESET" in found.question
    assert len(found.question) < 300
    assert "=err_conn_reset" in found.exact
    assert not {"dana", "hope", "heartbeat", "pump", "cater", "invoic"} & set(found.latest.terms)


@pytest.mark.parametrize(
    "message",
    [
        "Hi export is broken, what now?",
        "Thanks, but where is the export?",
        "Got it.\nThanks!\n\nAlso the export fails",
        "2026-03-01 10:00:00 INFO export started",
    ],
)
def test_no_courtesy_takes_the_subject_with_it(message):
    assert "export" in refined(message).latest.terms


def test_a_new_subject_line_is_part_of_the_question():
    assert refined("Where is it?", "Invoice for March").question == "Invoice for March Where is it?"


@pytest.mark.parametrize(
    ("subject", "history"), [("Re: FW: Your invoice", []), ("Your invoice", [("customer", "Where is it?")])]
)
def test_an_old_subject_line_is_only_an_earlier_remark(subject, history):
    found = refined("How do I reset my password?", subject, history)
    assert "invoic" in found.earlier.terms
    assert "invoic" not in found.latest.terms


def test_recent_turns_and_the_customers_own_words_count_for_more():
    history = [("customer", "invoices"), ("customer", "refunds"), ("agent", "videos")]
    weights = refined("and for teams?", history=history).earlier.terms
    assert weights["refund"] > weights["invoic"] > weights["video"]


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("Set up sso", "Set up sso (single sign-on)"),
        ("Single sign on fails", "Single sign on fails (SSO)"),
        ("SSO, or single sign-on", "SSO, or single sign-on"),
        ("Ask IT", "Ask IT (help desk)"),
        ("Ask it", "Ask it"),
        ("In C++", "In C++ (cpp)"),
        ("In C#", "In C#"),
    ],
)
def test_aliases_work_both_ways_and_only_on_whole_phrases(text, question):
    assert refined(text, aliases={"SSO": "single sign-on", "IT": ["help desk"], "C++": "cpp"}).question == question


def test_a_listed_name_is_not_looked_up_by_its_stem():
    assert "page" in refined("open pages").latest.terms
    assert "page" not in refined("open pages", names=["Pages"]).latest.terms


@pytest.mark.parametrize(
    "piece", ["a", "a-", "Hi ", "thanks ", "\n", "1.", "字", "at a.", "https://", "Re: ", "e\u0301"]
)
def test_a_huge_message_gives_a_small_query(piece):
    text = piece * 200_000
    found = refined(text, text, [("customer", text), ("agent", text)] * 3)
    assert len(found.latest.text) + len(found.earlier.text) + len(found.question) < 2_500


@pytest.mark.parametrize(
    ("table", "named"),
    [
        ({"aliases": {"SSO": []}}, "aliases"),
        ({"names": ["++"]}, "letter or a digit"),
        ({"priority": {"blog": 1}}, "priority"),
        ({"priority": {"pdf": 2}}, "priority"),
        ({"recency": float("nan")}, "recency"),
        ({"rerank_token": 1}, "Did you mean `rerank_tokens`"),
    ],
)
def test_a_bad_search_setting_is_named(table, named):
    with pytest.raises(BadInput, match=named):
        parse_settings({"id": "a", "name": "A", "search": table})
