-- A tenant's labelled messages. They are kept so that a release with another method can learn them again.
CREATE TABLE example_sets (
    tenant   text NOT NULL REFERENCES tenants,
    digest   text NOT NULL,  -- a version's settings name it as `taught.digest`
    examples jsonb NOT NULL,
    PRIMARY KEY (tenant, digest)
);
CALL isolate('example_sets');

-- A row for each method, since two releases serve side by side during an upgrade.
CREATE TABLE heads (
    tenant  text NOT NULL,
    digest  text NOT NULL,
    method  text NOT NULL,
    weights bytea NOT NULL,  -- NumPy arrays of numbers and text, never pickles
    PRIMARY KEY (tenant, digest, method),
    FOREIGN KEY (tenant, digest) REFERENCES example_sets ON DELETE CASCADE
);
ALTER TABLE heads ALTER weights SET STORAGE EXTERNAL;  -- weights do not compress
CALL isolate('heads');
