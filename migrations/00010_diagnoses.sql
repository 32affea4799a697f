-- +goose Up
-- A diagnosis belongs to one filing, and goes when its ticket is taken back.
CREATE TABLE diagnoses (
    finding_id   bigint PRIMARY KEY REFERENCES tickets ON DELETE CASCADE,
    requested_at timestamptz NOT NULL,
    result       json
);
