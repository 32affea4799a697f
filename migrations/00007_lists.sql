-- +goose Up
-- PostgreSQL's parser keeps a path or a host as one word, and people search for its parts.
CREATE FUNCTION search_words(text) RETURNS tsvector LANGUAGE sql IMMUTABLE
    RETURN to_tsvector('simple', regexp_replace($1, '[[:punct:]]', ' ', 'g'));
-- Every word must be the start of some word. Text with no word gives null, which matches nothing.
CREATE FUNCTION search_query(text) RETURNS tsquery LANGUAGE sql IMMUTABLE
    RETURN (SELECT string_agg(quote_literal(lexeme) || ':*', ' & ')::tsquery FROM unnest(search_words($1)));

ALTER TABLE findings
    ADD marks   text NOT NULL DEFAULT '', -- the first letter of each attempt's result
    ADD urgency integer NOT NULL GENERATED ALWAYS AS (2 * critical::integer + spot_check::integer) STORED,
    ADD words   tsvector NOT NULL GENERATED ALWAYS AS (
        search_words(id::text || ' ' || title || ' ' || rule || ' ' || source || ' ' || path || ' ' || seen)
    ) STORED;

DROP INDEX findings_by_state;
CREATE INDEX findings_by_state ON findings (project, state, urgency, id);
CREATE INDEX findings_by_reason ON findings (project, state, reason, urgency, id);
CREATE INDEX findings_by_rule ON findings (project, state, rule, urgency, id);
CREATE INDEX findings_by_source ON findings (project, source, id);
CREATE INDEX findings_by_words ON findings USING gin (words) WITH (gin_pending_list_limit = 256);
CREATE INDEX decisions_in_order ON decisions (project, rule, id);

-- Only the triggers below write this tally, so it cannot drift from the findings. One kind of finding may have several
-- rows, which add up: a transaction passes over a row that another holds, so that counting never waits or deadlocks.
CREATE TABLE finding_counts (
    id      bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    project text NOT NULL,
    state   text NOT NULL,
    reason  text NOT NULL,
    rule    text NOT NULL,
    count   integer NOT NULL
) WITH (fillfactor = 50);
CREATE INDEX finding_counts_by_kind ON finding_counts (project, state, reason, rule);
INSERT INTO finding_counts (project, state, reason, rule, count)
    SELECT project, state, reason, rule, count(*) FROM findings GROUP BY 1, 2, 3, 4;

-- +goose StatementBegin
CREATE FUNCTION count_findings() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    kind record;
BEGIN
    FOR kind IN SELECT project, state, reason, rule, TG_ARGV[0]::integer * count(*) AS change FROM changed GROUP BY 1, 2, 3, 4 LOOP
        UPDATE finding_counts SET count = count + kind.change WHERE id = (
            SELECT id FROM finding_counts
            WHERE (project, state, reason, rule) = (kind.project, kind.state, kind.reason, kind.rule)
            LIMIT 1 FOR UPDATE SKIP LOCKED);
        IF NOT FOUND THEN
            INSERT INTO finding_counts (project, state, reason, rule, count)
            VALUES (kind.project, kind.state, kind.reason, kind.rule, kind.change);
        END IF;
    END LOOP;
    RETURN NULL;
END $$;
-- +goose StatementEnd
CREATE TRIGGER count_inserted AFTER INSERT ON findings REFERENCING NEW TABLE AS changed
    FOR EACH STATEMENT EXECUTE FUNCTION count_findings(1);
CREATE TRIGGER count_updated_from AFTER UPDATE ON findings REFERENCING OLD TABLE AS changed
    FOR EACH STATEMENT EXECUTE FUNCTION count_findings('-1');
CREATE TRIGGER count_updated_to AFTER UPDATE ON findings REFERENCING NEW TABLE AS changed
    FOR EACH STATEMENT EXECUTE FUNCTION count_findings(1);
CREATE TRIGGER count_deleted AFTER DELETE ON findings REFERENCING OLD TABLE AS changed
    FOR EACH STATEMENT EXECUTE FUNCTION count_findings('-1');
