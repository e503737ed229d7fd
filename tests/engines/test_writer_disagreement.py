import pytest

from domain.knowledge import Passage
from engines.local.writing.candidates import Candidate
from engines.local.writing.disagreement import disagree

REFUND = "Refunds: You can have a full refund within 30 days of purchase."


def excerpt(article):
    title, _, text = article.partition(": ")
    return Candidate(Passage(source="help", document=title, title=title, url=None, text=text, score=1), text)


@pytest.mark.parametrize(
    ("question", "one", "other"),
    [
        ("How long do I have for a refund?", REFUND, "Billing FAQ: Refunds are available for 14 days after you buy."),
        ("Can I get a refund?", REFUND, "Terms: We do not offer refunds."),
        ("How long is the trial?", "Trials: A trial lasts 14 days.", "Getting started: Your free trial is one month."),
        ("What does delivery cost?", "Delivery: Delivery costs $5.", "Prices: We charge $8 for delivery."),
        ("How many seats do I get?", "Seats: A team has 5 seats.", "Teams: Each team has up to ten seats."),
        ("Can I download lessons?", "Videos: Lessons cannot be downloaded.", "Offline: You can download every lesson."),
        ("Do you ship to Canada?", "Shipping: We ship to Canada.", "FAQ: No, we don't ship to Canada."),
    ],
)
def test_another_figure_or_a_denial_is_a_disagreement(question, one, other):
    assert disagree(question, excerpt(one), excerpt(other))
    assert disagree(question, excerpt(other), excerpt(one))


@pytest.mark.parametrize(
    ("question", "one", "other"),
    [
        ("Can I get a refund?", REFUND, "FAQ: Ask for a refund within thirty days."),
        ("Can I get a refund?", REFUND, "FAQ: Refunds are possible for 30 days. After that we do not refund."),
        ("Can I get a refund?", REFUND, "Gift cards: Gift cards cannot be refunded."),
        ("Can I get a refund?", REFUND, "Payments: A refund takes 5 days to reach your card."),
        ("How long is the trial?", "Trials: A trial lasts 14 days.", "FAQ: The trial lasts two weeks."),
        ("How long is shipping?", "Shipping: Shipping takes 5 days.", "Fast: Express shipping takes 2 days."),
        ("How long is shipping?", "Shipping to Peru: It takes 9 days.", "Shipping to Spain: It takes 2 days."),
        ("How many seats?", "Basic plan: You get 3 seats.", "Pro plan: You get 10 seats."),
        ("What does it cost?", "Prices: It costs $10 a month.", "Billing: It costs $100 a year."),
        ("Do you ship to Canada?", "Shipping: We ship to Canada.", "FAQ: We don't ship to Cuba."),
        ("Can I cancel?", "Orders: You can cancel an order.", "FAQ: You cannot cancel once it has shipped."),
    ],
)
def test_the_same_answer_or_another_subject_is_no_disagreement(question, one, other):
    assert not disagree(question, excerpt(one), excerpt(other))
    assert not disagree(question, excerpt(other), excerpt(one))
