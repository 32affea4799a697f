-- +goose Up
ALTER TABLE findings
    ADD spot_check boolean NOT NULL DEFAULT false,
    ADD spot_turn  integer NOT NULL DEFAULT 0; -- its place among its rule's candidates for a spot check
CREATE INDEX findings_by_spot_turn ON findings (project, rule, spot_turn) WHERE spot_turn > 0;
CREATE INDEX findings_to_rescore ON findings (project, rule, state, id)
    WHERE state IN ('queued', 'suspect') OR state = 'rejected' AND reason = 'rule_off';

CREATE INDEX tickets_automatic ON tickets (filed_at) WHERE automatic;

ALTER TABLE decisions
    ADD condition text NOT NULL DEFAULT '', -- of the rule as it judged the finding; empty for agent judgment
    ADD selectors text NOT NULL DEFAULT ''; -- a hash of the observations that the bundle supplied
DROP INDEX decisions_by_rule;
CREATE INDEX decisions_by_rule ON decisions (project, rule, md5(condition), id) WHERE undone_at IS NULL AND counts_for_rule;
CREATE INDEX decisions_approving_selectors ON decisions (project, rule, selectors)
    WHERE undone_at IS NULL AND counts_for_rule AND choice = 'approve';

-- Only the triggers below write this tally, so it cannot drift from the decisions.
CREATE TABLE rule_records (
    project         text NOT NULL REFERENCES projects,
    rule            text NOT NULL,
    condition       text NOT NULL,
    confirmed       integer NOT NULL,
    false_positive  integer NOT NULL,
    wont_fix        integer NOT NULL,
    last_decided_at timestamptz NOT NULL
);
CREATE UNIQUE INDEX rule_records_by_condition ON rule_records (project, rule, md5(condition));

-- A request to rescore waiting findings commits with the change that calls for it, and stays until it is done.
CREATE TABLE rescorings (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    project    text NOT NULL REFERENCES projects,
    rule       text NOT NULL, -- empty for every rule
    held_until timestamptz NOT NULL DEFAULT now()
);

-- +goose StatementBegin
CREATE FUNCTION tally_decisions() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    sign integer := TG_ARGV[0];
BEGIN
    INSERT INTO rule_records AS r
    SELECT project, rule, condition,
        sign * count(*) FILTER (WHERE choice = 'approve'),
        sign * count(*) FILTER (WHERE choice = 'false_positive'),
        sign * count(*) FILTER (WHERE choice = 'wont_fix'),
        max(decided_at)
    FROM changed WHERE undone_at IS NULL AND counts_for_rule GROUP BY project, rule, condition
    ON CONFLICT (project, rule, md5(condition)) DO UPDATE SET
        confirmed = r.confirmed + excluded.confirmed,
        false_positive = r.false_positive + excluded.false_positive,
        wont_fix = r.wont_fix + excluded.wont_fix,
        last_decided_at = greatest(r.last_decided_at, excluded.last_decided_at);
    -- An undo sends its finding back to wait, with a score that may be stale even if the decision never counted.
    INSERT INTO rescorings (project, rule)
    SELECT DISTINCT project, rule FROM changed WHERE rule <> '' AND (counts_for_rule OR undone_at IS NOT NULL);
    RETURN NULL;
END $$;
-- +goose StatementEnd
CREATE TRIGGER tally_inserted AFTER INSERT ON decisions REFERENCING NEW TABLE AS changed
    FOR EACH STATEMENT EXECUTE FUNCTION tally_decisions('+1');
CREATE TRIGGER tally_updated_from AFTER UPDATE ON decisions REFERENCING OLD TABLE AS changed
    FOR EACH STATEMENT EXECUTE FUNCTION tally_decisions('-1');
CREATE TRIGGER tally_updated_to AFTER UPDATE ON decisions REFERENCING NEW TABLE AS changed
    FOR EACH STATEMENT EXECUTE FUNCTION tally_decisions('+1');
CREATE TRIGGER tally_deleted AFTER DELETE ON decisions REFERENCING OLD TABLE AS changed
    FOR EACH STATEMENT EXECUTE FUNCTION tally_decisions('-1');

CREATE TABLE outages (
    project text PRIMARY KEY REFERENCES projects,
    since   timestamptz NOT NULL,
    message text NOT NULL
);

CREATE TABLE samples (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    project    text NOT NULL REFERENCES projects,
    reason     text NOT NULL,    -- empty for every reason
    population integer NOT NULL, -- the rejected findings that it was drawn from
    drawn_by   text NOT NULL,
    drawn_at   timestamptz NOT NULL
);
CREATE INDEX samples_by_project ON samples (project, id);

CREATE TABLE sampled_findings (
    sample_id  bigint NOT NULL REFERENCES samples,
    position   integer NOT NULL,
    finding_id bigint NOT NULL REFERENCES findings,
    reason     text NOT NULL, -- why it stood rejected when it was drawn
    PRIMARY KEY (sample_id, position)
);
