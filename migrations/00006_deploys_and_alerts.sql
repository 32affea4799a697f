-- +goose Up
CREATE TABLE deploys (
    id      bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    project text NOT NULL REFERENCES projects,
    version text NOT NULL,
    actor   text NOT NULL,
    at      timestamptz NOT NULL
);
CREATE INDEX deploys_by_project ON deploys (project, id);

ALTER TABLE runs ADD COLUMN deploy_id bigint NOT NULL DEFAULT 0; -- 0 before the project's first deploy

ALTER TABLE findings
    ADD COLUMN sightings json,
    ADD COLUMN recheck   json,
    ADD COLUMN fixed_at  timestamptz;

CREATE TABLE scheduled_checks (
    project text PRIMARY KEY REFERENCES projects,
    at      timestamptz NOT NULL -- of the latest
);
