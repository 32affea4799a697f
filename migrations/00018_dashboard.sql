-- +goose Up
-- The answer to each form that a browser has sent, for when it sends the form again.
CREATE TABLE sent_forms (
    name   bytea PRIMARY KEY, -- a digest of the form
    answer bytea NOT NULL,    -- encrypted with another digest of it, since it may hold a new password or token
    at     timestamptz NOT NULL
);
CREATE INDEX sent_forms_by_time ON sent_forms (at);

ALTER TABLE projects ADD archived boolean NOT NULL DEFAULT false;

-- The latest look at a project's site, as a visitor or with one account.
CREATE TABLE site_checks (
    project      text NOT NULL REFERENCES projects,
    account      text NOT NULL,
    requested_at timestamptz NOT NULL,
    version      integer NOT NULL DEFAULT 0, -- of the settings that it was made with
    attempt      json,                       -- null until it has been made
    screenshot   bytea,
    PRIMARY KEY (project, account)
);

ALTER TABLE findings ADD regressed boolean NOT NULL DEFAULT false;
UPDATE findings f SET regressed = true WHERE fixed_at IS NULL AND EXISTS (SELECT FROM finding_events WHERE finding_id = f.id AND kind = 'regressed');
CREATE INDEX finding_events_of_runs ON finding_events (finding_id, id) WHERE run_id IS NOT NULL;
