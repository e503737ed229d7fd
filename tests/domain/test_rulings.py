from datetime import date

import pytest

from domain.accounts import Account, Purchase
from domain.actions import Action
from domain.rulings import Granted, Request, rule

BOOK = Purchase(product="Book", purchased_on=date(2026, 3, 1), amount=20)
FILM = Purchase(product="Film", purchased_on=date(2026, 1, 1), amount=90)


def decide(*conditions, purchases=(BOOK,), named=(), asked_before=False, details=None, **action):
    account = Account(addresses=("ana@example.com",), plan="solo", purchases=purchases, details=details or {})
    request = Request("ana@example.com", account, "", named, asked_before, date(2026, 3, 31))
    fields = {"name": "refund", "examples": ["Refund me"], "on": "purchase", "conditions": conditions, **action}
    return rule(Action(**fields), request)


@pytest.mark.parametrize(
    ("condition", "granted"),
    [
        ({"fact": "purchased_on", "within_days": 30}, True),
        ({"fact": "purchased_on", "within_days": 29}, False),
        ({"fact": "amount", "at_least": 20, "at_most": 20}, True),
        ({"fact": "amount", "at_most": "19.99"}, False),
        ({"fact": "plan", "one_of": ["Solo", "team"]}, True),
        ({"fact": "vip", "one_of": ["true"]}, False),
    ],
)
def test_a_condition_holds_up_to_its_bound(condition, granted):
    assert isinstance(decide(condition), Granted) is granted


@pytest.mark.parametrize("details", [{}, {"seats": "many"}, {"seats": "NaN"}])
def test_a_fact_that_is_missing_or_unreadable_is_neither_a_yes_nor_a_no(details):
    ruling = decide({"fact": "seats", "at_most": 5, "otherwise": "Too many."}, details=details)
    assert (ruling.reason, ruling.words, "seats" in ruling.detail) == ("action_undecided", None, True)


def test_a_purchase_is_never_guessed():
    assert decide(purchases=(BOOK, FILM), named=[FILM]).order.purchase == FILM
    assert decide(purchases=(BOOK, FILM)).words == "Which purchase do you mean: Book or Film?"
    assert decide(purchases=(BOOK, FILM), asked_before=True).reason == "action_undecided"
    assert decide(purchases=(BOOK, BOOK)).reason == "action_undecided"


def test_an_accounts_words_stay_text_in_a_reply():
    assert decide(yes="Yes, {nickname}.", details={"nickname": "{plan}\n"}).words == "Yes, {plan}."
