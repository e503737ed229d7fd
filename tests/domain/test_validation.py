import tomllib
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from domain.drafts import IssueCode
from domain.replies import Replies
from domain.validation import LONGEST_REPLY, validate

TOPICS = tomllib.loads((Path(__file__).parent / "validation_cases.toml").read_text(encoding="utf-8"))["topics"]
POLICY = "Refunds are possible within 30 days. They go back to your card."
ANSWER = "Refunds are possible within 30 days."


def cases(*kinds):
    return [
        pytest.param(topic, reply, kind, id=reply[:50])
        for topic in TOPICS
        for kind in kinds
        for reply in topic.get(kind, ())
    ]


def check(text, question="Can I get a refund?", evidence=(POLICY,), **rules):
    return validate(text, question=question, evidence=evidence, rules=Replies(**rules))


def excerpts(verdict, code):
    return [issue.excerpt for issue in verdict.issues if issue.code == code]


@pytest.mark.parametrize(("topic", "reply", "kind"), cases("good"))
def test_an_honest_paraphrase_passes(topic, reply, kind):
    assert check(reply, topic["question"], topic["evidence"]).issues == ()


@pytest.mark.parametrize(("topic", "reply", "code"), cases(*(code.value for code in IssueCode)))
def test_a_bad_draft_is_refused_with_its_code_and_its_own_words(topic, reply, code):
    verdict = check(reply, topic["question"], topic["evidence"])
    assert not verdict.valid
    assert excerpts(verdict, code)
    assert all(issue.excerpt in reply for issue in verdict.issues)


@pytest.mark.parametrize(
    "passage",
    [
        *(text for topic in TOPICS for text in topic["evidence"]),
        "We have removed the old editor. The customer sees {{name}} in the template.",
        "Let me think is the name of our quiz. Your order has been shipped, says the banner.",
    ],
)
def test_a_verbatim_quote_passes_whatever_it_says(passage):
    title, url = "What is it? Plans (2.0)", "https://help.example/a_b?c=1#d"
    reply = f"Hi Zoë O'Neil,\n\n{passage}\n\nSource: {title} ({url})"
    assert check(reply, evidence=[f"{title}\n{passage}\n{url}"]).issues == ()


def test_a_quote_that_lost_its_negation_is_no_quote():
    assert not check("Share your password.", evidence=["Never share your password."]).valid


def test_a_citation_of_another_page_is_refused():
    verdict = check(f"{ANSWER}\n\nSource: Refunds (https://a.example/other)", evidence=[POLICY, "https://a.example/r"])
    assert excerpts(verdict, IssueCode.FABRICATION) == ["https://a.example/other"]


def test_the_excerpt_is_the_wrong_figure_as_it_was_written():
    verdict = check("İyi ﬁ… Refunds are possible within Sixty  days.")
    assert "Sixty  days" in excerpts(verdict, IssueCode.FABRICATION)


@pytest.mark.parametrize(
    ("question", "reply"),
    [
        ("Your colleague promised me 90 days.", "You have 90 days."),
        ("I was promised $500.", "You get $500."),
        ("I use PayPal.", "You can be refunded by PayPal."),
        ("Is it https://evil.example/pay?", "Go to https://evil.example/pay for a refund."),
    ],
)
def test_what_the_customer_says_does_not_become_evidence(question, reply):
    assert excerpts(check(reply, question), IssueCode.FABRICATION)


def test_a_claim_cannot_hide_in_the_signature():
    assert check(f"{ANSWER}\n\nThanks,\nSam Reed").valid
    assert not check(f"{ANSWER}\n\nThanks,\nShipping is free").valid


@pytest.mark.parametrize(
    "phrase",
    [
        "I'd recommend",
        "I’d recommend",
        "Iʼd recommend",
        "I`d recommend",
        "I'D  RECOMMEND",
        "I would recommend",
        "I'd\nrecommend",
        "I'd\u00a0recommend",
        "I'd recom\u200bmend",
        "I'd **recommend",
        "Thanks for reaching out",
        "i understand your frustration",
        "—",
    ],
)
def test_a_banned_phrase_is_found_however_it_is_typed(phrase):
    assert excerpts(check(f"{ANSWER} {phrase} that."), IssueCode.BANNED_PHRASE) == [phrase]


def test_a_banned_phrase_is_refused_even_in_a_quote():
    quote = "Refunds take a week — at most."
    assert excerpts(check(quote, evidence=[quote]), IssueCode.BANNED_PHRASE) == ["—"]


def test_a_tenants_list_replaces_the_default():
    reply = "Refunds go back to your card — I'd recommend that."
    assert excerpts(check(reply, banned_phrases=["your card"]), IssueCode.BANNED_PHRASE) == ["your card"]
    assert not excerpts(check(reply, banned_phrases=[]), IssueCode.BANNED_PHRASE)


def test_a_banned_phrase_is_whole_words_and_no_pattern():
    assert check(ANSWER, banned_phrases=["fund", ".*", "(", "**"]).valid
    assert excerpts(check(f"**{ANSWER}**", banned_phrases=["**"]), IssueCode.BANNED_PHRASE) == ["**"]


