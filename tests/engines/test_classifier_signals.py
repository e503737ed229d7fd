import pytest

from domain.triage import Said, Signal, Thread
from engines.local import signals


@pytest.mark.parametrize(
    ("signal", "having", "lacking"),
    [
        (Signal.ADDRESS_IN_BODY, "Use kim@example.com", "Meet @ noon"),
        (Signal.PURCHASE_DATE, "I bought it on March 3.", "I bought it. My exam is on March 3."),
        (Signal.PURCHASE_DATE, "Ordered two weeks ago", "I may order it"),
        (Signal.ERROR_MESSAGE, "TypeError: x is undefined", "That was my error"),
        (Signal.ERROR_MESSAGE, 'A box with "Something went wrong" appears', "We have 500 users"),
        (Signal.MENTIONS_INSTRUCTOR, "Is Mara's talk online?", "I ran a marathon"),
        (Signal.ANGRY, "We will be taking legal action.", "We will not be taking legal action."),
        (Signal.ANGRY, "I shall ask my bank to reverse it.", "I will ask my bank to send a statement."),
        (Signal.ANGRY, "I am ready to go to small claims.", "How do I list chargebacks?"),
    ],
)
def test_a_pattern_finds_its_signal_and_not_a_near_miss(signal, having, lacking):
    def found(text):
        return signals.pattern_signals(Thread(messages=(Said(text=text),), instructor="Mara Quill"))

    assert signal in found(having)
    assert signal not in found(lacking)


@pytest.mark.parametrize(
    ("subject", "continues", "reply"), [("RE: Hi", False, True), ("Hi", True, True), ("Refund", False, False)]
)
def test_a_reply_is_known_by_its_subject_or_its_conversation(subject, continues, reply):
    thread = Thread(messages=(Said(subject=subject, text="ok"),), continues=continues)
    assert (Signal.REPLY in signals.pattern_signals(thread)) is reply


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("I don’t want a refund, I just can't sign in", "I just can't sign in"),
        ("No refund needed! Move it.", "Move it."),
        ("If you don't refund me I will leave", "If you don't refund me I will leave"),
        ("I got no refund.", "I got no refund."),
    ],
)
def test_only_what_the_writer_disowns_is_cut(text, meant):
    assert signals.meant(text) == meant


def test_a_customer_who_pastes_a_bounce_is_no_machine():
    pasted = Said(sender="sam@example.com", subject="Help", text="It says: your message could not be delivered")
    assert not signals.is_auto_reply(pasted)
    assert signals.is_auto_reply(pasted.model_copy(update={"sender": "mailer-daemon@example.com"}))


@pytest.mark.parametrize(
    ("text", "closes"),
    [("Thanks!", True), ("Thanks, and on iOS?", False), ("Thanks, still not there", False), ("It came back", False)],
)
def test_closing_words_count_only_when_nothing_is_left_open(text, closes):
    assert signals.closes(text) is closes
