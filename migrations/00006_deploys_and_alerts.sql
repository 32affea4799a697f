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
