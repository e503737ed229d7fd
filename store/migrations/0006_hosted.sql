-- A row for each call to a hosted model that was or may have been billed. It holds no text.
-- It has no key to its conversation, so that erasing one does not give the day's budget back.
CREATE TABLE usage (
    tenant             text NOT NULL REFERENCES tenants,
    id                 uuid NOT NULL DEFAULT gen_random_uuid(),
    conversation       uuid,              -- null, like `turn`, for the judge
    turn               uuid,
    shadow             boolean NOT NULL,
    engine             text NOT NULL,
    model              text NOT NULL,
    prompt             text NOT NULL,     -- its name and version
    result             text NOT NULL DEFAULT 'unanswered',
    input_tokens       integer,           -- with those read from and written to the cache. Null if none were reported
    cache_read_tokens  integer,
    cache_write_tokens integer,
    output_tokens      integer,
    cost_usd           double precision,  -- null where the price is unknown. An estimate where the tokens are null
    budget_usd         double precision NOT NULL,  -- the most that it can cost, until its tokens are known
    called_at          timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (tenant, id)
);
CREATE INDEX ON usage (tenant, turn);
CREATE INDEX ON usage (tenant, conversation);
CREATE INDEX ON usage (tenant, shadow, called_at) INCLUDE (budget_usd);
CALL isolate('usage');

-- The semantic cache: a row for each turn that was given an impersonal answer.
CREATE TABLE answers (
    tenant    text NOT NULL,
    turn      uuid NOT NULL,
    key       text NOT NULL,  -- a digest of the settings, the prompt and the question's gist
    answer    jsonb NOT NULL,
    stored_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (tenant, turn),
    FOREIGN KEY (tenant, turn) REFERENCES turns ON DELETE CASCADE
);
CREATE INDEX ON answers (tenant, key, stored_at);
CREATE INDEX ON answers (tenant, stored_at);
CALL isolate('answers');