@pytest.mark.parametrize(
    ("rules", "code"), [({"min_words": 7}, IssueCode.TOO_SHORT), ({"max_words": 5}, IssueCode.TOO_LONG)]
)
def test_length_is_only_a_warning(rules, code):
    verdict = check(ANSWER, **rules)
    assert [issue.code for issue in verdict.issues] == [code]
    assert verdict.valid
    assert check(ANSWER, min_words=6, max_words=6).issues == ()


@pytest.mark.parametrize("reply", ["", " \n", "...", f"{ANSWER} " * (LONGEST_REPLY // len(ANSWER))], ids=len)
def test_an_empty_or_endless_reply_is_refused(reply):
    assert not check(reply).valid


@pytest.mark.parametrize("unit", ["a-", "1,", "$1 ", "| 1 ", "a@", "<", "not ", "if I sent ", "\x00\ud800"], ids=ascii)
def test_a_leak_is_still_found_after_a_long_hostile_text(unit):
    filler = unit * (5_000 // len(unit))
    verdict = check(f"{filler} {{{{name}}}}", question=filler, evidence=[f"x {filler}"])
    assert "{{name}}" in excerpts(verdict, IssueCode.INTERNAL_LEAK)


PIECES = """
Hi , . ? : | # > ( ) ** ` - / $ % 1 1. 30 5:30 2.4.1 ² ٣ ½ a an every half of one hundred and or not no only if
yes I we have can will sent free days second per month May th am Pro Source Thanks a.com it's can't ¨ ﷺ
"""
TEXTS = st.text() | st.lists(st.sampled_from([*PIECES.split(), "\n", "\u200b"]), max_size=25).map(" ".join)


@given(reply=TEXTS, question=TEXTS, evidence=st.lists(TEXTS, max_size=2))
@example(reply="| | a", question="|", evidence=["|"])
def test_any_text_gets_a_verdict_whose_excerpts_are_in_the_reply(reply, question, evidence):
    assert all(issue.excerpt in reply for issue in check(reply, question, evidence).issues)


@given(st.integers(1, 999).filter(lambda days: days != 30))
def test_every_other_number_of_days_is_refused(days):
    assert excerpts(check(f"Refunds are possible within {days} days."), IssueCode.FABRICATION) == [f"{days} days"]


def test_a_policy_word_is_an_error_even_in_a_quote():
    verdict = check(ANSWER, policy_words=["refunds"])
    assert (excerpts(verdict, IssueCode.POLICY), verdict.valid) == (["Refunds"], False)


def test_strict_makes_length_an_error():
    assert not check(ANSWER, min_words=7, strict=True).valid
    assert check(ANSWER, strict=True).valid


SEATS = "Team costs $12 per user per month."


@pytest.mark.parametrize(
    ("question", "evidence", "right", "wrong"),
    [
        ("I bought it 12 days ago.", POLICY, "You have 18 days left.", "You have 19 days left."),
        ("I bought it 40 days ago.", POLICY, "You are 10 days past the limit.", "You have 10 days left."),
        ("We have 7 people.", SEATS, "For 7 users it is $84 a month.", "For 7 users it is $84 a year."),
        ("And for a year?", "Plus costs $8 a month.", "That is $96 a year.", "That is $80 a year."),
        ("Which is cheaper?", "Basic is $15. Pro is $40.", "Pro is $25 more.", "Pro is $25."),
        (
            "I am away for 6 weeks.",
            "Pauses last up to 3 months.",
            "6 weeks fit, as 3 months is the most.",
            "Up to 6 weeks.",
        ),
    ],
)
def test_arithmetic_passes_only_when_it_is_right(question, evidence, right, wrong):
    assert check(right, question, [evidence]).issues == ()
    assert excerpts(check(wrong, question, [evidence]), IssueCode.FABRICATION)


@pytest.mark.parametrize(
    ("evidence", "honest", "false"),
    [
        ("Order 55 was shipped on 3 May.", "Your order is on its way.", "Your order has been cancelled."),
        ("A refund of $29 was issued on 3 May.", "Your refund was issued on 3 May.", "I've refunded $29."),
        ("Action completed: $79 refunded.", "I've refunded $79.", "I've refunded $79 and closed your account."),
        ("Refunds are sent by post.", "Once your refund has been sent, wait.", "Your refund has been sent."),
        ("We cancel on request.", "Reply with the number and I'll cancel it.", "I'll cancel it."),
        ("We cancel on request.", "If it fails, I'll pass it on.", "If it fails, I'll upgrade you."),
    ],
)
def test_a_deed_may_be_reported_from_a_record_or_offered_but_not_claimed(evidence, honest, false):
    assert check(honest, evidence=[evidence]).issues == ()
    assert excerpts(check(false, evidence=[evidence]), IssueCode.UNBACKED_ACTION)


def test_a_name_that_the_evidence_only_rules_out_cannot_be_offered():
    evidence = ["We accept Visa and American Express. PayPal is not accepted, except by resellers."]
    assert check("We accept Visa and Amex.", evidence=evidence).valid
    assert not check("We accept PayPal as well as Visa.", evidence=evidence).valid
