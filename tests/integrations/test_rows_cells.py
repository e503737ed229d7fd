from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from domain.errors import BadInput
from integrations.files.amounts import AmountColumn
from integrations.files.dates import DateColumn


@pytest.mark.parametrize(
    ("written", "moment"),
    [
        ("2026-02-20", "2026-02-20T00:00:00"),
        ("20260220", "2026-02-20T00:00:00"),
        ("2026/2/3", "2026-02-03T00:00:00"),
        ("20.02.2026 14:05", "2026-02-20T14:05:00"),
        ("20. 2. 2026", "2026-02-20T00:00:00"),
        ("2/20/26 2:05 PM", "2026-02-20T14:05:00"),
        ("03/03/2026", "2026-03-03T00:00:00"),
        ("3-Feb-26", "2026-02-03T00:00:00"),
        ("February 3rd, 2026 at 9am", "2026-02-03T09:00:00"),
        ("Tue, 03 Feb 2026 09:15:00 -0500 (EST)", "2026-02-03T09:15:00-05:00"),
        ("2026-02-03 09:15:00 UTC", "2026-02-03T09:15:00+00:00"),
        ("2026-02-03 09:15 PST", "2026-02-03T09:15:00-08:00"),
        ("Tue Feb 03 2026 09:15:00 GMT+0200 (Eastern European Standard Time)", "2026-02-03T09:15:00+02:00"),
        (1770110100, "2026-02-03T09:15:00+00:00"),
        ("1770110100000", "2026-02-03T09:15:00+00:00"),
        ("46056.5", "2026-02-03T12:00:00"),
    ],
)
def test_a_date_is_read_in_its_usual_spellings(written, moment):
    assert DateColumn([written]).read(written).isoformat() == moment


@pytest.mark.parametrize(
    "written",
    [
        *("soon", "March 2026", "3 March", "09:15", "12", "010224", "2026-13-01", "31/02/2026", "13/13/2026"),
        *("26-02-20", "0001-01-01", "2026-02-03 09:15 IST", "2026-02-03 09:15 +99:00", "9" * 60, True),
    ],
)
def test_no_part_of_a_date_is_guessed(written):
    with pytest.raises(BadInput, match="Write"):
        DateColumn([written]).read(written)


@pytest.mark.parametrize("others", [[], ["2024-02-20"], ["20/02/2024", "02/20/2024"]])
def test_day_and_month_are_not_guessed_where_the_column_does_not_settle_them(others):
    with pytest.raises(BadInput, match=r"`01/02/2024` may have the day or the month first.*YYYY-MM-DD"):
        DateColumn(["01/02/2024", *others]).read("01/02/2024")


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.dates(date(1990, 1, 1), date(2060, 1, 1)), st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y"]))
def test_one_value_settles_the_order_for_its_column(day, form):
    column = DateColumn([day.strftime(form), date(2024, 2, 20).strftime(form)])
    assert column.read(day.strftime(form)).date() == day


@pytest.mark.parametrize(
    "written", ["1490.5", "$1,490.50", "1.490,50 €", "1\u202f490,5", "CHF 1'490.50", "R$ 1490,50", "1.4905E+03", 1490.5]
)
def test_an_amount_is_read_in_its_usual_spellings(written):
    assert AmountColumn([written]).read(written) == Decimal("1490.5")


@pytest.mark.parametrize("written", ["-12.00", "($12.00)", "−12", "12,00-", "-$12"])
def test_a_negative_amount_keeps_its_sign(written):
    assert AmountColumn([written]).read(written) == -12


@pytest.mark.parametrize("written", ["free", "5k", "1,2,3", "12%", "inf", "$", "10-20", True])
def test_what_is_not_an_amount_is_refused(written):
    with pytest.raises(BadInput, match="not an amount"):
        AmountColumn([written]).read(written)


def test_a_lone_mark_before_three_digits_is_settled_by_the_column_or_refused():
    assert AmountColumn(["1.234", "9,50"]).read("1.234") == 1234
    assert AmountColumn(["1.234", "9.50"]).read("1.234") == Decimal("1.234")
    assert AmountColumn([1.234]).read(1.234) == Decimal("1.234")
    with pytest.raises(BadInput, match=r"`1.234` may be 1.234 or 1234\. Write"):
        AmountColumn(["1.234", "20"]).read("1.234")
