import pytest

from domain.triage import Category
from engines.local.examples import ASIDE
from engines.local.verdicts import Verdict, weigh


def chances(**given):
    return dict.fromkeys([*Category, ASIDE], 0.0) | given


def alone(message, ruled_out=()):
    return weigh(message, [message], ruled_out=ruled_out)


def test_confidence_is_the_chance_of_the_category_and_not_of_its_siblings():
    assert alone(chances(support_refund=0.7, support_billing=0.3)) == Verdict("support_refund", 0.7)


def test_doubt_between_support_categories_calls_no_person():
    doubt = chances(support_refund=0.3, support_billing=0.2, support_access=0.15, unknown=0.35)
    assert alone(doubt) == Verdict("support_refund", 0.5)


@pytest.mark.parametrize(("spam", "acted_on"), [(0.75, False), (0.85, True)])
def test_silence_needs_more_than_a_majority(spam, acted_on):
    assert (alone(chances(spam=spam, support_billing=1 - spam)).confidence >= 0.5) is acted_on


def test_a_ruled_out_category_becomes_unknown():
    assert alone(chances(resolved=0.99, unknown=0.01), ["resolved"]).category == "unknown"


def test_one_sure_request_overrules_thanks():
    thanks, request = chances(resolved=0.95, unknown=0.05), chances(support_billing=0.9, unknown=0.1)
    assert weigh(thanks, [thanks, request], ruled_out=()).category == "support_billing"


def test_one_sure_request_in_a_pitch_calls_a_person():
    assert weigh(chances(spam=1.0), [chances(support_access=0.99, spam=0.01)], ruled_out=()).confidence < 0.5
