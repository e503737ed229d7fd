-- The rows of the tools that read a file. An apply replaces them all in its one transaction.
CREATE TABLE tool_rows (
    tenant   text NOT NULL,
    version  integer NOT NULL,  -- of that apply. They also serve later versions that tuning makes
    tool     text NOT NULL,
    address  text NOT NULL,  -- a row for each address of its customer, or '' if it is for everyone
    position integer NOT NULL,
    passage  jsonb NOT NULL,
    PRIMARY KEY (tenant, tool, address, position),
    FOREIGN KEY (tenant, version) REFERENCES tenant_versions
);
CALL isolate('tool_rows');
