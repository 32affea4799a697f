-- +goose Up
ALTER TABLE findings ADD COLUMN kept_apart boolean NOT NULL DEFAULT false;
CREATE INDEX findings_by_lead ON findings (duplicate_of, id) WHERE duplicate_of IS NOT NULL;

CREATE TABLE fingerprints (
    finding_id  bigint NOT NULL REFERENCES findings,
    likeness    text NOT NULL,
    fingerprint text NOT NULL,
    project     text NOT NULL,
    PRIMARY KEY (finding_id, likeness, fingerprint)
);
CREATE INDEX fingerprints_by_value ON fingerprints (project, fingerprint, likeness, finding_id);

-- A contradiction has two rows, one for each side.
CREATE TABLE contradictions (
    finding_id  bigint NOT NULL REFERENCES findings,
    other_id    bigint NOT NULL REFERENCES findings,
    observation text NOT NULL,
    claim       json NOT NULL,
    replayed    boolean NOT NULL DEFAULT false,
    settlement  text NOT NULL DEFAULT '',
    opened_at   timestamptz NOT NULL,
    PRIMARY KEY (finding_id, other_id)
);

CREATE TABLE memories (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    project     text NOT NULL REFERENCES projects,
    reason      text NOT NULL CHECK (reason IN ('memory', 'flaky_selector')),
    finding_id  bigint NOT NULL REFERENCES findings,
    fingerprint text NOT NULL DEFAULT '', -- of the selector
    selector    text NOT NULL DEFAULT '',
    surfaces    json,
    created_at  timestamptz NOT NULL,
    ended_at    timestamptz -- when it was forgotten, or its decision undone
);
CREATE INDEX memories_by_project ON memories (project, id) WHERE ended_at IS NULL;
CREATE INDEX memories_by_fingerprint ON memories (project, fingerprint) WHERE ended_at IS NULL;
CREATE INDEX memories_by_finding ON memories (finding_id) WHERE ended_at IS NULL;

CREATE TABLE memory_hits (
    memory_id  bigint NOT NULL REFERENCES memories,
    finding_id bigint NOT NULL REFERENCES findings,
    hits       integer NOT NULL,
    last_at    timestamptz NOT NULL,
    PRIMARY KEY (memory_id, finding_id)
);
CREATE INDEX memory_hits_by_finding ON memory_hits (finding_id);
