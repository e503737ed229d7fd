from datetime import date
from decimal import Decimal

import pytest

from domain.accounts import Account, Purchase
from domain.errors import BadInput
from integrations.files.accounts import read_accounts

ANA = Account(
    addresses=("ana@example.com", "9165550142"),
    name="Ana Ruiz",
    plan="team",
    roles=("admin", "billing"),
    vip=True,
    purchases=(Purchase(product="Library", purchased_on=date(2026, 2, 20), amount=Decimal(1490)),),
    details={"trial_ends_on": "2026-03-25"},
)


@pytest.fixture
def read(tmp_path):
    def read(*lines, name="customers.csv"):
        (tmp_path / name).write_text("\n".join(lines), encoding="utf-8")
        return read_accounts(tmp_path / name)

    return read


def addresses(accounts):
    return [account.addresses for account in accounts]


def test_a_clean_file_a_spreadsheet_and_jsonl_give_the_same_account(read):
    clean = read(
        "email,phone,name,plan,roles,vip,product,purchased_on,amount,trial_ends_on",
        "ana@example.com,916-555-0142,Ana Ruiz,team,admin;billing,true,Library,2026-02-20,1490.00,2026-03-25",
    )
    spreadsheet = read(
        "Our customers",
        "E-mail Address;Phone;Name;Plan;Role;VIP;Product;Purchased On;Amount;Trial ends on;Notes",
        "Ana@Example.com\u200b;9165550142.0;Ana\xa0Ruiz;Team;Billing, Admin;Yes;Library;"
        "20.02.2026;1.490,00 €;25/3/26;-",
        "Total;;;;;;;;1.490,00 €",
    )
    jsonl = read(
        '{"email": "ana@example.com", "phone": 9165550142, "name": "Ana Ruiz", "plan": "team", "vip": true,'
        ' "roles": ["admin", "billing"], "product": "Library", "purchasedOn": "2026-02-20T10:00:00Z",'
        ' "amount": 1490, "trialEndsOn": "March 25, 2026", "notes": null}',
        name="customers.jsonl",
    )
    assert clean == spreadsheet == jsonl == ([ANA], [])


def test_several_rows_of_one_customer_are_several_purchases(read):
    (account,), problems = read(
        "id,email,plan,product", ",a@example.com,,One", "c1,a@example.com,team,Two", "c1,b@example.com,Team,Three"
    )
    assert [purchase.product for purchase in account.purchases] == ["One", "Two", "Three"]
    assert (set(account.addresses), account.plan) == ({"c1", "a@example.com", "b@example.com"}, "team")
    assert problems == []


def test_a_familys_phone_identifies_neither_of_them(read):
    accounts, (problem,) = read("email,phone", "a@example.com,916-555-0142", "b@example.com,(916) 555 0142")
    assert addresses(accounts) == [("a@example.com",), ("b@example.com",)]
    assert problem.startswith("customers.csv line 3: `9165550142` also belongs to the customer on line 2")


@pytest.mark.parametrize(
    ("rows", "left"),
    [
        (["c1,a@example.com,,", "c2,a@example.com,,", ",a@example.com,,"], [("c1",), ("c2",)]),
        ([",,916-555-0142,Ana", ",,916-555-0142,Ben"], []),
        ([",a@example.com,916-555-0142,Ana", ",,916-555-0142,Ben"], [("a@example.com",)]),
        (["9165550142,,,", ",a@example.com,916-555-0142,"], [("a@example.com",)]),
    ],
)
def test_a_shared_address_never_joins_two_customers(read, rows, left):
    accounts, problems = read("id,email,phone,name", *rows)
    assert (addresses(accounts), len(problems)) == (left, 1)


def test_rows_that_disagree_about_access_grant_none(read):
    (account,), problems = read("id,plan,roles", "c1,team,admin", "c1,solo,member", "c1,team,admin")
    assert (account.plan, account.roles) == (None, ())
    assert problems[0].startswith("customers.csv line 3: `plan`: `solo` differs from `team` on line 2")
    assert "`roles`" in problems[1]


def test_a_bad_cell_does_not_hide_its_rows_disagreement(read):
    (account,), _ = read("id,plan,amount", "c1,team,10", "c1,solo,lots")
    assert account.plan is None


@pytest.mark.parametrize(
    ("column", "value"),
    [
        ("purchased_on", "01/02/2024"),
        ("trial_ends_on", "01/02/2024"),
        ("amount", "1.234"),
        ("vip", "maybe"),
        ("email", "ana at example.com"),
        ("email", "a@example.com; b@example.com"),
        ("phone", "9.16556E+09"),
        ("phone", "ask Ben"),
    ],
)
def test_a_bad_cell_is_named_and_left_out(read, column, value):
    accounts, (problem,) = read(f"id,{column}", f"c1,{value}")
    assert accounts == [Account(addresses=("c1",))]
    assert problem.startswith(f"customers.csv line 2: `{column}`: `{value}`")


def test_a_bad_row_is_a_problem_and_the_rest_are_read(read):
    accounts, problems = read("email,name", ",Nobody", "a@example.com,Ruiz,Ana", "b@example.com,Nan")
    assert accounts == [Account(addresses=("b@example.com",), name="Nan")]
    assert [problem.partition(":")[0] for problem in problems] == ["customers.csv line 2", "customers.csv line 3"]


def test_only_dates_are_rewritten_in_details(read):
    (account,), problems = read(
        "id,joined,version,amount_due,zip,warranty_until", "007,20 Feb 2026,1.2.24,45000,01234,for life"
    )
    assert (account.addresses, problems) == (("007",), [])
    assert list(account.details.values()) == ["2026-02-20", "1.2.24", "45000", "01234", "for life"]


def test_a_file_without_a_key_column_is_refused_with_its_columns(read):
    with pytest.raises(BadInput, match=r"`email`, `phone` or `id`\. Its columns are `name`, `prefers`"):
        read("name,prefers", "Ana,email")


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(BadInput, match=r"Cannot read .*customers\.csv"):
        read_accounts(tmp_path / "customers.csv")


def test_a_purchase_has_its_id_and_its_currencys_code(read):
    [account], [problem] = read(
        "email,Purchase ID,amount,currency", "ana@example.com,ch_1Ab,9.50,eur", "ana@example.com,ch_2Cd,5,$"
    )
    assert [(one.id, one.currency) for one in account.purchases] == [("ch_1Ab", "EUR"), ("ch_2Cd", None)]
    assert "line 3: `currency`" in problem
