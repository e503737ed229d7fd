-- Models that came from a folder or from tuning, for workers that have neither.
CREATE TABLE models (
    tenant text NOT NULL REFERENCES tenants,
    name   text NOT NULL,  -- `stored:` and a digest of its files
    PRIMARY KEY (tenant, name)
);
CALL isolate('models');

-- A value ends at 1 GB and is read whole, so files are kept in pieces.
CREATE TABLE model_pieces (
    tenant  text NOT NULL,
    model   text NOT NULL,
    file    text NOT NULL,
    piece   integer NOT NULL,
    content bytea NOT NULL,
    PRIMARY KEY (tenant, model, file, piece),
    FOREIGN KEY (tenant, model) REFERENCES models ON DELETE CASCADE
);
ALTER TABLE model_pieces ALTER content SET STORAGE EXTERNAL;  -- weights do not compress
CALL isolate('model_pieces');

-- Whenever the tenant's settings name `original`, `tuned` serves in its place.
CREATE TABLE tunings (
    tenant   text NOT NULL,
    original text NOT NULL,
    tuned    text NOT NULL,
    PRIMARY KEY (tenant, original),
    FOREIGN KEY (tenant, tuned) REFERENCES models
);
CALL isolate('tunings');
