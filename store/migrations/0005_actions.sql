-- A turn's request for an action. `id` is its idempotency key.
CREATE TABLE deeds (
    tenant       text NOT NULL,
    id           uuid NOT NULL DEFAULT gen_random_uuid(),
    turn         uuid NOT NULL,
    conversation uuid NOT NULL,
    live         boolean NOT NULL,
    action       text NOT NULL,
    addresses    text[] NOT NULL,  -- all of the customer's, so that a limit holds whichever they write from
    purchase     text NOT NULL,
    "order"      jsonb NOT NULL,
    status       text NOT NULL,
    claims       integer NOT NULL DEFAULT 0,  -- attempts that began and are not known to have failed
    words        text NOT NULL,
    reference    text,
    owed         boolean NOT NULL DEFAULT false,  -- neither the customer nor staff have been told
    changed_at   timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (tenant, id),
    UNIQUE (tenant, turn),
    FOREIGN KEY (tenant, turn) REFERENCES turns ON DELETE CASCADE
);
CREATE INDEX ON deeds (tenant, conversation);
CREATE INDEX ON deeds (tenant, action, changed_at);
CALL isolate('deeds');

CREATE TABLE corrections (
    tenant    text NOT NULL REFERENCES tenants,
    id        uuid NOT NULL DEFAULT gen_random_uuid(),
    customer  text,  -- null for everyone
    question  text NOT NULL,
    embedding vector NOT NULL,
    answer    text NOT NULL,
    made_at   timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (tenant, id)
);
CREATE INDEX ON corrections (tenant, customer);
CALL isolate('corrections');
