"""Numbered SQL migrations."""

from importlib.resources import files

import psycopg

from domain.errors import Unavailable


def migrations() -> dict[int, str]:
    """File names by number, in order."""
    names = sorted(path.name for path in (files("store") / "migrations").iterdir())
    return {int(name.partition("_")[0]): name for name in names if name.endswith(".sql")}


def migrate(url: str) -> list[str]:
    """Applies what is missing, all or nothing, and returns the names of those files."""
    with psycopg.connect(url, connect_timeout=10) as connection:
        connection.execute("SELECT pg_advisory_xact_lock(hashtext('deskhand.migrate'))")
        connection.execute(
            """CREATE TABLE IF NOT EXISTS schema_migrations (
                   number integer PRIMARY KEY, applied_at timestamptz NOT NULL DEFAULT now())"""
        )
        missing = _missing(connection)
        for number, name in missing.items():
            connection.execute((files("store") / "migrations" / name).read_bytes())
            connection.execute("INSERT INTO schema_migrations (number) VALUES (%s)", [number])
    return list(missing.values())


def require_current(url: str) -> None:
    with psycopg.connect(url, connect_timeout=5) as connection:
        try:
            behind = bool(_missing(connection))
        except psycopg.errors.UndefinedTable:
            behind = True
    if behind:
        raise Unavailable("The database's schema is missing or out of date. Run `deskhand migrate`.")


def _missing(connection: psycopg.Connection) -> dict[int, str]:
    applied = {number for (number,) in connection.execute("SELECT number FROM schema_migrations")}
    return {number: name for number, name in migrations().items() if number not in applied}
