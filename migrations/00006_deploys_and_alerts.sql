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

CREATE TABLE alerts (
    id              bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    project         text NOT NULL REFERENCES projects,
    rule            text NOT NULL,
    surface         text NOT NULL,
    summary         text NOT NULL,
    details         json NOT NULL,
    raised_at       timestamptz NOT NULL,
    remind_at       timestamptz, -- null once the reminder has been dealt with
    acknowledged_by text NOT NULL,
    acknowledged_at timestamptz
);
CREATE INDEX alerts_by_project ON alerts (project, id);
CREATE INDEX alerts_by_time ON alerts (project, raised_at);
CREATE INDEX alerts_open ON alerts (project, id) WHERE acknowledged_at IS NULL;
CREATE INDEX alerts_to_remind ON alerts (remind_at) WHERE remind_at IS NOT NULL AND acknowledged_at IS NULL;

CREATE TABLE alert_findings (
    finding_id bigint PRIMARY KEY REFERENCES findings,
    alert_id   bigint NOT NULL REFERENCES alerts,
    at         timestamptz NOT NULL
);
CREATE INDEX alert_findings_by_alert ON alert_findings (alert_id);

CREATE TABLE deliveries (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    project     text NOT NULL REFERENCES projects,
    alert_id    bigint REFERENCES alerts, -- null for a test
    message_id  text NOT NULL,
    medium      text NOT NULL,
    address     text NOT NULL, -- masked, if it is a secret
    purpose     text NOT NULL,
    status      text NOT NULL,
    tries       integer NOT NULL,
    problem     text NOT NULL,
    created_at  timestamptz NOT NULL,
    tried_at    timestamptz,
    next_try_at timestamptz
);
CREATE INDEX deliveries_by_alert ON deliveries (alert_id);
CREATE INDEX deliveries_due ON deliveries (next_try_at) WHERE next_try_at IS NOT NULL;
-- By a digest, since an address can be longer than an index entry.
CREATE INDEX deliveries_by_address ON deliveries (project, md5(address), tried_at) WHERE tried_at IS NOT NULL;
