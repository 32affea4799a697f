-- Documents are json and not jsonb, which refuses the NUL characters that pages and finders can send.
-- Whatever a query needs from a document has a column of its own.

-- +goose Up
CREATE TABLE projects (
    slug    text PRIMARY KEY,
    version integer NOT NULL
);

CREATE TABLE project_versions (
    slug     text NOT NULL REFERENCES projects,
    version  integer NOT NULL,
    settings json NOT NULL, -- with the secrets masked
    sealed   bytea,         -- the whole project, encrypted; null if it has no secrets
    author   text NOT NULL,
    at       timestamptz NOT NULL,
    PRIMARY KEY (slug, version)
);

CREATE TABLE findings (
    id              bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    project         text NOT NULL REFERENCES projects,
    state           text NOT NULL
        CHECK (state IN ('pending', 'rejected', 'suspect', 'queued', 'filed', 'dismissed', 'fixed', 'merged')),
    duplicate_of    bigint REFERENCES findings,
    ever_reproduced boolean NOT NULL,
    created_at      timestamptz NOT NULL,
    judged_at       timestamptz,
    bound_check     json NOT NULL,
    verdict         json NOT NULL,
    -- Copies from the two documents, so that a list reads neither.
    title           text NOT NULL,
    source          text NOT NULL,
    rule            text NOT NULL,
    oracle          text NOT NULL,
    route           text NOT NULL,
    reason          text NOT NULL,
    outcome         text NOT NULL,
    grade           text NOT NULL,
    critical        boolean NOT NULL,
    k               integer NOT NULL,
    n               integer NOT NULL,
    score           double precision NOT NULL,
    seen            text NOT NULL,
    path            text NOT NULL,
    screenshot      text NOT NULL
);
CREATE INDEX findings_by_project ON findings (project, id);
CREATE INDEX findings_by_state ON findings (project, state, critical, id);
CREATE INDEX findings_by_agent ON findings (project, rule) WHERE oracle = 'agent';

CREATE TABLE submissions (
    id              bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    finding_id      bigint NOT NULL REFERENCES findings,
    project         text NOT NULL REFERENCES projects,
    source          text NOT NULL,
    actor           text NOT NULL,
    idempotency_key text NOT NULL,
    body            bytea NOT NULL,
    at              timestamptz NOT NULL
);
CREATE INDEX submissions_by_finding ON submissions (finding_id);
CREATE UNIQUE INDEX submissions_by_key ON submissions (project, actor, idempotency_key) WHERE idempotency_key <> '';

CREATE TABLE runs (
    id              bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    finding_id      bigint NOT NULL REFERENCES findings,
    trigger         text NOT NULL,
    deploy          text NOT NULL,
    requested_at    timestamptz NOT NULL,
    failures        integer NOT NULL DEFAULT 0,
    held_until      timestamptz, -- set while a worker is replaying it
    progress        json,
    verdict         json,
    evidence_folder text NOT NULL DEFAULT '',
    finished_at     timestamptz
);
CREATE INDEX runs_by_finding ON runs (finding_id, id);
CREATE INDEX runs_held ON runs (held_until) WHERE held_until IS NOT NULL;
CREATE UNIQUE INDEX runs_open ON runs (finding_id) WHERE finished_at IS NULL;

CREATE TABLE decisions (
    id              bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    finding_id      bigint NOT NULL REFERENCES findings,
    project         text NOT NULL REFERENCES projects,
    rule            text NOT NULL,
    source          text NOT NULL,
    choice          text NOT NULL CHECK (choice IN ('approve', 'false_positive', 'wont_fix')),
    cause           text NOT NULL,
    note            text NOT NULL,
    counts_for_rule boolean NOT NULL,
    decided_by      text NOT NULL,
    decided_at      timestamptz NOT NULL,
    undone_at       timestamptz
);
CREATE UNIQUE INDEX decisions_standing ON decisions (finding_id) WHERE undone_at IS NULL;
-- Records are counted from these two indexes alone, so there is no tally that could drift.
CREATE INDEX decisions_by_rule ON decisions (project, rule, choice) WHERE undone_at IS NULL AND counts_for_rule;
CREATE INDEX decisions_by_source ON decisions (project, source, choice) WHERE undone_at IS NULL;

CREATE TABLE tickets (
    finding_id bigint PRIMARY KEY REFERENCES findings,
    key        text NOT NULL,
    url        text NOT NULL,
    status     text NOT NULL,
    automatic  boolean NOT NULL,
    filed_at   timestamptz NOT NULL
);

CREATE TABLE finding_events (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    finding_id bigint NOT NULL REFERENCES findings,
    kind       text NOT NULL,
    actor      text NOT NULL,
    detail     text NOT NULL,
    state      text NOT NULL,
    run_id     bigint REFERENCES runs,
    at         timestamptz NOT NULL
);
CREATE INDEX finding_events_by_finding ON finding_events (finding_id, id);
