-- Wherever base_url is empty, it stands for the project's own, which may move.

-- +goose Up
ALTER TABLE projects ADD base_url text NOT NULL DEFAULT '';
UPDATE projects p SET base_url = coalesce(v.settings->>'base_url', '') FROM project_versions v WHERE (v.slug, v.version) = (p.slug, p.version);

ALTER TABLE findings
    ADD environment text NOT NULL DEFAULT 'default',
    ADD base_url    text NOT NULL DEFAULT '',
    ADD compared    text NOT NULL DEFAULT ''; -- the result on the baseline
CREATE INDEX findings_by_site ON findings (project, base_url, state, urgency, id) WHERE base_url <> '';
CREATE INDEX findings_by_environment ON findings (project, environment, state, urgency, id) WHERE base_url <> '';

ALTER TABLE deploys ADD environment text NOT NULL DEFAULT 'default', ADD base_url text NOT NULL DEFAULT '';
DROP INDEX deploys_by_project;
CREATE INDEX deploys_by_site ON deploys (project, base_url, id);

ALTER TABLE outages
    ADD environment text NOT NULL DEFAULT 'default',
    ADD base_url    text NOT NULL DEFAULT '',
    DROP CONSTRAINT outages_pkey,
    ADD PRIMARY KEY (project, base_url);

ALTER TABLE scans ADD environment text NOT NULL DEFAULT 'default', ADD base_url text NOT NULL DEFAULT '';
DROP INDEX scans_waiting;
CREATE UNIQUE INDEX scans_waiting ON scans (project, base_url) WHERE started_at IS NULL;
