-- +goose Up
ALTER TABLE decisions ADD source_rule text NOT NULL DEFAULT ''; -- agent:SOURCE, where the finding was backed
CREATE INDEX decisions_by_source_rule ON decisions (project, source_rule, id) WHERE source_rule <> '';

-- +goose StatementBegin
CREATE OR REPLACE FUNCTION tally_decisions() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    sign integer := TG_ARGV[0];
BEGIN
    INSERT INTO rule_records AS r
    SELECT project, vote.rule, vote.condition,
        sign * count(*) FILTER (WHERE choice = 'approve'),
        sign * count(*) FILTER (WHERE choice = 'false_positive'),
        sign * count(*) FILTER (WHERE choice = 'wont_fix'),
        max(decided_at)
    FROM changed d, LATERAL (SELECT d.rule, d.condition UNION ALL SELECT d.source_rule, '' WHERE d.source_rule <> '') vote
    WHERE undone_at IS NULL AND counts_for_rule GROUP BY project, vote.rule, vote.condition
    ON CONFLICT (project, rule, md5(condition)) DO UPDATE SET
        confirmed = r.confirmed + excluded.confirmed,
        false_positive = r.false_positive + excluded.false_positive,
        wont_fix = r.wont_fix + excluded.wont_fix,
        last_decided_at = greatest(r.last_decided_at, excluded.last_decided_at);
    -- An undo sends its finding back to wait, with a score that may be stale even if the decision never counted.
    INSERT INTO rescorings (project, rule)
    SELECT DISTINCT project, vote.rule FROM changed d, LATERAL (VALUES (d.rule), (d.source_rule)) vote (rule)
    WHERE vote.rule <> '' AND (counts_for_rule OR undone_at IS NOT NULL);
    RETURN NULL;
END $$;
-- +goose StatementEnd

CREATE INDEX findings_with_no_rule ON findings (project, ((rule_precision * 10000)::integer), id)
    WHERE state = 'suspect' AND oracle = 'agent' AND reason = 'score';
