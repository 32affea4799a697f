-- +goose Up
CREATE TABLE logins (
    project    text NOT NULL REFERENCES projects,
    account    text NOT NULL,
    changed_in integer NOT NULL DEFAULT 0, -- the version of the project that last changed the account
    refusals   integer NOT NULL DEFAULT 0, -- in a row
    refusal    text NOT NULL DEFAULT '',   -- the last of them
    refused_at timestamptz,
    PRIMARY KEY (project, account)
);

ALTER TABLE findings ADD COLUMN bug json; -- null until a run sees the bug; the verdict then stands in
