"""Row-level security, which holds even for a query that forgets its tenant."""

import psycopg
import pytest

from store import schema


def tables(servers):
    with psycopg.connect(servers.admin_url) as admin:
        return dict(
            admin.execute(
                """SELECT relname, relrowsecurity FROM pg_class
                   WHERE relnamespace = 'public'::regnamespace AND relkind = 'r' AND relname <> 'schema_migrations'"""
            ).fetchall()
        )


async def test_every_table_has_row_level_security(servers):
    assert set(tables(servers).values()) == {True}


async def test_an_unfiltered_query_sees_only_its_own_tenant(new_tenant, servers):
    ours, theirs = await new_tenant(), await new_tenant()
    await ours.ask()
    await theirs.ask()
    async with ours.transaction() as tx:
        seen = {row["tenant"] for table in tables(servers) for row in await tx.rows(f"SELECT tenant FROM {table}")}
        assert seen == {ours.id}
        assert await tx.execute("DELETE FROM messages WHERE tenant = %(other)s", other=theirs.id) == 0


async def test_a_row_cannot_be_written_for_another_tenant(new_tenant):
    ours, theirs = await new_tenant(), await new_tenant()
    with pytest.raises(psycopg.errors.InsufficientPrivilege):
        async with ours.transaction() as tx:
            await tx.execute("INSERT INTO api_keys VALUES (%(other)s, 'id', 'digest')", other=theirs.id)


async def test_a_connection_keeps_no_tenant_after_its_transaction(tenant, servers):
    with psycopg.connect(servers.database_url) as connection:
        connection.execute("SELECT set_config('deskhand.tenant', %s, true)", [tenant.id])
        assert connection.execute("SELECT FROM documents").rowcount > 0
        connection.commit()
        assert connection.execute("SELECT FROM documents").rowcount == 0


async def test_migrating_again_changes_nothing(servers):
    assert schema.migrate(servers.admin_url) == []
