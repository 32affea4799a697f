-- +goose Up
CREATE TABLE scans (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    project      text NOT NULL REFERENCES projects,
    trigger      text NOT NULL,
    actor        text NOT NULL,
    requested_at timestamptz NOT NULL,
    started_at   timestamptz,
    finished_at  timestamptz,
    held_until   timestamptz, -- by the worker that crawls; once it lapses, another starts the scan again
    tries        integer NOT NULL DEFAULT 0,
    coverage     json,
    findings     json,
    failure      text NOT NULL DEFAULT ''
);

CREATE INDEX scans_of_project ON scans (project, id);
CREATE INDEX scans_open ON scans (id) WHERE finished_at IS NULL;
-- One more may wait behind a scan that is under way, which may have begun before a deploy.
CREATE UNIQUE INDEX scans_waiting ON scans (project) WHERE started_at IS NULL;
