"""One read-only query against a tenant's own Postgres."""

import asyncio
from typing import Any

import psycopg

from domain.backends import SqlQuery
from domain.errors import Refused, Unavailable
from integrations.backends.answers import read_json
from integrations.environment import secret

MAX_ROW_CHARACTERS = 20_000
_CONNECT_SECONDS = 5

# The event loop holds a task only weakly, and a cancelled query outlives its caller.
_running: set[asyncio.Task[list[str]]] = set()


async def select(source: SqlQuery, service: str, sender: str | None, limit: int) -> list[dict[str, Any]]:
    """The first rows, with the values that they would have in a JSONL file."""
    task = asyncio.create_task(_select(source, service, sender, limit))
    _running.add(task)
    task.add_done_callback(_running.discard)
    try:
        # Once cancelled, psycopg waits seconds for the server to agree. The caller must not wait with it.
        rows = await asyncio.shield(task)
    finally:
        task.cancel()
    if any(len(row) > MAX_ROW_CHARACTERS for row in rows):
        raise Refused(f"{service} gave a row of over {MAX_ROW_CHARACTERS:,} characters.", permanent=True)
    return [read_json(service, row) for row in rows]


async def _select(source: SqlQuery, service: str, sender: str | None, limit: int) -> list[str]:
    # With a bound limit there is always a parameter, and then Postgres takes one statement only.
    values = [limit] if sender is None else [sender, limit]
    query = (
        f"SELECT left(to_json(found.*)::text, {MAX_ROW_CHARACTERS + 1}) "
        f"FROM (\n{source.query.rstrip('; ')}\n) AS found LIMIT ${len(values)}"
    )
    begin = f"BEGIN READ ONLY; SET LOCAL statement_timeout = {round(source.statement_seconds * 1000)}"
    try:
        connection = await _connect(source, service)
        try:
            await connection.execute(begin)
            return [row for (row,) in await (await connection.execute(query, values)).fetchall()]
        finally:
            await connection.close()  # Nothing is ever committed.
    except psycopg.Error as error:
        cause = error.diag.message_primary or type(error).__name__
        raise Refused(f"{service} failed: {cause}", permanent=not isinstance(error, psycopg.OperationalError)) from None


async def _connect(source: SqlQuery, service: str) -> psycopg.AsyncConnection[tuple[Any, ...]]:
    # These errors can quote the address, and so its password.
    try:
        return await psycopg.AsyncConnection.connect(
            secret(source.url_env),
            autocommit=True,
            cursor_factory=psycopg.AsyncRawCursor,
            connect_timeout=_CONNECT_SECONDS,
            client_encoding="utf8",
            fallback_application_name="deskhand",
        )
    except Unavailable as error:
        raise Refused(f"{service} was not run: {error}") from None
    except (psycopg.ProgrammingError, UnicodeError):
        raise Refused(f"The secret {source.url_env} is not a Postgres address.", permanent=True) from None
    except psycopg.Error:
        raise Refused(f"{service} could not connect. Check the server and login in {source.url_env}.") from None
