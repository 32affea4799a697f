-- +goose Up
-- What the metrics count is kept here, so that it covers every process and outlives them. As in finding_counts, one
-- counter may have several rows, which add up.
CREATE TABLE counters (
    id      bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    project text NOT NULL,
    metric  text NOT NULL,
    label   text NOT NULL,
    value   bigint NOT NULL
) WITH (fillfactor = 50);
CREATE INDEX counters_by_name ON counters (project, metric, label);
