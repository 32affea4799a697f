-- +goose Up
-- The precisions of its rule, from one up to the other, at which a waiting finding keeps its route. A decision rewrites
-- only the findings whose range it has left. Every precision lies outside the default.
ALTER TABLE findings
    ADD precision_from double precision NOT NULL DEFAULT 2,
    ADD precision_to   double precision NOT NULL DEFAULT 2;
CREATE INDEX findings_by_precision_from ON findings (project, rule, precision_from) WHERE state IN ('queued', 'suspect') AND precision_from > 0;
CREATE INDEX findings_by_precision_to ON findings (project, rule, precision_to) WHERE state IN ('queued', 'suspect') AND precision_to <= 1;
ALTER TABLE rescorings ADD moved boolean NOT NULL DEFAULT false; -- the routes are right, and only the stored numbers are behind

-- Each source of a finding once, so that reading a finding does not read every report of it.
CREATE TABLE finding_sources (
    finding_id bigint NOT NULL REFERENCES findings,
    source     text NOT NULL,
    first_id   bigint NOT NULL -- of its first submission
);
CREATE UNIQUE INDEX finding_sources_once ON finding_sources (finding_id, md5(source));
CREATE INDEX finding_sources_in_order ON finding_sources (finding_id, first_id);
INSERT INTO finding_sources SELECT finding_id, source, min(id) FROM submissions GROUP BY 1, 2;

-- The first sources of a finding, and of the first findings that have joined it.
CREATE FUNCTION sources_of(lead bigint) RETURNS text[] LANGUAGE sql STABLE RETURN ARRAY(
    SELECT source FROM unnest(lead || ARRAY(SELECT id FROM findings WHERE duplicate_of = lead ORDER BY id LIMIT 200)) member,
        LATERAL (SELECT source, first_id FROM finding_sources WHERE finding_id = member ORDER BY first_id LIMIT 50) own
    GROUP BY source ORDER BY min(first_id) LIMIT 50);

-- Only the triggers below write the sources, which a search reads too.
ALTER TABLE findings ADD sources text[] NOT NULL DEFAULT '{}', DROP words;
UPDATE findings SET sources = sources_of(id);
CREATE FUNCTION joined(text[]) RETURNS text LANGUAGE sql IMMUTABLE RETURN left(array_to_string($1, ' '), 5000);
ALTER TABLE findings ADD words tsvector NOT NULL GENERATED ALWAYS AS (
    search_words(id::text || ' ' || title || ' ' || rule || ' ' || source || ' ' || joined(sources) || ' ' || path || ' ' || seen)
) STORED;
CREATE INDEX findings_by_words ON findings USING gin (words) WITH (gin_pending_list_limit = 256);

-- +goose StatementBegin
CREATE FUNCTION update_sources(ids bigint[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    UPDATE findings SET sources = sources_of(id) WHERE id = ANY (ids) AND sources <> sources_of(id);
END $$;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE FUNCTION note_source() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO finding_sources VALUES (NEW.finding_id, NEW.source, NEW.id) ON CONFLICT DO NOTHING;
    IF FOUND THEN
        PERFORM update_sources(ARRAY[id, duplicate_of]) FROM findings WHERE id = NEW.finding_id;
    END IF;
    RETURN NULL;
END $$;
-- +goose StatementEnd
CREATE TRIGGER note_source AFTER INSERT ON submissions FOR EACH ROW EXECUTE FUNCTION note_source();

-- +goose StatementBegin
CREATE FUNCTION follow_merge() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM update_sources(ARRAY[OLD.duplicate_of, NEW.duplicate_of]);
    RETURN NULL;
END $$;
-- +goose StatementEnd
CREATE TRIGGER follow_merge AFTER UPDATE ON findings FOR EACH ROW WHEN (OLD.duplicate_of IS DISTINCT FROM NEW.duplicate_of)
    EXECUTE FUNCTION follow_merge();

-- Who waits for the first run of a finding, and the priority and time that give its jobs their place. All are empty for any other run.
ALTER TABLE runs ADD sender text NOT NULL DEFAULT '', ADD source text NOT NULL DEFAULT '', ADD priority smallint, ADD place timestamptz;
CREATE INDEX runs_by_sender ON runs (sender) INCLUDE (source, place) WHERE finished_at IS NULL AND sender <> '';
CREATE INDEX runs_with_evidence ON runs (id) WHERE evidence_folder <> '';
CREATE INDEX findings_live ON findings (project, base_url, id) WHERE state IN ('suspect', 'queued', 'filed', 'fixed');
