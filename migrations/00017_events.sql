-- +goose Up
ALTER TABLE deliveries ADD finding_id bigint REFERENCES findings; -- of an event

CREATE TABLE digests (
    project text PRIMARY KEY REFERENCES projects,
    day     date NOT NULL -- of the latest, in UTC
);

-- The findings whose pages a person has seen.
CREATE TABLE opened_findings (
    finding_id bigint PRIMARY KEY REFERENCES findings
);
