"""Accounts from a query against a real Postgres."""

import asyncio
import socket
from datetime import date

import pytest

from domain.accounts import Account, Purchase
from domain.backends import SqlQuery
from domain.errors import BadInput, Refused
from domain.settings import parse_settings
from integrations.backends.accounts import look_up
from tests.rig.home import eventually
from tests.rig.postgres import query

ANA = "ana@example.com"
BY_EMAIL = "SELECT * FROM customers WHERE lower(email) = $1"


@pytest.fixture
def find(shop, http):
    shop.execute(
        """CREATE TABLE customers (id int, email text, plan text, roles text[], vip bool, trial_ends_on date);
           INSERT INTO customers VALUES (1, 'Ana@example.com', 'Team', '{admin}', true, '2026-03-01'),
                                        (2, 'bo@example.com', NULL, NULL, false, NULL);
           CREATE TABLE orders (id int, customer int, product text, purchased_at timestamp, amount numeric);
           INSERT INTO orders VALUES (10, 1, 'Café 100%', '2026-02-20 09:30', 1490.00), (11, 1, 'Seat', NULL, 1.250);
           CREATE FUNCTION wipe() RETURNS int LANGUAGE sql AS 'DELETE FROM orders RETURNING 1'"""
    )
    return lambda text, sender=ANA, **settings: look_up(SqlQuery(**query(text, **settings)), sender, http)


async def test_columns_mean_what_they_mean_in_a_file(find):
    text = """SELECT c.*, o.id AS purchase_id, product, purchased_at, amount, 'eur' AS currency  -- one row an order
              FROM customers c LEFT JOIN orders o ON o.customer = c.id
              WHERE lower(email) = $1 AND email LIKE '%.com' ORDER BY o.id;"""
    assert await find(text) == Account(
        addresses=("1", ANA),
        plan="team",
        roles=("admin",),
        vip=True,
        purchases=(
            Purchase(id="10", product="Café 100%", purchased_on=date(2026, 2, 20), amount="1490.00", currency="EUR"),
            Purchase(id="11", product="Seat", amount="1.25", currency="EUR"),
        ),
        details={"trial_ends_on": "2026-03-01"},
    )
    assert await find(text, "bo@example.com") == Account(addresses=("2", "bo@example.com"))


@pytest.mark.parametrize("sender", ["nobody@example.com", "' OR '1'='1", "'; DELETE FROM customers; --", "%", "$2"])
async def test_a_sender_is_only_ever_a_value(find, shop, sender):
    assert await find(BY_EMAIL, sender) is None
    assert shop.execute("SELECT FROM customers").rowcount == 2


@pytest.mark.parametrize(
    "text",
    [
        "DELETE FROM orders RETURNING $1 AS email",
        "WITH gone AS (DELETE FROM orders RETURNING 1) SELECT $1 AS email FROM gone",
        "SELECT $1 AS email, wipe()",
        "SELECT $1 AS email) AS found; COMMIT; DELETE FROM orders; SELECT * FROM (SELECT 1",
    ],
)
async def test_a_query_cannot_write(find, shop, text):
    with pytest.raises(Refused) as refusal:
        await find(text)
    assert refusal.value.permanent
    assert shop.execute("SELECT FROM orders").rowcount == 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("SELECT id, $1 AS email FROM customers", "several customers"),
        ("SELECT * FROM customers WHERE lower(email) <> $1", "is not the sender"),
        ("SELECT $1 AS email, unnest(ARRAY['free', 'team']) AS plan", "differs"),
        ("SELECT plan FROM customers WHERE lower(email) = $1", "needs a column"),
        ("SELECT * FROM customers c JOIN orders ON customer = c.id WHERE lower(email) = $1", "`id` twice"),
        ("SELECT $1 AS email, generate_series(1, 1000000000) AS n", "more than 500 rows"),
        ("SELECT $1 AS email, repeat('x', 1000000) AS notes", "over 20,000 characters"),
        ("SELECT * FROM clients WHERE email = $1", '"clients" does not exist'),
    ],
)
async def test_doubtful_rows_are_refused(find, text, cause):
    with pytest.raises(Refused, match=cause):
        await find(text, statement_seconds=20)


async def test_the_server_stops_a_slow_query(find):
    with pytest.raises(Refused, match="statement timeout") as refusal:
        await find("SELECT $1 AS email, pg_sleep(60)", statement_seconds=0.05)
    assert not refusal.value.permanent


async def test_a_cancelled_query_leaves_no_connection(find, shop):
    def running():
        return shop.execute("SELECT FROM pg_stat_activity WHERE query LIKE '%pg_' || 'sleep(61)%'").rowcount

    task = asyncio.create_task(find("SELECT $1 AS email, pg_sleep(61)", statement_seconds=20))
    await eventually(running)
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
    await eventually(lambda: not running(), 15)


@pytest.mark.parametrize("url", ["postgresql://ana:hunter2@127.0.0.1:{port}/shop", "hunter2", "postgres://a:hunter2%@"])
async def test_a_failed_connection_shows_no_password(http, monkeypatch, url):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        monkeypatch.setenv("SHOP_URL", url.format(port=not_listening.getsockname()[1]))
        with pytest.raises(Refused, match="SHOP_URL") as refusal:
            await look_up(SqlQuery(**query(BY_EMAIL)), ANA, http)
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize(
    "settings",
    [
        {"accounts": query("SELECT * FROM customers")},
        {"tools": [{"name": "flags", "read": query("SELECT * FROM flags")}]},
        {"tools": [{"name": "flags", "personal": False, "read": query(BY_EMAIL)}]},
    ],
)
def test_a_query_takes_the_sender_exactly_when_it_is_personal(settings):
    with pytest.raises(BadInput, match=r"by `\$1`"):
        parse_settings({"id": "shop", "name": "Shop", **settings})
