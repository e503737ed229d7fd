-- Knowledge is not versioned with the settings: a change of audience must take effect at once.
CREATE TABLE documents (
    tenant     text NOT NULL REFERENCES tenants,
    key        bigint GENERATED ALWAYS AS IDENTITY,
    source     text NOT NULL,
    id         text NOT NULL,
    title      text NOT NULL,
    url        text,
    visibility text NOT NULL CHECK (visibility IN ('public', 'customer_internal', 'agent_internal')),
    plans      text[] NOT NULL,
    roles      text[] NOT NULL,
    locale     text,
    version    text,
    digest     text NOT NULL,
    PRIMARY KEY (tenant, key),
    UNIQUE (tenant, source, id)
);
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

-- What is searched: pieces of a section that fit the encoder.
CREATE TABLE chunks (
    tenant    text NOT NULL,
    document  bigint NOT NULL,
    chunk     integer NOT NULL,
    section   integer NOT NULL,
    length    integer NOT NULL,  -- in terms
    embedding vector NOT NULL,
    text      text NOT NULL,
    PRIMARY KEY (tenant, document, chunk),
    FOREIGN KEY (tenant, document) REFERENCES documents ON DELETE CASCADE
);
ALTER TABLE chunks ALTER embedding SET STORAGE MAIN;  -- a scan then fetches no second row for each vector
CALL isolate('chunks');

-- BM25's inverted index. Postgres's own ranking has no inverse document frequency,
-- and under row-level security its planner ignores a GIN index.
CREATE TABLE postings (
    tenant   text NOT NULL,
    term     text NOT NULL,
    document bigint NOT NULL,
    chunk    integer NOT NULL,
    count    integer NOT NULL,
    length   integer NOT NULL,
    FOREIGN KEY (tenant, document) REFERENCES documents ON DELETE CASCADE
);
CREATE INDEX ON postings (tenant, term) INCLUDE (document, chunk, count, length);
CREATE INDEX ON postings (tenant, document);
CALL isolate('postings');
