-- Which encoder's vectors are searched, and which one the settings ask for. They differ during a re-index.
CREATE TABLE indexes (
    tenant  text PRIMARY KEY REFERENCES tenants,
    serving jsonb NOT NULL,
    wanted  jsonb NOT NULL
);
CALL isolate('indexes');

CREATE TABLE sources (
    tenant        text NOT NULL REFERENCES tenants,
    name          text NOT NULL,
    recipe        text NOT NULL,  -- a digest of all that shapes its documents, besides their content
    started_at    timestamptz,    -- of the latest sync, which alone may write
    finished_at   timestamptz,
    synced_at     timestamptz,    -- when a listing last ran to its end
    error         text,
    report        jsonb NOT NULL DEFAULT '{}',
    offered_token text,           -- from a webhook's handshake
    PRIMARY KEY (tenant, name)
);
CALL isolate('sources');

-- Knowledge is not versioned with the settings: a change of audience must take effect at once.
CREATE TABLE documents (
    tenant     text NOT NULL,
    key        bigint GENERATED ALWAYS AS IDENTITY,
    source     text NOT NULL,
    id         text NOT NULL,
    title      text NOT NULL,
    url        text,
    address    text,              -- the URL as links are compared with it
    type       text NOT NULL,
    visibility text NOT NULL CHECK (visibility IN ('public', 'customer_internal', 'agent_internal')),
    ceiling    text NOT NULL,
    plans      text[] NOT NULL,
    roles      text[] NOT NULL,
    locale     text,
    version    text,
    updated_at timestamptz,
    publish_at timestamptz,
    flaws      text[] NOT NULL,
    sketch     integer[] NOT NULL,  -- for finding near-duplicates, and empty if there is no text
    digest     text NOT NULL,
    recipe     text NOT NULL,
    stamp      text NOT NULL,
    PRIMARY KEY (tenant, key),
    UNIQUE (tenant, source, id),
    FOREIGN KEY (tenant, source) REFERENCES sources ON DELETE CASCADE
);
CREATE INDEX ON documents (tenant, address);
CALL isolate('documents');

-- What a writer is handed.
CREATE TABLE sections (
    tenant   text NOT NULL,
    document bigint NOT NULL,
    section  integer NOT NULL,
    headings text[] NOT NULL,
    text     text NOT NULL,
    PRIMARY KEY (tenant, document, section),
    FOREIGN KEY (tenant, document) REFERENCES documents ON DELETE CASCADE
);
CALL isolate('sections');

-- What is searched: windows of a section that fit the encoder.
CREATE TABLE chunks (
    tenant   text NOT NULL,
    document bigint NOT NULL,
    chunk    bigint NOT NULL,   -- a hash of the text, so that an edit elsewhere in the document keeps its vector
    section  integer NOT NULL,
    length   integer NOT NULL,  -- in terms
    text     text NOT NULL,
    PRIMARY KEY (tenant, document, chunk) INCLUDE (length),
    FOREIGN KEY (tenant, document) REFERENCES documents ON DELETE CASCADE
);
CALL isolate('chunks');

CREATE TABLE embeddings (
    tenant    text NOT NULL,
    document  bigint NOT NULL,
    chunk     bigint NOT NULL,
    space     text NOT NULL,
    embedding vector NOT NULL,
    PRIMARY KEY (tenant, document, chunk, space),
    FOREIGN KEY (tenant, document, chunk) REFERENCES chunks ON DELETE CASCADE
);
ALTER TABLE embeddings ALTER embedding SET STORAGE MAIN;  -- a scan then fetches no second row for each vector
CALL isolate('embeddings');

-- BM25's inverted index. Postgres's own ranking has no inverse document frequency,
-- and under row-level security its planner ignores a GIN index.
CREATE TABLE postings (
    tenant   text NOT NULL,
    term     text NOT NULL,
    document bigint NOT NULL,
    chunk    bigint NOT NULL,
    count    integer NOT NULL,
    length   integer NOT NULL,
    FOREIGN KEY (tenant, document) REFERENCES documents ON DELETE CASCADE
);
CREATE INDEX ON postings (tenant, term) INCLUDE (document, chunk, count, length);
CREATE INDEX ON postings (tenant, document);
CALL isolate('postings');

-- Until autovacuum comes round, the planner would take a newly indexed tenant for an empty one.
CREATE FUNCTION analyze_knowledge() RETURNS void LANGUAGE plpgsql SECURITY DEFINER SET search_path FROM CURRENT AS $$
BEGIN
    ANALYZE (SKIP_LOCKED) documents (tenant, key), chunks (tenant, document), embeddings (tenant, document, space),
                          postings (tenant, term, document);
END $$;
REVOKE ALL ON FUNCTION analyze_knowledge() FROM PUBLIC;
GRANT EXECUTE ON FUNCTION analyze_knowledge() TO deskhand_app;
