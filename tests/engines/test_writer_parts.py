import pytest

from engines.local.writing.asks import separate_questions

INVOICE, CAPTIONS = "Where is my invoice?", "Do lessons have captions?"


@pytest.mark.parametrize(
    ("message", "asked"),
    [
        (f"Hi,\n{INVOICE} Also, {CAPTIONS}\nThanks,\nAna", [INVOICE, CAPTIONS]),
        (f"Two questions:\n1. {INVOICE}\n2. {CAPTIONS}", [INVOICE, CAPTIONS]),
        ("1) where is my invoice 2) do you ship to Peru", ["where is my invoice", "do you ship to Peru"]),
        ("how do i sign in\nis there an app", ["how do i sign in", "is there an app"]),
        ("Where is my invoice and can I pay by card?", ["Where is my invoice", "can I pay by card?"]),
        ("Do you ship to Peru? Do you ship to Chile?", ["Do you ship to Peru?", "Do you ship to Chile?"]),
        ("Can I get a refund? How long do refunds take?", ["Can I get a refund?", "How long do refunds take?"]),
        (f"{INVOICE} I bought a seat. Can I move it?", [INVOICE, "I bought a seat. Can I move it?"]),
        (f"{INVOICE} Is it possible to pay by card?", [INVOICE, "Is it possible to pay by card?"]),
        (f"{INVOICE} I'd like to know if you ship to Peru.", [INVOICE, "I'd like to know if you ship to Peru."]),
        (f"I can't sign in. Also, {INVOICE}", ["I can't sign in.", INVOICE]),
        ("I need an invoice. I also want a new seat.", ["I need an invoice.", "I also want a new seat."]),
        ("How do I export my data and close my team?", ["How do I export my data", "How do I close my team?"]),
        (f"{INVOICE} {CAPTIONS} Can you help?", [INVOICE, CAPTIONS]),
    ],
)
def test_separate_questions_are_told_apart(message, asked):
    assert separate_questions(message) == asked


@pytest.mark.parametrize(
    "message",
    [
        f"{INVOICE} Can you help?",
        f"How are you? {INVOICE} Any ideas?",
        f"{INVOICE} Could someone look into this please?",
        f"{INVOICE} Where can I find the receipt?",
        "How do I log in? I mean, where is the page?",
        "Can I get an invoice? Where do I download it?",
        "Where is my parcel? Is there a way to follow it?",
        "Can I pay by card? Or only by transfer?",
        "Can I add a name and an address to the invoice?",
        "I have paid and I have waited. Where is my invoice? What should I do?",
        "I tried this:\n1. Open Billing\n2. Click Invoices\nWhy is the list empty?",
    ],
)
def test_one_question_stays_one(message):
    assert len(separate_questions(message)) == 1
