CREATE EXTENSION IF NOT EXISTS vector;

-- Every query runs as this role. It owns no table, so it cannot bypass row-level security.
-- Roles belong to the whole server, so another database or an administrator may have made it already.
DO $$
BEGIN
    IF NOT EXISTS (SELECT FROM pg_roles WHERE rolname = 'deskhand_app') THEN
        CREATE ROLE deskhand_app NOLOGIN NOBYPASSRLS;
        GRANT deskhand_app TO CURRENT_USER;
    END IF;
    EXECUTE format('GRANT USAGE ON SCHEMA %I TO deskhand_app', current_schema());
END $$;

GRANT SELECT ON schema_migrations TO deskhand_app;

-- Opens a table with a `tenant` column to the application, one tenant at a time.
-- A setting that has been local to a transaction reads as '' afterwards, hence the nullif.
CREATE PROCEDURE isolate(name regclass) LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('ALTER TABLE %s ENABLE ROW LEVEL SECURITY', name);
    EXECUTE format(
        $policy$CREATE POLICY own_tenant ON %s
                USING (tenant = (SELECT nullif(current_setting('deskhand.tenant', true), '')))$policy$,
        name);
    EXECUTE format('GRANT SELECT, INSERT, UPDATE, DELETE ON %s TO deskhand_app', name);
END $$;

CREATE TABLE tenants (
    tenant  text PRIMARY KEY,
    version integer NOT NULL  -- the one that is serving
);
CALL isolate('tenants');

-- The only read across tenants, for the sweep and for operators' lists.
CREATE FUNCTION tenant_ids() RETURNS SETOF text LANGUAGE sql STABLE SECURITY DEFINER
BEGIN ATOMIC
    SELECT tenant FROM tenants ORDER BY tenant;
END;
REVOKE ALL ON FUNCTION tenant_ids() FROM PUBLIC;
GRANT EXECUTE ON FUNCTION tenant_ids() TO deskhand_app;

CREATE TABLE tenant_versions (
    tenant     text NOT NULL REFERENCES tenants,
    version    integer NOT NULL,
    settings   jsonb NOT NULL,
    applied_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (tenant, version)
);
CALL isolate('tenant_versions');

-- A row for each address that names a customer.
CREATE TABLE accounts (
    tenant  text NOT NULL,
    version integer NOT NULL,
    address text NOT NULL,
    account jsonb NOT NULL,
    PRIMARY KEY (tenant, version, address),
    FOREIGN KEY (tenant, version) REFERENCES tenant_versions
);
CALL isolate('accounts');

CREATE TABLE api_keys (
    tenant     text NOT NULL REFERENCES tenants,
    id         text NOT NULL,
    digest     bytea NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    revoked_at timestamptz,
    PRIMARY KEY (tenant, id),
    UNIQUE (tenant, digest)
);
CALL isolate('api_keys');
