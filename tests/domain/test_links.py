import pytest

from domain.links import address, without_links

FORBIDDEN = {address("https://help.example.com/staff/refunds")}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("See refunds (https://help.example.com/staff/refunds).", "See refunds."),
        ("See refunds (HTTP://www.Help.example.com/staff/refunds.html?utm=1#top).", "See refunds."),
        ("Read https://help.example.com/staff/refunds/, then go.", "Read another page, then go."),
        ("Go on (see https://help.example.com/staff/%72efunds).", "Go on (see another page)."),
        ("Go on (see refunds (https://help.example.com/staff/refunds)).", "Go on (see refunds)."),
        ("See refunds (https://help.example.com/staff/refunds-policy).", None),
    ],
)
def test_a_forbidden_link_goes_however_it_is_spelt(text, expected):
    assert without_links(text, FORBIDDEN, "another page") == (expected or text)
