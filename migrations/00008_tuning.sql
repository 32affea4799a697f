-- +goose Up

-- An email address can pass to somebody else, so a person is tied to the provider's own name for them.
CREATE TABLE identities (
    issuer  text NOT NULL,
    subject text NOT NULL,
    user_id bigint NOT NULL REFERENCES users ON DELETE CASCADE,
    PRIMARY KEY (issuer, subject),
    UNIQUE (user_id, issuer)
);

-- A copy from the verdict, so that past findings can be routed again under other settings without reading it.
ALTER TABLE findings ADD rule_precision double precision NOT NULL DEFAULT 0;
CREATE INDEX findings_by_time ON findings (project, created_at);
CREATE INDEX submissions_by_time ON submissions (project, at);
