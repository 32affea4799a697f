-- Made by `make release-dump`. Once released, it is never changed.
SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE TYPE public.river_job_state AS ENUM (
    'available',
    'cancelled',
    'completed',
    'discarded',
    'pending',
    'retryable',
    'running',
    'scheduled'
);
CREATE FUNCTION public.count_findings() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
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
CREATE FUNCTION public.follow_merge() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    PERFORM update_sources(ARRAY[OLD.duplicate_of, NEW.duplicate_of]);
    RETURN NULL;
END $$;
CREATE FUNCTION public.joined(text[]) RETURNS text
    LANGUAGE sql IMMUTABLE
    RETURN "left"(array_to_string($1, ' '::text), 5000);
CREATE FUNCTION public.note_source() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    INSERT INTO finding_sources VALUES (NEW.finding_id, NEW.source, NEW.id) ON CONFLICT DO NOTHING;
    IF FOUND THEN
        PERFORM update_sources(ARRAY[id, duplicate_of]) FROM findings WHERE id = NEW.finding_id;
    END IF;
    RETURN NULL;
END $$;
CREATE FUNCTION public.river_job_state_in_bitmask(bitmask bit, state public.river_job_state) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT CASE state
        WHEN 'available' THEN get_bit(bitmask, 7)
        WHEN 'cancelled' THEN get_bit(bitmask, 6)
        WHEN 'completed' THEN get_bit(bitmask, 5)
        WHEN 'discarded' THEN get_bit(bitmask, 4)
        WHEN 'pending'   THEN get_bit(bitmask, 3)
        WHEN 'retryable' THEN get_bit(bitmask, 2)
        WHEN 'running'   THEN get_bit(bitmask, 1)
        WHEN 'scheduled' THEN get_bit(bitmask, 0)
        ELSE 0
    END = 1;
$$;
CREATE FUNCTION public.search_words(text) RETURNS tsvector
    LANGUAGE sql IMMUTABLE
    RETURN to_tsvector('simple'::regconfig, regexp_replace($1, '[[:punct:]]'::text, ' '::text, 'g'::text));
CREATE FUNCTION public.search_query(text) RETURNS tsquery
    LANGUAGE sql IMMUTABLE
    RETURN (SELECT (string_agg((quote_literal(unnest.lexeme) || ':*'::text), ' & '::text))::tsquery AS string_agg FROM unnest(public.search_words($1)) unnest(lexeme, positions, weights));
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public.finding_sources (
    finding_id bigint NOT NULL,
    source text NOT NULL,
    first_id bigint NOT NULL
);
CREATE TABLE public.findings (
    id bigint NOT NULL,
    project text NOT NULL,
    state text NOT NULL,
    duplicate_of bigint,
    ever_reproduced boolean NOT NULL,
    created_at timestamp with time zone NOT NULL,
    judged_at timestamp with time zone,
    bound_check json NOT NULL,
    verdict json NOT NULL,
    title text NOT NULL,
    source text NOT NULL,
    rule text NOT NULL,
    oracle text NOT NULL,
    route text NOT NULL,
    reason text NOT NULL,
    outcome text NOT NULL,
    grade text NOT NULL,
    critical boolean NOT NULL,
    k integer NOT NULL,
    n integer NOT NULL,
    score double precision NOT NULL,
    seen text NOT NULL,
    path text NOT NULL,
    screenshot text NOT NULL,
    kept_apart boolean DEFAULT false NOT NULL,
    spot_check boolean DEFAULT false NOT NULL,
    spot_turn integer DEFAULT 0 NOT NULL,
    sightings json,
    recheck json,
    fixed_at timestamp with time zone,
    marks text DEFAULT ''::text NOT NULL,
    urgency integer GENERATED ALWAYS AS (((2 * (critical)::integer) + (spot_check)::integer)) STORED NOT NULL,
    rule_precision double precision DEFAULT 0 NOT NULL,
    bug json,
    environment text DEFAULT 'default'::text NOT NULL,
    base_url text DEFAULT ''::text NOT NULL,
    compared text DEFAULT ''::text NOT NULL,
    regressed boolean DEFAULT false NOT NULL,
    precision_from double precision DEFAULT 2 NOT NULL,
    precision_to double precision DEFAULT 2 NOT NULL,
    sources text[] DEFAULT '{}'::text[] NOT NULL,
    words tsvector GENERATED ALWAYS AS (public.search_words((((((((((((((id)::text || ' '::text) || title) || ' '::text) || rule) || ' '::text) || source) || ' '::text) || public.joined(sources)) || ' '::text) || path) || ' '::text) || seen))) STORED NOT NULL,
    CONSTRAINT findings_state_check CHECK ((state = ANY (ARRAY['pending'::text, 'rejected'::text, 'suspect'::text, 'queued'::text, 'filed'::text, 'dismissed'::text, 'fixed'::text, 'merged'::text])))
);
CREATE FUNCTION public.sources_of(lead bigint) RETURNS text[]
    LANGUAGE sql STABLE
    RETURN ARRAY(SELECT own.source FROM unnest((sources_of.lead || ARRAY(SELECT findings.id FROM public.findings WHERE (findings.duplicate_of = sources_of.lead) ORDER BY findings.id LIMIT 200))) member(member), LATERAL (SELECT finding_sources.source, finding_sources.first_id FROM public.finding_sources WHERE (finding_sources.finding_id = member.member) ORDER BY finding_sources.first_id LIMIT 50) own GROUP BY own.source ORDER BY (min(own.first_id)) LIMIT 50);
CREATE FUNCTION public.tally_decisions() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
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
CREATE FUNCTION public.update_sources(ids bigint[]) RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
    UPDATE findings SET sources = sources_of(id) WHERE id = ANY (ids) AND sources <> sources_of(id);
END $$;
CREATE TABLE public.alert_findings (
    finding_id bigint NOT NULL,
    alert_id bigint NOT NULL,
    at timestamp with time zone NOT NULL,
    fixed boolean DEFAULT false NOT NULL
);
CREATE TABLE public.alerts (
    id bigint NOT NULL,
    project text NOT NULL,
    rule text NOT NULL,
    surface text NOT NULL,
    summary text NOT NULL,
    details json NOT NULL,
    raised_at timestamp with time zone NOT NULL,
    remind_at timestamp with time zone,
    acknowledged_by text NOT NULL,
    acknowledged_at timestamp with time zone
);
ALTER TABLE public.alerts ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.alerts_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.contradictions (
    finding_id bigint NOT NULL,
    other_id bigint NOT NULL,
    observation text NOT NULL,
    claim json NOT NULL,
    replayed boolean DEFAULT false NOT NULL,
    settlement text DEFAULT ''::text NOT NULL,
    opened_at timestamp with time zone NOT NULL
);
CREATE TABLE public.counters (
    id bigint NOT NULL,
    project text NOT NULL,
    metric text NOT NULL,
    label text NOT NULL,
    value bigint NOT NULL
)
WITH (fillfactor='50');
ALTER TABLE public.counters ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.counters_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.decisions (
    id bigint NOT NULL,
    finding_id bigint NOT NULL,
    project text NOT NULL,
    rule text NOT NULL,
    source text NOT NULL,
    choice text NOT NULL,
    cause text NOT NULL,
    note text NOT NULL,
    counts_for_rule boolean NOT NULL,
    decided_by text NOT NULL,
    decided_at timestamp with time zone NOT NULL,
    undone_at timestamp with time zone,
    condition text DEFAULT ''::text NOT NULL,
    selectors text DEFAULT ''::text NOT NULL,
    origin text,
    user_id bigint DEFAULT 0 NOT NULL,
    source_rule text DEFAULT ''::text NOT NULL,
    CONSTRAINT decisions_choice_check CHECK ((choice = ANY (ARRAY['approve'::text, 'false_positive'::text, 'wont_fix'::text])))
);
ALTER TABLE public.decisions ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.decisions_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.deliveries (
    id bigint NOT NULL,
    project text NOT NULL,
    alert_id bigint,
    message_id text NOT NULL,
    medium text NOT NULL,
    address text NOT NULL,
    purpose text NOT NULL,
    status text NOT NULL,
    tries integer NOT NULL,
    problem text NOT NULL,
    created_at timestamp with time zone NOT NULL,
    tried_at timestamp with time zone,
    next_try_at timestamp with time zone,
    finding_id bigint
);
ALTER TABLE public.deliveries ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.deliveries_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.deploys (
    id bigint NOT NULL,
    project text NOT NULL,
    version text NOT NULL,
    actor text NOT NULL,
    at timestamp with time zone NOT NULL,
    environment text DEFAULT 'default'::text NOT NULL,
    base_url text DEFAULT ''::text NOT NULL
);
ALTER TABLE public.deploys ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.deploys_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.diagnoses (
    finding_id bigint NOT NULL,
    requested_at timestamp with time zone NOT NULL,
    result json
);
CREATE TABLE public.digests (
    project text NOT NULL,
    day date NOT NULL
);
CREATE TABLE public.filings (
    finding_id bigint NOT NULL,
    project text NOT NULL,
    due_at timestamp with time zone,
    wakes integer DEFAULT 0 NOT NULL,
    held_until timestamp with time zone,
    site text DEFAULT ''::text NOT NULL,
    issue_id text DEFAULT ''::text NOT NULL,
    unsure_since timestamp with time zone,
    progress json
);
CREATE TABLE public.finding_counts (
    id bigint NOT NULL,
    project text NOT NULL,
    state text NOT NULL,
    reason text NOT NULL,
    rule text NOT NULL,
    count integer NOT NULL
)
WITH (fillfactor='50');
ALTER TABLE public.finding_counts ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.finding_counts_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.finding_events (
    id bigint NOT NULL,
    finding_id bigint NOT NULL,
    kind text NOT NULL,
    actor text NOT NULL,
    detail text NOT NULL,
    state text NOT NULL,
    run_id bigint,
    at timestamp with time zone NOT NULL
);
ALTER TABLE public.finding_events ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.finding_events_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
ALTER TABLE public.findings ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.findings_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.fingerprints (
    finding_id bigint NOT NULL,
    likeness text NOT NULL,
    fingerprint text NOT NULL,
    project text NOT NULL
);
CREATE TABLE public.goose_db_version (
    id integer NOT NULL,
    version_id bigint NOT NULL,
    is_applied boolean NOT NULL,
    tstamp timestamp without time zone DEFAULT now() NOT NULL
);
ALTER TABLE public.goose_db_version ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.goose_db_version_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.identities (
    issuer text NOT NULL,
    subject text NOT NULL,
    user_id bigint NOT NULL
);
CREATE TABLE public.installation (
    single boolean DEFAULT true NOT NULL,
    marker text NOT NULL,
    sealed bytea NOT NULL,
    CONSTRAINT installation_single_check CHECK (single)
);
CREATE TABLE public.jira_contacts (
    project text NOT NULL,
    version integer NOT NULL,
    problem text NOT NULL,
    failures integer NOT NULL,
    paused_until timestamp with time zone NOT NULL,
    polled_at timestamp with time zone NOT NULL,
    hides_issues boolean NOT NULL
);
CREATE TABLE public.logins (
    project text NOT NULL,
    account text NOT NULL,
    changed_in integer DEFAULT 0 NOT NULL,
    refusals integer DEFAULT 0 NOT NULL,
    refusal text DEFAULT ''::text NOT NULL,
    refused_at timestamp with time zone
);
CREATE TABLE public.memories (
    id bigint NOT NULL,
    project text NOT NULL,
    reason text NOT NULL,
    finding_id bigint NOT NULL,
    fingerprint text DEFAULT ''::text NOT NULL,
    selector text DEFAULT ''::text NOT NULL,
    surfaces json,
    created_at timestamp with time zone NOT NULL,
    ended_at timestamp with time zone,
    CONSTRAINT memories_reason_check CHECK ((reason = ANY (ARRAY['memory'::text, 'flaky_selector'::text])))
);
ALTER TABLE public.memories ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.memories_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.memory_hits (
    memory_id bigint NOT NULL,
    finding_id bigint NOT NULL,
    hits integer NOT NULL,
    last_at timestamp with time zone NOT NULL
);
CREATE TABLE public.one_time_links (
    hash bytea NOT NULL,
    user_id bigint,
    expires_at timestamp with time zone NOT NULL
);
CREATE TABLE public.opened_findings (
    finding_id bigint NOT NULL
);
CREATE TABLE public.outages (
    project text NOT NULL,
    since timestamp with time zone NOT NULL,
    message text NOT NULL,
    environment text DEFAULT 'default'::text NOT NULL,
    base_url text DEFAULT ''::text NOT NULL
);
CREATE TABLE public.project_versions (
    slug text NOT NULL,
    version integer NOT NULL,
    settings json NOT NULL,
    sealed bytea,
    author text NOT NULL,
    at timestamp with time zone NOT NULL
);
CREATE TABLE public.projects (
    slug text NOT NULL,
    version integer NOT NULL,
    base_url text DEFAULT ''::text NOT NULL,
    archived boolean DEFAULT false NOT NULL
);
CREATE TABLE public.rescorings (
    id bigint NOT NULL,
    project text NOT NULL,
    rule text NOT NULL,
    held_until timestamp with time zone DEFAULT now() NOT NULL,
    checks_changed boolean DEFAULT false NOT NULL,
    moved boolean DEFAULT false NOT NULL
);
ALTER TABLE public.rescorings ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.rescorings_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.river_job (
    id bigint NOT NULL,
    state public.river_job_state DEFAULT 'available'::public.river_job_state NOT NULL,
    attempt smallint DEFAULT 0 NOT NULL,
    max_attempts smallint DEFAULT 25 NOT NULL,
    attempted_at timestamp with time zone,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    finalized_at timestamp with time zone,
    scheduled_at timestamp with time zone DEFAULT now() NOT NULL,
    priority smallint DEFAULT 1 NOT NULL,
    args jsonb NOT NULL,
    attempted_by text[],
    errors jsonb[],
    kind text NOT NULL,
    metadata jsonb DEFAULT '{}'::jsonb NOT NULL,
    queue text DEFAULT 'default'::text NOT NULL,
    tags character varying(255)[] DEFAULT '{}'::character varying[] NOT NULL,
    unique_key bytea,
    unique_states bit(8),
    CONSTRAINT finalized_or_finalized_at_null CHECK ((((finalized_at IS NULL) AND (state <> ALL (ARRAY['cancelled'::public.river_job_state, 'completed'::public.river_job_state, 'discarded'::public.river_job_state]))) OR ((finalized_at IS NOT NULL) AND (state = ANY (ARRAY['cancelled'::public.river_job_state, 'completed'::public.river_job_state, 'discarded'::public.river_job_state]))))),
    CONSTRAINT kind_length CHECK (((char_length(kind) > 0) AND (char_length(kind) < 128))),
    CONSTRAINT max_attempts_is_positive CHECK ((max_attempts > 0)),
    CONSTRAINT priority_in_range CHECK (((priority >= 1) AND (priority <= 4))),
    CONSTRAINT queue_length CHECK (((char_length(queue) > 0) AND (char_length(queue) < 128)))
);
CREATE SEQUENCE public.river_job_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.river_job_id_seq OWNED BY public.river_job.id;
CREATE UNLOGGED TABLE public.river_leader (
    elected_at timestamp with time zone NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    leader_id text NOT NULL,
    name text DEFAULT 'default'::text NOT NULL,
    CONSTRAINT leader_id_length CHECK (((char_length(leader_id) > 0) AND (char_length(leader_id) < 128))),
    CONSTRAINT name_length CHECK ((name = 'default'::text))
);
CREATE TABLE public.river_migration (
    line text NOT NULL,
    version bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT line_length CHECK (((char_length(line) > 0) AND (char_length(line) < 128))),
    CONSTRAINT version_gte_1 CHECK ((version >= 1))
);
CREATE TABLE public.river_notification (
    id bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    payload text NOT NULL,
    topic text NOT NULL,
    CONSTRAINT topic_length CHECK (((length(topic) > 0) AND (length(topic) < 128)))
);
CREATE SEQUENCE public.river_notification_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.river_notification_id_seq OWNED BY public.river_notification.id;
CREATE TABLE public.river_queue (
    name text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    metadata jsonb DEFAULT '{}'::jsonb NOT NULL,
    paused_at timestamp with time zone,
    updated_at timestamp with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL
);
CREATE TABLE public.rule_records (
    project text NOT NULL,
    rule text NOT NULL,
    condition text NOT NULL,
    confirmed integer NOT NULL,
    false_positive integer NOT NULL,
    wont_fix integer NOT NULL,
    last_decided_at timestamp with time zone NOT NULL
);
CREATE TABLE public.runs (
    id bigint NOT NULL,
    finding_id bigint NOT NULL,
    trigger text NOT NULL,
    deploy text NOT NULL,
    requested_at timestamp with time zone NOT NULL,
    failures integer DEFAULT 0 NOT NULL,
    held_until timestamp with time zone,
    progress json,
    verdict json,
    evidence_folder text DEFAULT ''::text NOT NULL,
    finished_at timestamp with time zone,
    deploy_id bigint DEFAULT 0 NOT NULL,
    sender text DEFAULT ''::text NOT NULL,
    source text DEFAULT ''::text NOT NULL,
    priority smallint,
    place timestamp with time zone
);
ALTER TABLE public.runs ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.runs_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.sampled_findings (
    sample_id bigint NOT NULL,
    "position" integer NOT NULL,
    finding_id bigint NOT NULL,
    reason text NOT NULL
);
CREATE TABLE public.samples (
    id bigint NOT NULL,
    project text NOT NULL,
    reason text NOT NULL,
    population integer NOT NULL,
    drawn_by text NOT NULL,
    drawn_at timestamp with time zone NOT NULL
);
ALTER TABLE public.samples ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.samples_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.scans (
    id bigint NOT NULL,
    project text NOT NULL,
    trigger text NOT NULL,
    actor text NOT NULL,
    requested_at timestamp with time zone NOT NULL,
    started_at timestamp with time zone,
    finished_at timestamp with time zone,
    held_until timestamp with time zone,
    tries integer DEFAULT 0 NOT NULL,
    coverage json,
    findings json,
    failure text DEFAULT ''::text NOT NULL,
    environment text DEFAULT 'default'::text NOT NULL,
    base_url text DEFAULT ''::text NOT NULL
);
ALTER TABLE public.scans ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.scans_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.scheduled_checks (
    project text NOT NULL,
    at timestamp with time zone NOT NULL
);
CREATE TABLE public.sent_forms (
    name bytea NOT NULL,
    answer bytea NOT NULL,
    at timestamp with time zone NOT NULL
);
CREATE TABLE public.sessions (
    hash bytea NOT NULL,
    user_id bigint NOT NULL,
    expires_at timestamp with time zone NOT NULL
);
CREATE TABLE public.sign_in_attempts (
    subject bytea NOT NULL,
    attempts integer NOT NULL,
    expires_at timestamp with time zone NOT NULL
);
CREATE TABLE public.site_checks (
    project text NOT NULL,
    account text NOT NULL,
    requested_at timestamp with time zone NOT NULL,
    version integer DEFAULT 0 NOT NULL,
    attempt json,
    screenshot bytea
);
CREATE TABLE public.submissions (
    id bigint NOT NULL,
    finding_id bigint NOT NULL,
    project text NOT NULL,
    source text NOT NULL,
    actor text NOT NULL,
    idempotency_key text NOT NULL,
    body bytea NOT NULL,
    at timestamp with time zone NOT NULL
);
ALTER TABLE public.submissions ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.submissions_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.ticket_notes (
    id bigint NOT NULL,
    finding_id bigint NOT NULL,
    text text NOT NULL,
    reopen boolean NOT NULL,
    sent_at timestamp with time zone,
    close boolean DEFAULT false NOT NULL
);
ALTER TABLE public.ticket_notes ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.ticket_notes_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.tickets (
    finding_id bigint NOT NULL,
    key text NOT NULL,
    url text NOT NULL,
    status text NOT NULL,
    automatic boolean NOT NULL,
    filed_at timestamp with time zone NOT NULL,
    closed boolean DEFAULT false NOT NULL,
    resolution text DEFAULT ''::text NOT NULL,
    waiting text DEFAULT ''::text NOT NULL,
    delivery text DEFAULT 'not_sent'::text NOT NULL,
    CONSTRAINT tickets_delivery_check CHECK ((delivery = ANY (ARRAY['not_sent'::text, 'sending'::text, 'sent'::text, 'unseen'::text])))
);
CREATE TABLE public.tokens (
    id bigint NOT NULL,
    hash bytea NOT NULL,
    name text NOT NULL,
    role text NOT NULL,
    project text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT tokens_role_check CHECK ((role = ANY (ARRAY['agent'::text, 'viewer'::text, 'reviewer'::text, 'lead'::text])))
);
ALTER TABLE public.tokens ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.tokens_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.turns (
    id bigint NOT NULL,
    line text NOT NULL,
    held_until timestamp with time zone NOT NULL
);
ALTER TABLE public.turns ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.turns_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.users (
    id bigint NOT NULL,
    email text NOT NULL,
    name text NOT NULL,
    role text NOT NULL,
    password_hash text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT users_role_check CHECK ((role = ANY (ARRAY['viewer'::text, 'reviewer'::text, 'lead'::text])))
);
ALTER TABLE public.users ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.users_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
ALTER TABLE ONLY public.river_job ALTER COLUMN id SET DEFAULT nextval('public.river_job_id_seq'::regclass);
ALTER TABLE ONLY public.river_notification ALTER COLUMN id SET DEFAULT nextval('public.river_notification_id_seq'::regclass);
INSERT INTO public.alert_findings VALUES (7, 1, '2026-12-31 00:07:38.206169+00', false);
INSERT INTO public.alerts OVERRIDING SYSTEM VALUE VALUES (1, 'shop', 'titled', '', '“The cart has its title” fails on /cart', '["Seen: title is \"\"","Reproduced in 3 of 3 replays, by the rule titled.","Reported by agent as “Critical” (not verified)."]', '2026-12-31 00:07:38.20364+00', NULL, '', NULL);
INSERT INTO public.counters OVERRIDING SYSTEM VALUE VALUES (5, 'shop', 'verdicts_total', 'suspect', 1);
INSERT INTO public.counters OVERRIDING SYSTEM VALUE VALUES (3, 'shop', 'attempts_total', 'held', 13);
INSERT INTO public.counters OVERRIDING SYSTEM VALUE VALUES (4, 'shop', 'verdicts_total', 'rejected', 2);
INSERT INTO public.counters OVERRIDING SYSTEM VALUE VALUES (1, 'shop', 'attempts_total', 'reproduced', 19);
INSERT INTO public.counters OVERRIDING SYSTEM VALUE VALUES (2, 'shop', 'verdicts_total', 'queue', 6);
INSERT INTO public.decisions OVERRIDING SYSTEM VALUE VALUES (1, 2, 'shop', 'no-js-error', 'agent', 'approve', '', '', true, 'reviewer', '2026-12-31 00:07:38.077816+00', NULL, 'size(js_errors) == 0', 'e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855', '', 0, '');
INSERT INTO public.decisions OVERRIDING SYSTEM VALUE VALUES (2, 9, 'shop', 'no-js-error', 'agent', 'false_positive', '', '', true, 'reviewer', '2026-12-31 00:37:38.984463+00', NULL, 'size(js_errors) == 0', 'e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855', '', 0, '');
INSERT INTO public.deliveries OVERRIDING SYSTEM VALUE VALUES (2, 'shop', 1, 'msg_LM3IHBKNGUCMTA4VWMVJG6TPZB', 'webhook', 'http://127.0.0.1:39821', 'reminder', 'sent', 1, '', '2026-12-31 00:37:38.925615+00', '2026-12-31 00:37:38.934114+00', NULL, NULL);
INSERT INTO public.deliveries OVERRIDING SYSTEM VALUE VALUES (1, 'shop', 1, 'msg_LC5AODVIXWXWJZ23ADWA6SKHXZ', 'webhook', 'http://127.0.0.1:39821', 'alert', 'sent', 1, '', '2026-12-31 00:07:38.206897+00', '2026-12-31 00:37:38.93462+00', NULL, NULL);
INSERT INTO public.deploys OVERRIDING SYSTEM VALUE VALUES (1, 'shop', 'v2', 'pipeline', '2026-12-31 00:07:38.018658+00', 'default', '');
INSERT INTO public.filings VALUES (2, 'shop', '2027-01-01 00:37:39.035326+00', 1, NULL, 'http://127.0.0.1:46667', '10001', NULL, '{"creates":1,"first_create":"2026-12-31T00:37:38.925199Z","jira_project":"SHOP","files":[{"name":"screenshot.jpg","as":"screenshot-ae1f3e90.jpg","link":"https://referee.example/findings/2/evidence/2/3-qcrqpiuq/attempt-1.jpg"},{"name":"finding-2.json","as":"finding-2-02e47970.json","link":"https://referee.example/findings/2"},{"name":"finding-2.spec.js","as":"finding-2-70d3ce75.spec.js","link":"https://referee.example/findings/2"}],"complete":true,"leftover":" 0001-01-01T00:00:00Z"}');
INSERT INTO public.finding_counts OVERRIDING SYSTEM VALUE VALUES (2, 'shop', 'queued', 'score', 'no-js-error', 1);
INSERT INTO public.finding_counts OVERRIDING SYSTEM VALUE VALUES (6, 'shop', 'suspect', 'below_bar', 'no-js-error', 1);
INSERT INTO public.finding_counts OVERRIDING SYSTEM VALUE VALUES (3, 'shop', 'fixed', 'score', 'no-js-error', 1);
INSERT INTO public.finding_counts OVERRIDING SYSTEM VALUE VALUES (1, 'shop', 'pending', '', 'no-js-error', 1);
INSERT INTO public.finding_counts OVERRIDING SYSTEM VALUE VALUES (5, 'shop', 'merged', 'score', 'no-js-error', 1);
INSERT INTO public.finding_counts OVERRIDING SYSTEM VALUE VALUES (7, 'shop', 'rejected', 'not_reproduced', 'no-js-error', 1);
INSERT INTO public.finding_counts OVERRIDING SYSTEM VALUE VALUES (8, 'shop', 'pending', '', 'titled', 0);
INSERT INTO public.finding_counts OVERRIDING SYSTEM VALUE VALUES (9, 'shop', 'queued', 'score', 'titled', 1);
INSERT INTO public.finding_counts OVERRIDING SYSTEM VALUE VALUES (10, 'shop', 'queued', 'score', 'sql-concatenation', 1);
INSERT INTO public.finding_counts OVERRIDING SYSTEM VALUE VALUES (4, 'shop', 'filed', 'score', 'no-js-error', 1);
INSERT INTO public.finding_counts OVERRIDING SYSTEM VALUE VALUES (11, 'shop', 'dismissed', 'score', 'no-js-error', 1);
INSERT INTO public.finding_events OVERRIDING SYSTEM VALUE VALUES (1, 1, 'submitted', 'agent', 'Reported by agent.', 'pending', NULL, '2026-12-31 00:07:37.977716+00');
INSERT INTO public.finding_events OVERRIDING SYSTEM VALUE VALUES (2, 1, 'judged', '', 'The universal rule no-js-error (no decisions yet) failed in all 3 replays, for a score of 0.56: enough for the approval queue (0.50), not for automatic filing (0.85).', 'queued', 1, '2026-12-31 00:07:38.012846+00');
INSERT INTO public.finding_events OVERRIDING SYSTEM VALUE VALUES (3, 1, 'fixed', '', 'Fixed on version v2: all 8 attempts passed; were the bug still there, the chance of that would be at most 0.3%.', 'fixed', 2, '2026-12-31 00:07:38.039609+00');
INSERT INTO public.finding_events OVERRIDING SYSTEM VALUE VALUES (4, 2, 'submitted', 'agent', 'Reported by agent.', 'pending', NULL, '2026-12-31 00:07:38.048939+00');
INSERT INTO public.finding_events OVERRIDING SYSTEM VALUE VALUES (5, 2, 'judged', '', 'The universal rule no-js-error (no decisions yet) failed in all 3 replays, for a score of 0.56: enough for the approval queue (0.50), not for automatic filing (0.85).', 'queued', 3, '2026-12-31 00:07:38.070587+00');
INSERT INTO public.finding_events OVERRIDING SYSTEM VALUE VALUES (6, 2, 'decided', 'reviewer', 'Decided: approved.', 'filed', NULL, '2026-12-31 00:07:38.082409+00');
INSERT INTO public.finding_events OVERRIDING SYSTEM VALUE VALUES (7, 3, 'submitted', 'agent', 'Reported by agent.', 'pending', NULL, '2026-12-31 00:07:38.087386+00');
INSERT INTO public.finding_events OVERRIDING SYSTEM VALUE VALUES (8, 3, 'judged', '', 'The universal rule no-js-error (1 of 1 decided finding confirmed) failed in all 3 replays, for a score of 0.60: enough for the approval queue (0.50), not for automatic filing (0.85).', 'queued', 4, '2026-12-31 00:07:38.105663+00');
INSERT INTO public.finding_events OVERRIDING SYSTEM VALUE VALUES (9, 4, 'submitted', 'agent', 'Reported by agent.', 'pending', NULL, '2026-12-31 00:07:38.110609+00');
INSERT INTO public.finding_events OVERRIDING SYSTEM VALUE VALUES (10, 4, 'judged', '', 'The universal rule no-js-error (1 of 1 decided finding confirmed) failed in all 3 replays, for a score of 0.60: enough for the approval queue (0.50), not for automatic filing (0.85).', 'queued', 5, '2026-12-31 00:07:38.1292+00');
INSERT INTO public.finding_events OVERRIDING SYSTEM VALUE VALUES (11, 3, 'merged', 'reviewer', 'Merged into finding 4. A person took them for one bug.', 'merged', NULL, '2026-12-31 00:07:38.137159+00');
INSERT INTO public.finding_events OVERRIDING SYSTEM VALUE VALUES (12, 4, 'merged', 'reviewer', 'Finding 3 from agent was merged into this one. A person took them for one bug.', 'queued', NULL, '2026-12-31 00:07:38.13813+00');
INSERT INTO public.finding_events OVERRIDING SYSTEM VALUE VALUES (13, 5, 'submitted', 'agent', 'Reported by agent.', 'pending', NULL, '2026-12-31 00:07:38.140851+00');
INSERT INTO public.finding_events OVERRIDING SYSTEM VALUE VALUES (14, 5, 'judged', '', 'The universal rule no-js-error (1 of 1 decided finding confirmed) failed in 1 of 3 replays, and it takes 2 of the first 3, so the finding stays a suspect.', 'suspect', 6, '2026-12-31 00:07:38.156035+00');
INSERT INTO public.finding_events OVERRIDING SYSTEM VALUE VALUES (15, 6, 'submitted', 'agent', 'Reported by agent.', 'pending', NULL, '2026-12-31 00:07:38.165556+00');
INSERT INTO public.finding_events OVERRIDING SYSTEM VALUE VALUES (16, 6, 'judged', '', 'The universal rule no-js-error (1 of 1 decided finding confirmed) passed in all 3 replays, so the finding is rejected.', 'rejected', 7, '2026-12-31 00:07:38.186684+00');
INSERT INTO public.finding_events OVERRIDING SYSTEM VALUE VALUES (17, 7, 'submitted', 'agent', 'Reported by agent.', 'pending', NULL, '2026-12-31 00:07:38.191292+00');
INSERT INTO public.finding_events OVERRIDING SYSTEM VALUE VALUES (18, 7, 'alerted', '', 'Critical: an alert was raised.', 'pending', NULL, '2026-12-31 00:07:38.208529+00');
INSERT INTO public.finding_events OVERRIDING SYSTEM VALUE VALUES (19, 7, 'judged', '', 'The specified rule titled (no decisions yet) failed in all 3 replays, for a score of 0.56: enough for the approval queue (0.50), not for automatic filing (0.85).', 'queued', 8, '2026-12-31 00:07:38.215147+00');
INSERT INTO public.finding_events OVERRIDING SYSTEM VALUE VALUES (20, 8, 'submitted', 'linter', 'Reported by linter.', 'queued', NULL, '2026-12-31 00:07:38.219444+00');
INSERT INTO public.finding_events OVERRIDING SYSTEM VALUE VALUES (21, 2, 'ticket', '', 'The ticket is SHOP-1 in Jira.', 'filed', NULL, '2026-12-31 00:37:38.960095+00');
INSERT INTO public.finding_events OVERRIDING SYSTEM VALUE VALUES (22, 9, 'submitted', 'agent', 'Reported by agent.', 'pending', NULL, '2026-12-31 00:37:38.965777+00');
INSERT INTO public.finding_events OVERRIDING SYSTEM VALUE VALUES (23, 9, 'judged', '', 'The universal rule no-js-error (1 of 1 decided finding confirmed) failed in all 3 replays, for a score of 0.60: enough for the approval queue (0.50), not for automatic filing (0.85).', 'queued', 9, '2026-12-31 00:37:38.979404+00');
INSERT INTO public.finding_events OVERRIDING SYSTEM VALUE VALUES (24, 9, 'decided', 'reviewer', 'Decided: false positive.', 'dismissed', NULL, '2026-12-31 00:37:38.98802+00');
INSERT INTO public.finding_events OVERRIDING SYSTEM VALUE VALUES (25, 10, 'submitted', 'agent', 'Reported by agent.', 'pending', NULL, '2026-12-31 00:37:39.063657+00');
INSERT INTO public.finding_sources VALUES (1, 'agent', 1);
INSERT INTO public.finding_sources VALUES (2, 'agent', 2);
INSERT INTO public.finding_sources VALUES (3, 'agent', 3);
INSERT INTO public.finding_sources VALUES (4, 'agent', 4);
INSERT INTO public.finding_sources VALUES (5, 'agent', 5);
INSERT INTO public.finding_sources VALUES (6, 'agent', 6);
INSERT INTO public.finding_sources VALUES (7, 'agent', 7);
INSERT INTO public.finding_sources VALUES (8, 'linter', 8);
INSERT INTO public.finding_sources VALUES (9, 'agent', 9);
INSERT INTO public.finding_sources VALUES (10, 'agent', 10);
INSERT INTO public.findings OVERRIDING SYSTEM VALUE VALUES (1, 'shop', 'fixed', NULL, true, '2026-12-31 00:07:37.973356+00', '2026-12-31 00:07:38.00843+00', '{"bundle":{"title":"Fixed","source":"agent","steps":[{"action":"goto","url":"/cart?case=Fixed"}],"rule":"no-js-error"},"rule":{"id":"no-js-error","title":"The page throws no JavaScript error","oracle":"universal","condition":"size(js_errors) == 0","severity":"major","prior":0.7}}', '{"title":"Fixed","rule":"no-js-error","route":"queue","reason":"score","outcome":"reproduced","grade":"high","critical":false,"k":3,"n":3,"score":{"value":0.5599999999999999,"oracle":"universal","weight":1,"reproduction":0.8,"precision":0.7,"record":{"confirmed":0,"false_positive":0,"wont_fix":0},"prior":0.7},"thresholds":{"file":0.85,"queue":0.5},"condition":"size(js_errors) == 0","why":"The universal rule no-js-error (no decisions yet) failed in all 3 replays, for a score of 0.56: enough for the approval queue (0.50), not for automatic filing (0.85).","rationale":"I opened /cart?case=Fixed. I checked the rule “The page throws no JavaScript error”, and it failed. That was so in all 3 replays, each from a clean start.","attempts":[{"result":"reproduced","duration_ms":100,"url":"https://shop.example/cart","evidence":{"screenshot":"1/1-wuc3tdjh/attempt-1.jpg"}},{"result":"reproduced","duration_ms":100,"url":"https://shop.example/cart","evidence":{"screenshot":"1/1-wuc3tdjh/attempt-2.jpg"}},{"result":"reproduced","duration_ms":100,"url":"https://shop.example/cart","evidence":{"screenshot":"1/1-wuc3tdjh/attempt-3.jpg"}}]}', 'Fixed', 'agent', 'no-js-error', 'universal', 'queue', 'score', 'reproduced', 'high', false, 3, 3, 0.5599999999999999, '', '/cart', '1/1-wuc3tdjh/attempt-1.jpg', false, false, 0, '[{"reproduced":3,"held":0}]', '{"result":"fixed","detail":"Fixed on version v2: all 8 attempts passed; were the bug still there, the chance of that would be at most 0.3%.","at":"2026-12-31T00:07:38.035458Z"}', '2026-12-31 00:07:38.035458+00', 'rrr', DEFAULT, 0.7, '{"attempt":{"result":"reproduced","duration_ms":100,"url":"https://shop.example/cart"},"rule":{"id":"no-js-error","title":"The page throws no JavaScript error","oracle":"universal","condition":"size(js_errors) == 0","severity":"major","prior":0.7}}', 'default', '', '', false, 0.625001, 1.062499, '{agent}', DEFAULT);
INSERT INTO public.findings OVERRIDING SYSTEM VALUE VALUES (3, 'shop', 'merged', 4, true, '2026-12-31 00:07:38.08665+00', '2026-12-31 00:07:38.104254+00', '{"bundle":{"title":"Merged","source":"agent","steps":[{"action":"goto","url":"/cart?case=Merged"}],"rule":"no-js-error"},"rule":{"id":"no-js-error","title":"The page throws no JavaScript error","oracle":"universal","condition":"size(js_errors) == 0","severity":"major","prior":0.7}}', '{"title":"Merged","rule":"no-js-error","route":"queue","reason":"score","outcome":"reproduced","grade":"high","critical":false,"k":3,"n":3,"score":{"value":0.6000000000000001,"oracle":"universal","weight":1,"reproduction":0.8,"precision":0.75,"record":{"confirmed":1,"false_positive":0,"wont_fix":0},"prior":0.7},"thresholds":{"file":0.85,"queue":0.5},"condition":"size(js_errors) == 0","why":"The universal rule no-js-error (1 of 1 decided finding confirmed) failed in all 3 replays, for a score of 0.60: enough for the approval queue (0.50), not for automatic filing (0.85).","rationale":"I opened /cart?case=Merged. I checked the rule “The page throws no JavaScript error”, and it failed. That was so in all 3 replays, each from a clean start.","attempts":[{"result":"reproduced","duration_ms":100,"url":"https://shop.example/cart","evidence":{"screenshot":"3/4-4vf2hcko/attempt-1.jpg"}},{"result":"reproduced","duration_ms":100,"url":"https://shop.example/cart","evidence":{"screenshot":"3/4-4vf2hcko/attempt-2.jpg"}},{"result":"reproduced","duration_ms":100,"url":"https://shop.example/cart","evidence":{"screenshot":"3/4-4vf2hcko/attempt-3.jpg"}}]}', 'Merged', 'agent', 'no-js-error', 'universal', 'queue', 'score', 'reproduced', 'high', false, 3, 3, 0.6000000000000001, '', '/cart', '3/4-4vf2hcko/attempt-1.jpg', false, false, 0, '[{"reproduced":3,"held":0}]', 'null', NULL, 'rrr', DEFAULT, 0.75, '{"attempt":{"result":"reproduced","duration_ms":100,"url":"https://shop.example/cart"},"rule":{"id":"no-js-error","title":"The page throws no JavaScript error","oracle":"universal","condition":"size(js_errors) == 0","severity":"major","prior":0.7}}', 'default', '', '', false, 0.625001, 1.062499, '{agent}', DEFAULT);
INSERT INTO public.findings OVERRIDING SYSTEM VALUE VALUES (2, 'shop', 'filed', NULL, true, '2026-12-31 00:07:38.046057+00', '2026-12-31 00:07:38.069328+00', '{"bundle":{"title":"Filed","source":"agent","steps":[{"action":"goto","url":"/cart?case=Filed"}],"rule":"no-js-error"},"rule":{"id":"no-js-error","title":"The page throws no JavaScript error","oracle":"universal","condition":"size(js_errors) == 0","severity":"major","prior":0.7}}', '{"title":"Filed","rule":"no-js-error","route":"queue","reason":"score","outcome":"reproduced","grade":"high","critical":false,"k":3,"n":3,"score":{"value":0.5599999999999999,"oracle":"universal","weight":1,"reproduction":0.8,"precision":0.7,"record":{"confirmed":0,"false_positive":0,"wont_fix":0},"prior":0.7},"thresholds":{"file":0.85,"queue":0.5},"condition":"size(js_errors) == 0","why":"The universal rule no-js-error (no decisions yet) failed in all 3 replays, for a score of 0.56: enough for the approval queue (0.50), not for automatic filing (0.85).","rationale":"I opened /cart?case=Filed. I checked the rule “The page throws no JavaScript error”, and it failed. That was so in all 3 replays, each from a clean start.","attempts":[{"result":"reproduced","duration_ms":100,"url":"https://shop.example/cart","evidence":{"screenshot":"2/3-qcrqpiuq/attempt-1.jpg"}},{"result":"reproduced","duration_ms":100,"url":"https://shop.example/cart","evidence":{"screenshot":"2/3-qcrqpiuq/attempt-2.jpg"}},{"result":"reproduced","duration_ms":100,"url":"https://shop.example/cart","evidence":{"screenshot":"2/3-qcrqpiuq/attempt-3.jpg"}}]}', 'Filed', 'agent', 'no-js-error', 'universal', 'queue', 'score', 'reproduced', 'high', false, 3, 3, 0.5599999999999999, '', '/cart', '2/3-qcrqpiuq/attempt-1.jpg', false, false, 0, '[{"reproduced":3,"held":0}]', 'null', NULL, 'rrr', DEFAULT, 0.7, '{"attempt":{"result":"reproduced","duration_ms":100,"url":"https://shop.example/cart"},"rule":{"id":"no-js-error","title":"The page throws no JavaScript error","oracle":"universal","condition":"size(js_errors) == 0","severity":"major","prior":0.7}}', 'default', '', '', false, 0.625001, 1.062499, '{agent}', DEFAULT);
INSERT INTO public.findings OVERRIDING SYSTEM VALUE VALUES (10, 'shop', 'pending', NULL, false, '2026-12-31 00:37:39.062799+00', NULL, '{"bundle":{"title":"Pending","source":"agent","steps":[{"action":"goto","url":"/cart?case=Pending"}],"rule":"no-js-error"},"rule":{"id":"no-js-error","title":"The page throws no JavaScript error","oracle":"universal","condition":"size(js_errors) == 0","severity":"major","prior":0.7}}', '{"title":"Pending","rule":"no-js-error","grade":"","critical":false,"k":0,"n":0,"why":"","rationale":"","attempts":[]}', 'Pending', 'agent', 'no-js-error', 'universal', '', '', '', '', false, 0, 0, 0, '', '', '', false, false, 0, 'null', 'null', NULL, '', DEFAULT, 0, 'null', 'default', '', '', false, 0, 2, '{agent}', DEFAULT);
INSERT INTO public.findings OVERRIDING SYSTEM VALUE VALUES (8, 'shop', 'queued', NULL, true, '2026-12-31 00:07:38.218653+00', '2026-12-31 00:07:38.21864+00', '{"bundle":{"title":"Reviewed","source":"linter","steps":null},"rule":{"id":"sql-concatenation","title":"SQL is built from strings","oracle":"review","condition":"","severity":"major","prior":0.95}}', '{"title":"Reviewed","rule":"sql-concatenation","route":"queue","reason":"score","grade":"","critical":false,"k":0,"n":0,"score":{"value":0.95,"oracle":"review","weight":0,"reproduction":0,"precision":0.95,"record":{"confirmed":0,"false_positive":0,"wont_fix":0},"prior":0.95},"seen":"0.95 sql-concatenation","why":"This code-review finding scores 0.95 sql-concatenation: must address.","rationale":"","code":{"title":"Reviewed","path":"store.go","line":7,"snippet":"query + name","pattern":"sql-concatenation","source":"linter","sources":["linter"],"terms":[{"name":"sql-concatenation","value":0.95}],"score":0.95,"band":"HIGH","reported":true,"speculative":false,"reason":"score","why":"0.95 sql-concatenation: must address."},"attempts":[]}', 'Reviewed', 'linter', 'sql-concatenation', 'review', 'queue', 'score', '', '', false, 0, 0, 0.95, '0.95 sql-concatenation', 'store.go:7', '', false, false, 0, 'null', 'null', NULL, '', DEFAULT, 0.95, 'null', 'default', '', '', false, 2, 2, '{linter}', DEFAULT);
INSERT INTO public.findings OVERRIDING SYSTEM VALUE VALUES (4, 'shop', 'queued', NULL, true, '2026-12-31 00:07:38.109839+00', '2026-12-31 00:07:38.127387+00', '{"bundle":{"title":"Queued","source":"agent","steps":[{"action":"goto","url":"/cart?case=Queued"}],"rule":"no-js-error"},"rule":{"id":"no-js-error","title":"The page throws no JavaScript error","oracle":"universal","condition":"size(js_errors) == 0","severity":"major","prior":0.7}}', '{"title":"Queued","rule":"no-js-error","route":"queue","reason":"score","outcome":"reproduced","grade":"high","critical":false,"k":3,"n":3,"score":{"value":0.5142857142857143,"oracle":"universal","weight":1,"reproduction":0.8,"precision":0.6428571428571429,"record":{"confirmed":1,"false_positive":1,"wont_fix":0},"prior":0.7},"thresholds":{"file":0.85,"queue":0.5},"condition":"size(js_errors) == 0","why":"The universal rule no-js-error (1 of 2 decided findings confirmed) failed in all 3 replays, for a score of 0.514: enough for the approval queue (0.50), not for automatic filing (0.85).","rationale":"I opened /cart?case=Queued. I checked the rule “The page throws no JavaScript error”, and it failed. That was so in all 3 replays, each from a clean start.","attempts":[{"result":"reproduced","duration_ms":100,"url":"https://shop.example/cart","evidence":{"screenshot":"4/5-rdq6f6sr/attempt-1.jpg"}},{"result":"reproduced","duration_ms":100,"url":"https://shop.example/cart","evidence":{"screenshot":"4/5-rdq6f6sr/attempt-2.jpg"}},{"result":"reproduced","duration_ms":100,"url":"https://shop.example/cart","evidence":{"screenshot":"4/5-rdq6f6sr/attempt-3.jpg"}}]}', 'Queued', 'agent', 'no-js-error', 'universal', 'queue', 'score', 'reproduced', 'high', false, 3, 3, 0.5142857142857143, '', '/cart', '4/5-rdq6f6sr/attempt-1.jpg', false, false, 0, '[{"reproduced":3,"held":0}]', 'null', NULL, 'rrr', DEFAULT, 0.6428571428571429, '{"attempt":{"result":"reproduced","duration_ms":100,"url":"https://shop.example/cart"},"rule":{"id":"no-js-error","title":"The page throws no JavaScript error","oracle":"universal","condition":"size(js_errors) == 0","severity":"major","prior":0.7}}', 'default', '', '', false, 0.625001, 1.062499, '{agent}', DEFAULT);
INSERT INTO public.findings OVERRIDING SYSTEM VALUE VALUES (6, 'shop', 'rejected', NULL, false, '2026-12-31 00:07:38.162456+00', '2026-12-31 00:07:38.18513+00', '{"bundle":{"title":"Rejected","source":"agent","steps":[{"action":"goto","url":"/cart?case=Rejected"}],"rule":"no-js-error"},"rule":{"id":"no-js-error","title":"The page throws no JavaScript error","oracle":"universal","condition":"size(js_errors) == 0","severity":"major","prior":0.7}}', '{"title":"Rejected","rule":"no-js-error","route":"rejected","reason":"not_reproduced","outcome":"not_reproduced","grade":"low","critical":false,"k":0,"n":3,"score":{"value":0.15000000000000002,"oracle":"universal","weight":1,"reproduction":0.2,"precision":0.75,"record":{"confirmed":1,"false_positive":0,"wont_fix":0},"prior":0.7},"thresholds":{"file":0.85,"queue":0.5},"condition":"size(js_errors) == 0","why":"The universal rule no-js-error (1 of 1 decided finding confirmed) passed in all 3 replays, so the finding is rejected.","rationale":"I opened /cart?case=Rejected. I checked the rule “The page throws no JavaScript error”, and it passed. That was so in all 3 replays, each from a clean start.","attempts":[{"result":"held","duration_ms":100,"url":"https://shop.example/cart","evidence":{"screenshot":"6/7-dgdirrt7/attempt-1.jpg"}},{"result":"held","duration_ms":100,"url":"https://shop.example/cart","evidence":{"screenshot":"6/7-dgdirrt7/attempt-2.jpg"}},{"result":"held","duration_ms":100,"url":"https://shop.example/cart","evidence":{"screenshot":"6/7-dgdirrt7/attempt-3.jpg"}}]}', 'Rejected', 'agent', 'no-js-error', 'universal', 'rejected', 'not_reproduced', 'not_reproduced', 'low', false, 0, 3, 0.15000000000000002, '', '/cart', '6/7-dgdirrt7/attempt-1.jpg', false, false, 0, 'null', 'null', NULL, 'hhh', DEFAULT, 0.75, 'null', 'default', '', '', false, 4.250001, 2, '{agent}', DEFAULT);
INSERT INTO public.findings OVERRIDING SYSTEM VALUE VALUES (7, 'shop', 'queued', NULL, true, '2026-12-31 00:07:38.190585+00', '2026-12-31 00:07:38.213669+00', '{"bundle":{"title":"Critical","source":"agent","steps":[{"action":"goto","url":"/cart?case=Critical"}],"rule":"titled"},"rule":{"id":"titled","title":"The cart has its title","oracle":"specified","condition":"title == \"Cart\"","severity":"critical","prior":0.7}}', '{"title":"Critical","rule":"titled","route":"queue","reason":"score","outcome":"reproduced","grade":"high","critical":true,"k":3,"n":3,"score":{"value":0.5599999999999999,"oracle":"specified","weight":1,"reproduction":0.8,"precision":0.7,"record":{"confirmed":0,"false_positive":0,"wont_fix":0},"prior":0.7},"thresholds":{"file":0.85,"queue":0.5},"condition":"title == \"Cart\"","seen":"title is \"\"","why":"The specified rule titled (no decisions yet) failed in all 3 replays, for a score of 0.56: enough for the approval queue (0.50), not for automatic filing (0.85).","rationale":"I opened /cart?case=Critical. I checked the rule “The cart has its title”, and it failed: title is \"\". That was so in all 3 replays, each from a clean start. This is critical, because the rule''s severity is critical.","attempts":[{"result":"reproduced","duration_ms":100,"url":"https://shop.example/cart","evidence":{"screenshot":"7/8-dvdv4b6q/attempt-1.jpg"}},{"result":"reproduced","duration_ms":100,"url":"https://shop.example/cart","evidence":{"screenshot":"7/8-dvdv4b6q/attempt-2.jpg"}},{"result":"reproduced","duration_ms":100,"url":"https://shop.example/cart","evidence":{"screenshot":"7/8-dvdv4b6q/attempt-3.jpg"}}]}', 'Critical', 'agent', 'titled', 'specified', 'queue', 'score', 'reproduced', 'high', true, 3, 3, 0.5599999999999999, 'title is ""', '/cart', '7/8-dvdv4b6q/attempt-1.jpg', false, false, 0, '[{"reproduced":3,"held":0}]', 'null', NULL, 'rrr', DEFAULT, 0.7, '{"attempt":{"result":"reproduced","duration_ms":100,"url":"https://shop.example/cart"},"rule":{"id":"titled","title":"The cart has its title","oracle":"specified","condition":"title == \"Cart\"","severity":"critical","prior":0.7}}', 'default', '', '', false, 0.625001, 1.062499, '{agent}', DEFAULT);
INSERT INTO public.findings OVERRIDING SYSTEM VALUE VALUES (9, 'shop', 'dismissed', NULL, true, '2026-12-31 00:37:38.96493+00', '2026-12-31 00:37:38.977852+00', '{"bundle":{"title":"Dismissed","source":"agent","steps":[{"action":"goto","url":"/cart?case=Dismissed"}],"rule":"no-js-error"},"rule":{"id":"no-js-error","title":"The page throws no JavaScript error","oracle":"universal","condition":"size(js_errors) == 0","severity":"major","prior":0.7}}', '{"title":"Dismissed","rule":"no-js-error","route":"queue","reason":"score","outcome":"reproduced","grade":"high","critical":false,"k":3,"n":3,"score":{"value":0.6000000000000001,"oracle":"universal","weight":1,"reproduction":0.8,"precision":0.75,"record":{"confirmed":1,"false_positive":0,"wont_fix":0},"prior":0.7},"thresholds":{"file":0.85,"queue":0.5},"condition":"size(js_errors) == 0","why":"The universal rule no-js-error (1 of 1 decided finding confirmed) failed in all 3 replays, for a score of 0.60: enough for the approval queue (0.50), not for automatic filing (0.85).","rationale":"I opened /cart?case=Dismissed. I checked the rule “The page throws no JavaScript error”, and it failed. That was so in all 3 replays, each from a clean start.","attempts":[{"result":"reproduced","duration_ms":100,"url":"https://shop.example/cart","evidence":{"screenshot":"9/9-yvyq2in6/attempt-1.jpg"}},{"result":"reproduced","duration_ms":100,"url":"https://shop.example/cart","evidence":{"screenshot":"9/9-yvyq2in6/attempt-2.jpg"}},{"result":"reproduced","duration_ms":100,"url":"https://shop.example/cart","evidence":{"screenshot":"9/9-yvyq2in6/attempt-3.jpg"}}]}', 'Dismissed', 'agent', 'no-js-error', 'universal', 'queue', 'score', 'reproduced', 'high', false, 3, 3, 0.6000000000000001, '', '/cart', '9/9-yvyq2in6/attempt-1.jpg', false, false, 0, '[{"reproduced":3,"held":0}]', 'null', NULL, 'rrr', DEFAULT, 0.75, '{"attempt":{"result":"reproduced","duration_ms":100,"url":"https://shop.example/cart"},"rule":{"id":"no-js-error","title":"The page throws no JavaScript error","oracle":"universal","condition":"size(js_errors) == 0","severity":"major","prior":0.7}}', 'default', '', '', false, 0.625001, 1.062499, '{agent}', DEFAULT);
INSERT INTO public.findings OVERRIDING SYSTEM VALUE VALUES (5, 'shop', 'suspect', NULL, true, '2026-12-31 00:07:38.140244+00', '2026-12-31 00:07:38.154751+00', '{"bundle":{"title":"Suspect","source":"agent","steps":[{"action":"goto","url":"/cart?case=Suspect"}],"rule":"no-js-error"},"rule":{"id":"no-js-error","title":"The page throws no JavaScript error","oracle":"universal","condition":"size(js_errors) == 0","severity":"major","prior":0.7}}', '{"title":"Suspect","rule":"no-js-error","route":"suspect","reason":"below_bar","outcome":"intermittent","grade":"high","critical":false,"k":1,"n":3,"score":{"value":0.2571428571428572,"oracle":"universal","weight":1,"reproduction":0.4,"precision":0.6428571428571429,"record":{"confirmed":1,"false_positive":1,"wont_fix":0},"prior":0.7},"thresholds":{"file":0.85,"queue":0.5},"condition":"size(js_errors) == 0","why":"The universal rule no-js-error (1 of 2 decided findings confirmed) failed in 1 of 3 replays, and it takes 2 of the first 3, so the finding stays a suspect.","rationale":"I opened /cart?case=Suspect. I checked the rule “The page throws no JavaScript error”, and it failed. That was so in only 1 of 3 replays; it passed in 2.","attempts":[{"result":"reproduced","duration_ms":100,"url":"https://shop.example/cart","evidence":{"screenshot":"5/6-46nn73nl/attempt-1.jpg"}},{"result":"held","duration_ms":100,"url":"https://shop.example/cart","evidence":{"screenshot":"5/6-46nn73nl/attempt-2.jpg"}},{"result":"held","duration_ms":100,"url":"https://shop.example/cart","evidence":{"screenshot":"5/6-46nn73nl/attempt-3.jpg"}}]}', 'Suspect', 'agent', 'no-js-error', 'universal', 'suspect', 'below_bar', 'intermittent', 'high', false, 1, 3, 0.2571428571428572, '', '/cart', '5/6-46nn73nl/attempt-1.jpg', false, false, 0, '[{"reproduced":1,"held":2}]', 'null', NULL, 'rhh', DEFAULT, 0.6428571428571429, '{"attempt":{"result":"reproduced","duration_ms":100,"url":"https://shop.example/cart"},"rule":{"id":"no-js-error","title":"The page throws no JavaScript error","oracle":"universal","condition":"size(js_errors) == 0","severity":"major","prior":0.7}}', 'default', '', '', false, 0, 2, '{agent}', DEFAULT);
INSERT INTO public.fingerprints VALUES (1, 'bug', 'c9bdd53b5212f52cbba08e2940da7d97', 'shop');
INSERT INTO public.fingerprints VALUES (1, 'check', '19c7b9fa2b28f6331d77938620842fcb', 'shop');
INSERT INTO public.fingerprints VALUES (1, 'check', '8af89da35af342453230b4e98c21c71a', 'shop');
INSERT INTO public.fingerprints VALUES (1, 'check', '8350eda62b6802b3cb3d6f4d7eefdb8b', 'shop');
INSERT INTO public.fingerprints VALUES (2, 'bug', '03da7fd8ba2d9e2c05c3572aa17b7f25', 'shop');
INSERT INTO public.fingerprints VALUES (2, 'check', '19c7b9fa2b28f6331d77938620842fcb', 'shop');
INSERT INTO public.fingerprints VALUES (2, 'check', 'fb2caf02c1f5564ab08d3330d0b12fca', 'shop');
INSERT INTO public.fingerprints VALUES (2, 'check', '9bcfd63bfd5fd38b2e5f233c7ee28f93', 'shop');
INSERT INTO public.fingerprints VALUES (3, 'bug', '9285f5c335f20a9768e2baa93f4ae263', 'shop');
INSERT INTO public.fingerprints VALUES (3, 'check', '19c7b9fa2b28f6331d77938620842fcb', 'shop');
INSERT INTO public.fingerprints VALUES (3, 'check', 'ffa953c4d2cf735243ed4b8a78fa702e', 'shop');
INSERT INTO public.fingerprints VALUES (3, 'check', '1291407dd83f7c212c7773a8dbbb67d8', 'shop');
INSERT INTO public.fingerprints VALUES (4, 'bug', '99fa3efd0d83020daded9aab4d24582a', 'shop');
INSERT INTO public.fingerprints VALUES (4, 'check', '19c7b9fa2b28f6331d77938620842fcb', 'shop');
INSERT INTO public.fingerprints VALUES (4, 'check', 'fdd5308c366810f47a35933e338e7f69', 'shop');
INSERT INTO public.fingerprints VALUES (4, 'check', '45e849db9f292acb5d3a74f499dc7059', 'shop');
INSERT INTO public.fingerprints VALUES (5, 'bug', '848c9b2a106128ea9c9fd44b97ca105d', 'shop');
INSERT INTO public.fingerprints VALUES (5, 'check', '19c7b9fa2b28f6331d77938620842fcb', 'shop');
INSERT INTO public.fingerprints VALUES (5, 'check', '0956c7d27031854f7046d994929ba2ae', 'shop');
INSERT INTO public.fingerprints VALUES (5, 'check', '52a2871a13429b72aba18c9b3036fad1', 'shop');
INSERT INTO public.fingerprints VALUES (6, 'check', '19c7b9fa2b28f6331d77938620842fcb', 'shop');
INSERT INTO public.fingerprints VALUES (6, 'check', 'faa94af27a2f8cdaa56d7498207517df', 'shop');
INSERT INTO public.fingerprints VALUES (6, 'check', '012e4a66694c5ea91be4fdf37645b69c', 'shop');
INSERT INTO public.fingerprints VALUES (7, 'bug', '6aea560e80e497c5dc30fc68659648f8', 'shop');
INSERT INTO public.fingerprints VALUES (7, 'check', 'f437db7e5a2f7eb815e8e1a509a300ac', 'shop');
INSERT INTO public.fingerprints VALUES (7, 'check', '4ea2ebc2de57bbc101da2b5aeafa67fd', 'shop');
INSERT INTO public.fingerprints VALUES (7, 'check', '33651f8aaa12f66ed6bedf5abf7ad515', 'shop');
INSERT INTO public.fingerprints VALUES (8, 'code', '60b1b53280fddf826ca73dedba9b5cd5600f8073d09ed1293ec2e112497c454b', 'shop');
INSERT INTO public.fingerprints VALUES (9, 'bug', '617549b936f15ede92dd1e272c3b5444', 'shop');
INSERT INTO public.fingerprints VALUES (9, 'check', '19c7b9fa2b28f6331d77938620842fcb', 'shop');
INSERT INTO public.fingerprints VALUES (9, 'check', 'db24ae3290f002b5133c3690838620d7', 'shop');
INSERT INTO public.fingerprints VALUES (9, 'check', '2fc273e8cd15fcd9bcdbcdf59480c48a', 'shop');
INSERT INTO public.fingerprints VALUES (10, 'check', '19c7b9fa2b28f6331d77938620842fcb', 'shop');
INSERT INTO public.fingerprints VALUES (10, 'check', '2e43f9ce1c109b93259d39ca69378ee6', 'shop');
INSERT INTO public.fingerprints VALUES (10, 'check', 'ddcea3b2863fb6f7375ff0617936a055', 'shop');
INSERT INTO public.goose_db_version VALUES (1, 0, true, '2026-12-31 01:07:37.644042');
INSERT INTO public.goose_db_version VALUES (2, 1, true, '2026-12-31 01:07:37.690811');
INSERT INTO public.goose_db_version VALUES (3, 2, true, '2026-12-31 01:07:37.697886');
INSERT INTO public.goose_db_version VALUES (4, 3, true, '2026-12-31 01:07:37.713926');
INSERT INTO public.goose_db_version VALUES (5, 4, true, '2026-12-31 01:07:37.722363');
INSERT INTO public.goose_db_version VALUES (6, 5, true, '2026-12-31 01:07:37.733531');
INSERT INTO public.goose_db_version VALUES (7, 6, true, '2026-12-31 01:07:37.73983');
INSERT INTO public.goose_db_version VALUES (8, 7, true, '2026-12-31 01:07:37.75009');
INSERT INTO public.goose_db_version VALUES (9, 8, true, '2026-12-31 01:07:37.761647');
INSERT INTO public.goose_db_version VALUES (10, 9, true, '2026-12-31 01:07:37.764831');
INSERT INTO public.goose_db_version VALUES (11, 10, true, '2026-12-31 01:07:37.767751');
INSERT INTO public.goose_db_version VALUES (12, 11, true, '2026-12-31 01:07:37.769403');
INSERT INTO public.goose_db_version VALUES (13, 12, true, '2026-12-31 01:07:37.772491');
INSERT INTO public.goose_db_version VALUES (14, 13, true, '2026-12-31 01:07:37.774276');
INSERT INTO public.goose_db_version VALUES (15, 14, true, '2026-12-31 01:07:37.77602');
INSERT INTO public.goose_db_version VALUES (16, 15, true, '2026-12-31 01:07:37.779029');
INSERT INTO public.goose_db_version VALUES (17, 16, true, '2026-12-31 01:07:37.781004');
INSERT INTO public.goose_db_version VALUES (18, 17, true, '2026-12-31 01:07:37.78652');
INSERT INTO public.goose_db_version VALUES (19, 18, true, '2026-12-31 01:07:37.789058');
INSERT INTO public.goose_db_version VALUES (20, 19, true, '2026-12-31 01:07:37.794069');
INSERT INTO public.jira_contacts VALUES ('shop', 2, '', 0, '0001-01-01 00:00:00+00', '2026-12-31 00:37:38.920684+00', false);
INSERT INTO public.logins VALUES ('shop', 'shopper', 1, 0, '', NULL);
INSERT INTO public.memories OVERRIDING SYSTEM VALUE VALUES (1, 'shop', 'memory', 9, '', '', NULL, '2026-12-31 00:37:38.986065+00', NULL);
INSERT INTO public.project_versions VALUES ('shop', 1, '{"name":"Garden shop","base_url":"https://shop.example","thresholds":{"file":0.85,"queue":0.5},"replays":{"max":12},"auto_file":true,"max_per_day":10,"surfaces":[{"name":"checkout","match":"/checkout*","critical":true}],"rules":[{"id":"titled","title":"The cart has its title","oracle":"specified","condition":"title == \"Cart\"","severity":"critical","prior":0.7}],"accounts":{"shopper":{"basic_auth":{"username":"sam","password":"********"}}},"notify":[{"webhook":"http://127.0.0.1:39821","secret":"********"}]}', '\xed20a1d987e851d41267963b9e3bf6dd954c529fc9d548b2cabaca3e4a900e17d8132655cb76b226fc1dd8a453f4a28da9bf9f64b914152a2eb6104371672d3dbb5f7cd20eca5e594cee602c3db41da90212f00018916bc07209c50598c1b4e28bb711def3436e328028831a8ebf25ef23feaff0c4f18ec1a6cde4ee4b69ec5905abce5bacf9e21fb40a04c527012a4e5c602f7d2c6e57a43bc1183a782a2a7cc56d3db2f40614478a667783b9e3ddb836861267a1258f5e3dfc3a776cef9949f1b8faf7f1432af826b88b5d379dff0d952e59a4aa6a6cc1ffefaceeff8e2839273939b98003db353c482d6f20505d807dbe39dd5149743f8ba4fab2a6ed8fa6656ffc821bd80e44e1f4cf023ff8dd77716238fa7cf2fd6bfd273f9577e9a725612467c57cc66c45638a6b0a8b64f196db326fbdd2dac357455c7bc1785b4c08e1c1d9451a940f92552f78e8da0b1dce6a9f97df6dd230d50f75a608b06d81f6b3dfdc137b69c78cee0e40a7c47e5c47a37fdc66a4b679d8885c779c36aee130a1aa6f892ac1ff3bbef1ec0a7d76bbbdb1003faecc0ca0fe91f5f0ea1ad99d17daae907c8ab7eb94d816e6ecc9e631ab87bf155ef810336dfdf2535b29548f3db8c25c6f47530e7fa57eb43815eda0ce48cad39b3f18de8cc0eb9c986c045d8e0aa7bb2a92bb66568ed43ccd7b5441739ef6789d9a9634678a2b82221c72738c41391dee437f2b991d5fadd5236e33007d30d7ffea99d80a0dec117ab57392fceb4611f7b1b3e405c3b8eb55da72c30700c2ea479f1d00e0c59afdd9', 'lead', '2026-12-31 00:07:37.912717+00');
INSERT INTO public.project_versions VALUES ('shop', 2, '{"name":"Garden shop","base_url":"https://shop.example","thresholds":{"file":0.85,"queue":0.5},"replays":{"max":12},"auto_file":true,"max_per_day":10,"surfaces":[{"name":"checkout","match":"/checkout*","critical":true}],"rules":[{"id":"titled","title":"The cart has its title","oracle":"specified","condition":"title == \"Cart\"","severity":"critical","prior":0.7}],"accounts":{"shopper":{"basic_auth":{"username":"sam","password":"********"}}},"jira":{"url":"http://127.0.0.1:46667","project":"SHOP","issue_type":"Bug","email":"qa@shop.example","token":"********","webhook_secret":"********"},"notify":[{"webhook":"http://127.0.0.1:39821","secret":"********"}]}', '\x7b05eb975187a98837a9913a03c60d2ec37309ff7c8b0260efdb74e2ace0684282e37abf6fde18395b59606619603a574ae315862a2d60f2d695030f9197e744a1960476c197b2d4420b21bf56820925e30e259836f264f50ba5a11d90b312c505d69c47a040d66b5d523ef843ebe4f8751d230d2e4cd53b520be02213e2221438623c6179a2aedd6398b32f02bb8a37b6e73455d1994a10efd657e1ac07ce5e34e9ef3a1cd26ff113a3ae7d438eb3cc8535a34b2e2d2ebbbdc9bc7f9c73c821139cd7981ee5810568e6b5646ab029ca5b26fe37c32016c847440744690043c7522d38b6033c0183c1626b890c29bf8a5ab7be2fa2303a2fc1de3fa0e2250b7815b2c67c53dea82ea3b3941d03a88cefa55e7a8021c7c748cf25769f83fdc9da4552d75bd0a2b21dbdacfad9bb1f5fb6a3b3bf7ddf6715bd1a4d81ffaa6839ff367dc6df3748a43460ff13c2b5d91b41c9b121f7d98be2b87d207ec65d79e6cd20aea17df63ca6e12869015988b1a44801d9b9ca54c7510b555a0dee087df3ec23cc72279330e1b45376a7ddaa3d86a7078d8b21f764fb39175f474422070441c7578e5d13d267c5cf1c043e750e3ba77fb3510d98fa67e701892754005d2b381da63c64062e634919248e7905a014354a63f17ce0c8a4435fdac2ff9bccdcbad86acac0809c1d5f45160e4d3b34f84b23fe73443e122d6dceae8c82d7f21f02adb0d640e090a2a3c759b5c7bad317acb5d2e805fb8466602a6d2609cd69d1ac9962f932a8bd5ba17ad9ba2614976551d3aa2abf98db12d74bdefdaab09208b18f506acd713912575966fcfcf877fd2aaa70c6235f8febe4536d077b9707169f681db607141d7ccfffe1a88a6f83c4e118eb8f32be5e7e998b77bae15dba53400e4f5192d907a9875b475ba49cf0b7ef45c808c252cb8d977ec1b55b71cf3fb56e606c045761fdd89c83fdf8442f89ae74fca875044f225290077e312ec170fe23863648b644d40a37c9b0224e2cb845d56dbc89e1b0c07c0ae1df1a81567bb1', 'lead', '2026-12-31 00:07:37.966196+00');
INSERT INTO public.projects VALUES ('shop', 2, 'https://shop.example', false);
INSERT INTO public.river_job VALUES (1, 'completed', 1, 1, '2026-12-31 01:07:37.934838+00', '2026-12-31 01:07:37.904624+00', '2026-12-31 01:07:37.953134+00', '2026-12-31 01:07:37.904624+00', 1, '{"name": "check-on-schedule"}', '{worker}', NULL, 'chore', '{}', 'check-on-schedule', '{}', '\xff259b53c40dd8480a62ebfb2745966943651c4d5491997f66a48b3aac2ac9d0', B'11010001');
INSERT INTO public.river_job VALUES (2, 'completed', 1, 1, '2026-12-31 01:07:37.939278+00', '2026-12-31 01:07:37.908305+00', '2026-12-31 01:07:37.945094+00', '2026-12-31 01:07:37.908305+00', 1, '{"name": "sweep-evidence"}', '{worker}', NULL, 'chore', '{}', 'sweep-evidence', '{}', '\x992ceee8b4c4576fe54b16f256c12919c34f9d18ca6063820ffbe9a7af41316a', B'11010001');
INSERT INTO public.river_job VALUES (4, 'completed', 1, 1, '2026-12-31 01:07:37.950257+00', '2026-12-31 01:07:37.910083+00', '2026-12-31 01:07:37.959079+00', '2026-12-31 01:07:37.910083+00', 1, '{"name": "queue-digests"}', '{worker}', NULL, 'chore', '{}', 'queue-digests', '{}', '\x6b5e5fcb3a2ce5fad3a47a56338dae51ef3cbc14ba639023c981c659ea871909', B'11010001');
INSERT INTO public.river_job VALUES (3, 'completed', 1, 1, '2026-12-31 01:07:37.946258+00', '2026-12-31 01:07:37.909189+00', '2026-12-31 01:07:37.966272+00', '2026-12-31 01:07:37.909189+00', 1, '{"name": "expire-previews"}', '{worker}', NULL, 'chore', '{}', 'expire-previews', '{}', '\x726af0f8b6b94808d78e40b69a22d5d6a3bb38fec4e8d826472e514d7ffec0d6', B'11010001');
INSERT INTO public.river_job VALUES (5, 'completed', 1, 25, '2026-12-31 01:07:37.989096+00', '2026-12-31 01:07:37.985812+00', '2026-12-31 01:07:38.017362+00', '2026-12-01 01:07:37.983826+00', 2, '{"run": 1, "finding": 1, "failures": 0}', '{worker}', NULL, 'replay', '{}', 'replay-8d9001d32c6a703d', '{}', NULL, NULL);
INSERT INTO public.river_job VALUES (6, 'completed', 1, 25, '2026-12-31 01:07:38.022881+00', '2026-12-31 01:07:38.02182+00', '2026-12-31 01:07:38.043944+00', '2026-12-31 01:07:38.02182+00', 4, '{"run": 2, "finding": 1, "failures": 0}', '{worker}', NULL, 'replay', '{}', 'replay-8d9001d32c6a703d', '{}', NULL, NULL);
INSERT INTO public.river_job VALUES (7, 'completed', 1, 25, '2026-12-31 01:07:38.05753+00', '2026-12-31 01:07:38.055139+00', '2026-12-31 01:07:38.072892+00', '2026-12-01 01:07:38.053734+00', 2, '{"run": 3, "finding": 2, "failures": 0}', '{worker}', NULL, 'replay', '{}', 'replay-8d9001d32c6a703d', '{}', NULL, NULL);
INSERT INTO public.river_job VALUES (8, 'completed', 1, 25, '2026-12-31 01:07:38.092676+00', '2026-12-31 01:07:38.091031+00', '2026-12-31 01:07:38.10829+00', '2026-12-01 01:07:38.089976+00', 2, '{"run": 4, "finding": 3, "failures": 0}', '{worker}', NULL, 'replay', '{}', 'replay-8d9001d32c6a703d', '{}', NULL, NULL);
INSERT INTO public.river_job VALUES (9, 'completed', 1, 25, '2026-12-31 01:07:38.115449+00', '2026-12-31 01:07:38.113998+00', '2026-12-31 01:07:38.132329+00', '2026-12-01 01:07:38.113204+00', 2, '{"run": 5, "finding": 4, "failures": 0}', '{worker}', NULL, 'replay', '{}', 'replay-8d9001d32c6a703d', '{}', NULL, NULL);
INSERT INTO public.river_job VALUES (10, 'completed', 1, 25, '2026-12-31 01:07:38.144991+00', '2026-12-31 01:07:38.143608+00', '2026-12-31 01:07:38.158045+00', '2026-12-01 01:07:38.142772+00', 2, '{"run": 6, "finding": 5, "failures": 0}', '{worker}', NULL, 'replay', '{}', 'replay-8d9001d32c6a703d', '{}', NULL, NULL);
INSERT INTO public.river_job VALUES (12, 'completed', 1, 25, '2026-12-31 01:07:38.196314+00', '2026-12-31 01:07:38.194874+00', '2026-12-31 01:07:38.21726+00', '2026-12-01 01:07:38.193747+00', 1, '{"run": 8, "finding": 7, "failures": 0}', '{worker}', NULL, 'replay', '{}', 'replay-8d9001d32c6a703d', '{}', NULL, NULL);
INSERT INTO public.river_job VALUES (13, 'completed', 1, 25, '2026-12-31 01:07:38.971912+00', '2026-12-31 01:07:38.969914+00', '2026-12-31 01:07:38.980982+00', '2026-12-01 01:07:38.968969+00', 2, '{"run": 9, "finding": 9, "failures": 0}', '{worker}', NULL, 'replay', '{}', 'replay-8d9001d32c6a703d', '{}', NULL, NULL);
INSERT INTO public.river_job VALUES (11, 'completed', 1, 25, '2026-12-31 01:07:38.174404+00', '2026-12-31 01:07:38.172616+00', '2026-12-31 01:07:38.188492+00', '2026-12-01 01:07:38.170856+00', 2, '{"run": 7, "finding": 6, "failures": 0}', '{worker}', NULL, 'replay', '{}', 'replay-8d9001d32c6a703d', '{}', NULL, NULL);
INSERT INTO public.river_job VALUES (14, 'available', 0, 25, NULL, '2026-12-31 01:07:39.067437+00', NULL, '2026-12-01 01:07:39.066457+00', 2, '{"run": 10, "finding": 10, "failures": 0}', NULL, NULL, 'replay', '{}', 'replay-8d9001d32c6a703d', '{}', NULL, NULL);
INSERT INTO public.river_migration VALUES ('main', 1, '2026-12-31 01:07:37.649294+00');
INSERT INTO public.river_migration VALUES ('main', 2, '2026-12-31 01:07:37.652955+00');
INSERT INTO public.river_migration VALUES ('main', 3, '2026-12-31 01:07:37.666388+00');
INSERT INTO public.river_migration VALUES ('main', 4, '2026-12-31 01:07:37.667934+00');
INSERT INTO public.river_migration VALUES ('main', 5, '2026-12-31 01:07:37.673055+00');
INSERT INTO public.river_migration VALUES ('main', 6, '2026-12-31 01:07:37.683209+00');
INSERT INTO public.river_migration VALUES ('main', 7, '2026-12-31 01:07:37.685048+00');
INSERT INTO public.river_migration VALUES ('main', 8, '2026-12-31 01:07:37.689328+00');
INSERT INTO public.river_queue VALUES ('idle', '2026-12-31 01:07:37.922938+00', '{}', NULL, '2026-12-31 01:07:37.922938+00');
INSERT INTO public.river_queue VALUES ('check-on-schedule', '2026-12-31 01:07:37.927996+00', '{}', NULL, '2026-12-31 01:07:37.927996+00');
INSERT INTO public.river_queue VALUES ('sweep-evidence', '2026-12-31 01:07:37.930246+00', '{}', NULL, '2026-12-31 01:07:37.930246+00');
INSERT INTO public.river_queue VALUES ('expire-previews', '2026-12-31 01:07:37.930902+00', '{}', NULL, '2026-12-31 01:07:37.930902+00');
INSERT INTO public.river_queue VALUES ('queue-digests', '2026-12-31 01:07:37.93108+00', '{}', NULL, '2026-12-31 01:07:37.93108+00');
INSERT INTO public.river_queue VALUES ('replay-8d9001d32c6a703d', '2026-12-31 01:07:37.949005+00', '{}', NULL, '2026-12-31 01:07:37.949005+00');
INSERT INTO public.rule_records VALUES ('shop', 'no-js-error', 'size(js_errors) == 0', 1, 1, 0, '2026-12-31 00:37:38.984463+00');
INSERT INTO public.runs OVERRIDING SYSTEM VALUE VALUES (6, 5, 'submission', 'v2', '2026-12-31 00:07:38.142775+00', 0, NULL, NULL, '{"title":"Suspect","rule":"no-js-error","route":"suspect","reason":"below_bar","outcome":"intermittent","grade":"high","critical":false,"k":1,"n":3,"score":{"value":0.30000000000000004,"oracle":"universal","weight":1,"reproduction":0.4,"precision":0.75,"record":{"confirmed":1,"false_positive":0,"wont_fix":0},"prior":0.7},"thresholds":{"file":0.85,"queue":0.5},"condition":"size(js_errors) == 0","why":"The universal rule no-js-error (1 of 1 decided finding confirmed) failed in 1 of 3 replays, and it takes 2 of the first 3, so the finding stays a suspect.","rationale":"I opened /cart?case=Suspect. I checked the rule “The page throws no JavaScript error”, and it failed. That was so in only 1 of 3 replays; it passed in 2.","attempts":[{"result":"reproduced","duration_ms":100,"url":"https://shop.example/cart","evidence":{"screenshot":"5/6-46nn73nl/attempt-1.jpg"}},{"result":"held","duration_ms":100,"url":"https://shop.example/cart","evidence":{"screenshot":"5/6-46nn73nl/attempt-2.jpg"}},{"result":"held","duration_ms":100,"url":"https://shop.example/cart","evidence":{"screenshot":"5/6-46nn73nl/attempt-3.jpg"}}]}', '5/6-46nn73nl', '2026-12-31 00:07:38.154751+00', 1, 'shop agent', 'agent', 2, '2026-12-01 01:07:38.142771+00');
INSERT INTO public.runs OVERRIDING SYSTEM VALUE VALUES (1, 1, 'submission', '', '2026-12-31 00:07:37.983835+00', 0, NULL, NULL, '{"title":"Fixed","rule":"no-js-error","route":"queue","reason":"score","outcome":"reproduced","grade":"high","critical":false,"k":3,"n":3,"score":{"value":0.5599999999999999,"oracle":"universal","weight":1,"reproduction":0.8,"precision":0.7,"record":{"confirmed":0,"false_positive":0,"wont_fix":0},"prior":0.7},"thresholds":{"file":0.85,"queue":0.5},"condition":"size(js_errors) == 0","why":"The universal rule no-js-error (no decisions yet) failed in all 3 replays, for a score of 0.56: enough for the approval queue (0.50), not for automatic filing (0.85).","rationale":"I opened /cart?case=Fixed. I checked the rule “The page throws no JavaScript error”, and it failed. That was so in all 3 replays, each from a clean start.","attempts":[{"result":"reproduced","duration_ms":100,"url":"https://shop.example/cart","evidence":{"screenshot":"1/1-wuc3tdjh/attempt-1.jpg"}},{"result":"reproduced","duration_ms":100,"url":"https://shop.example/cart","evidence":{"screenshot":"1/1-wuc3tdjh/attempt-2.jpg"}},{"result":"reproduced","duration_ms":100,"url":"https://shop.example/cart","evidence":{"screenshot":"1/1-wuc3tdjh/attempt-3.jpg"}}]}', '1/1-wuc3tdjh', '2026-12-31 00:07:38.00843+00', 0, 'shop agent', 'agent', 2, '2026-12-01 01:07:37.983826+00');
INSERT INTO public.runs OVERRIDING SYSTEM VALUE VALUES (2, 1, 'deploy', 'v2', '2026-12-31 00:07:38.020279+00', 0, NULL, NULL, '{"title":"Fixed","rule":"no-js-error","route":"rejected","reason":"not_reproduced","outcome":"not_reproduced","grade":"low","critical":false,"k":0,"n":8,"score":{"value":0.06999999999999999,"oracle":"universal","weight":1,"reproduction":0.1,"precision":0.7,"record":{"confirmed":0,"false_positive":0,"wont_fix":0},"prior":0.7},"thresholds":{"file":0.85,"queue":0.5},"condition":"size(js_errors) == 0","why":"The universal rule no-js-error (no decisions yet) passed in all 8 replays, so the finding is rejected.","rationale":"I opened /cart?case=Fixed. I checked the rule “The page throws no JavaScript error”, and it passed. That was so in all 8 replays, each from a clean start.","attempts":[{"result":"held","duration_ms":100,"url":"https://shop.example/cart","evidence":{"screenshot":"1/2-z5c67se5/attempt-1.jpg"}},{"result":"held","duration_ms":100,"url":"https://shop.example/cart","evidence":{"screenshot":"1/2-z5c67se5/attempt-2.jpg"}},{"result":"held","duration_ms":100,"url":"https://shop.example/cart","evidence":{"screenshot":"1/2-z5c67se5/attempt-3.jpg"}},{"result":"held","duration_ms":100,"url":"https://shop.example/cart","evidence":{"screenshot":"1/2-z5c67se5/attempt-4.jpg"}},{"result":"held","duration_ms":100,"url":"https://shop.example/cart","evidence":{"screenshot":"1/2-z5c67se5/attempt-5.jpg"}},{"result":"held","duration_ms":100,"url":"https://shop.example/cart","evidence":{"screenshot":"1/2-z5c67se5/attempt-6.jpg"}},{"result":"held","duration_ms":100,"url":"https://shop.example/cart","evidence":{"screenshot":"1/2-z5c67se5/attempt-7.jpg"}},{"result":"held","duration_ms":100,"url":"https://shop.example/cart","evidence":{"screenshot":"1/2-z5c67se5/attempt-8.jpg"}}]}', '1/2-z5c67se5', '2026-12-31 00:07:38.035458+00', 1, '', '', NULL, NULL);
INSERT INTO public.runs OVERRIDING SYSTEM VALUE VALUES (5, 4, 'submission', 'v2', '2026-12-31 00:07:38.11321+00', 0, NULL, NULL, '{"title":"Queued","rule":"no-js-error","route":"queue","reason":"score","outcome":"reproduced","grade":"high","critical":false,"k":3,"n":3,"score":{"value":0.6000000000000001,"oracle":"universal","weight":1,"reproduction":0.8,"precision":0.75,"record":{"confirmed":1,"false_positive":0,"wont_fix":0},"prior":0.7},"thresholds":{"file":0.85,"queue":0.5},"condition":"size(js_errors) == 0","why":"The universal rule no-js-error (1 of 1 decided finding confirmed) failed in all 3 replays, for a score of 0.60: enough for the approval queue (0.50), not for automatic filing (0.85).","rationale":"I opened /cart?case=Queued. I checked the rule “The page throws no JavaScript error”, and it failed. That was so in all 3 replays, each from a clean start.","attempts":[{"result":"reproduced","duration_ms":100,"url":"https://shop.example/cart","evidence":{"screenshot":"4/5-rdq6f6sr/attempt-1.jpg"}},{"result":"reproduced","duration_ms":100,"url":"https://shop.example/cart","evidence":{"screenshot":"4/5-rdq6f6sr/attempt-2.jpg"}},{"result":"reproduced","duration_ms":100,"url":"https://shop.example/cart","evidence":{"screenshot":"4/5-rdq6f6sr/attempt-3.jpg"}}]}', '4/5-rdq6f6sr', '2026-12-31 00:07:38.127387+00', 1, 'shop agent', 'agent', 2, '2026-12-01 01:07:38.113204+00');
INSERT INTO public.runs OVERRIDING SYSTEM VALUE VALUES (3, 2, 'submission', 'v2', '2026-12-31 00:07:38.053742+00', 0, NULL, NULL, '{"title":"Filed","rule":"no-js-error","route":"queue","reason":"score","outcome":"reproduced","grade":"high","critical":false,"k":3,"n":3,"score":{"value":0.5599999999999999,"oracle":"universal","weight":1,"reproduction":0.8,"precision":0.7,"record":{"confirmed":0,"false_positive":0,"wont_fix":0},"prior":0.7},"thresholds":{"file":0.85,"queue":0.5},"condition":"size(js_errors) == 0","why":"The universal rule no-js-error (no decisions yet) failed in all 3 replays, for a score of 0.56: enough for the approval queue (0.50), not for automatic filing (0.85).","rationale":"I opened /cart?case=Filed. I checked the rule “The page throws no JavaScript error”, and it failed. That was so in all 3 replays, each from a clean start.","attempts":[{"result":"reproduced","duration_ms":100,"url":"https://shop.example/cart","evidence":{"screenshot":"2/3-qcrqpiuq/attempt-1.jpg"}},{"result":"reproduced","duration_ms":100,"url":"https://shop.example/cart","evidence":{"screenshot":"2/3-qcrqpiuq/attempt-2.jpg"}},{"result":"reproduced","duration_ms":100,"url":"https://shop.example/cart","evidence":{"screenshot":"2/3-qcrqpiuq/attempt-3.jpg"}}]}', '2/3-qcrqpiuq', '2026-12-31 00:07:38.069328+00', 1, 'shop agent', 'agent', 2, '2026-12-01 01:07:38.053734+00');
INSERT INTO public.runs OVERRIDING SYSTEM VALUE VALUES (4, 3, 'submission', 'v2', '2026-12-31 00:07:38.089981+00', 0, NULL, NULL, '{"title":"Merged","rule":"no-js-error","route":"queue","reason":"score","outcome":"reproduced","grade":"high","critical":false,"k":3,"n":3,"score":{"value":0.6000000000000001,"oracle":"universal","weight":1,"reproduction":0.8,"precision":0.75,"record":{"confirmed":1,"false_positive":0,"wont_fix":0},"prior":0.7},"thresholds":{"file":0.85,"queue":0.5},"condition":"size(js_errors) == 0","why":"The universal rule no-js-error (1 of 1 decided finding confirmed) failed in all 3 replays, for a score of 0.60: enough for the approval queue (0.50), not for automatic filing (0.85).","rationale":"I opened /cart?case=Merged. I checked the rule “The page throws no JavaScript error”, and it failed. That was so in all 3 replays, each from a clean start.","attempts":[{"result":"reproduced","duration_ms":100,"url":"https://shop.example/cart","evidence":{"screenshot":"3/4-4vf2hcko/attempt-1.jpg"}},{"result":"reproduced","duration_ms":100,"url":"https://shop.example/cart","evidence":{"screenshot":"3/4-4vf2hcko/attempt-2.jpg"}},{"result":"reproduced","duration_ms":100,"url":"https://shop.example/cart","evidence":{"screenshot":"3/4-4vf2hcko/attempt-3.jpg"}}]}', '3/4-4vf2hcko', '2026-12-31 00:07:38.104254+00', 1, 'shop agent', 'agent', 2, '2026-12-01 01:07:38.089975+00');
INSERT INTO public.runs OVERRIDING SYSTEM VALUE VALUES (10, 10, 'submission', 'v2', '2026-12-31 00:37:39.066463+00', 0, NULL, 'null', 'null', '', NULL, 1, 'shop agent', 'agent', 2, '2026-12-01 01:07:39.066456+00');
INSERT INTO public.runs OVERRIDING SYSTEM VALUE VALUES (7, 6, 'submission', 'v2', '2026-12-31 00:07:38.170863+00', 0, NULL, NULL, '{"title":"Rejected","rule":"no-js-error","route":"rejected","reason":"not_reproduced","outcome":"not_reproduced","grade":"low","critical":false,"k":0,"n":3,"score":{"value":0.15000000000000002,"oracle":"universal","weight":1,"reproduction":0.2,"precision":0.75,"record":{"confirmed":1,"false_positive":0,"wont_fix":0},"prior":0.7},"thresholds":{"file":0.85,"queue":0.5},"condition":"size(js_errors) == 0","why":"The universal rule no-js-error (1 of 1 decided finding confirmed) passed in all 3 replays, so the finding is rejected.","rationale":"I opened /cart?case=Rejected. I checked the rule “The page throws no JavaScript error”, and it passed. That was so in all 3 replays, each from a clean start.","attempts":[{"result":"held","duration_ms":100,"url":"https://shop.example/cart","evidence":{"screenshot":"6/7-dgdirrt7/attempt-1.jpg"}},{"result":"held","duration_ms":100,"url":"https://shop.example/cart","evidence":{"screenshot":"6/7-dgdirrt7/attempt-2.jpg"}},{"result":"held","duration_ms":100,"url":"https://shop.example/cart","evidence":{"screenshot":"6/7-dgdirrt7/attempt-3.jpg"}}]}', '6/7-dgdirrt7', '2026-12-31 00:07:38.18513+00', 1, 'shop agent', 'agent', 2, '2026-12-01 01:07:38.170855+00');
INSERT INTO public.runs OVERRIDING SYSTEM VALUE VALUES (8, 7, 'submission', 'v2', '2026-12-31 00:07:38.193752+00', 0, NULL, NULL, '{"title":"Critical","rule":"titled","route":"queue","reason":"score","outcome":"reproduced","grade":"high","critical":true,"k":3,"n":3,"score":{"value":0.5599999999999999,"oracle":"specified","weight":1,"reproduction":0.8,"precision":0.7,"record":{"confirmed":0,"false_positive":0,"wont_fix":0},"prior":0.7},"thresholds":{"file":0.85,"queue":0.5},"condition":"title == \"Cart\"","seen":"title is \"\"","why":"The specified rule titled (no decisions yet) failed in all 3 replays, for a score of 0.56: enough for the approval queue (0.50), not for automatic filing (0.85).","rationale":"I opened /cart?case=Critical. I checked the rule “The cart has its title”, and it failed: title is \"\". That was so in all 3 replays, each from a clean start. This is critical, because the rule''s severity is critical.","attempts":[{"result":"reproduced","duration_ms":100,"url":"https://shop.example/cart","evidence":{"screenshot":"7/8-dvdv4b6q/attempt-1.jpg"}},{"result":"reproduced","duration_ms":100,"url":"https://shop.example/cart","evidence":{"screenshot":"7/8-dvdv4b6q/attempt-2.jpg"}},{"result":"reproduced","duration_ms":100,"url":"https://shop.example/cart","evidence":{"screenshot":"7/8-dvdv4b6q/attempt-3.jpg"}}]}', '7/8-dvdv4b6q', '2026-12-31 00:07:38.213669+00', 1, 'shop agent', 'agent', 1, '2026-12-01 01:07:38.193747+00');
INSERT INTO public.runs OVERRIDING SYSTEM VALUE VALUES (9, 9, 'submission', 'v2', '2026-12-31 00:37:38.968975+00', 0, NULL, NULL, '{"title":"Dismissed","rule":"no-js-error","route":"queue","reason":"score","outcome":"reproduced","grade":"high","critical":false,"k":3,"n":3,"score":{"value":0.6000000000000001,"oracle":"universal","weight":1,"reproduction":0.8,"precision":0.75,"record":{"confirmed":1,"false_positive":0,"wont_fix":0},"prior":0.7},"thresholds":{"file":0.85,"queue":0.5},"condition":"size(js_errors) == 0","why":"The universal rule no-js-error (1 of 1 decided finding confirmed) failed in all 3 replays, for a score of 0.60: enough for the approval queue (0.50), not for automatic filing (0.85).","rationale":"I opened /cart?case=Dismissed. I checked the rule “The page throws no JavaScript error”, and it failed. That was so in all 3 replays, each from a clean start.","attempts":[{"result":"reproduced","duration_ms":100,"url":"https://shop.example/cart","evidence":{"screenshot":"9/9-yvyq2in6/attempt-1.jpg"}},{"result":"reproduced","duration_ms":100,"url":"https://shop.example/cart","evidence":{"screenshot":"9/9-yvyq2in6/attempt-2.jpg"}},{"result":"reproduced","duration_ms":100,"url":"https://shop.example/cart","evidence":{"screenshot":"9/9-yvyq2in6/attempt-3.jpg"}}]}', '9/9-yvyq2in6', '2026-12-31 00:37:38.977852+00', 1, 'shop agent', 'agent', 2, '2026-12-01 01:07:38.968968+00');
INSERT INTO public.sampled_findings VALUES (1, 1, 6, 'not_reproduced');
INSERT INTO public.samples OVERRIDING SYSTEM VALUE VALUES (1, 'shop', '', 1, 'lead', '2026-12-31 00:07:38.222533+00');
INSERT INTO public.submissions OVERRIDING SYSTEM VALUE VALUES (1, 1, 'shop', 'agent', 'agent', '', '\x7b227469746c65223a224669786564222c227374657073223a5b7b22616374696f6e223a22676f746f222c2275726c223a222f636172743f636173653d4669786564227d5d2c2272756c65223a226e6f2d6a732d6572726f72227d', '2026-12-31 00:07:37.978625+00');
INSERT INTO public.submissions OVERRIDING SYSTEM VALUE VALUES (2, 2, 'shop', 'agent', 'agent', '', '\x7b227469746c65223a2246696c6564222c227374657073223a5b7b22616374696f6e223a22676f746f222c2275726c223a222f636172743f636173653d46696c6564227d5d2c2272756c65223a226e6f2d6a732d6572726f72227d', '2026-12-31 00:07:38.049765+00');
INSERT INTO public.submissions OVERRIDING SYSTEM VALUE VALUES (3, 3, 'shop', 'agent', 'agent', '', '\x7b227469746c65223a224d6572676564222c227374657073223a5b7b22616374696f6e223a22676f746f222c2275726c223a222f636172743f636173653d4d6572676564227d5d2c2272756c65223a226e6f2d6a732d6572726f72227d', '2026-12-31 00:07:38.087718+00');
INSERT INTO public.submissions OVERRIDING SYSTEM VALUE VALUES (4, 4, 'shop', 'agent', 'agent', '', '\x7b227469746c65223a22517565756564222c227374657073223a5b7b22616374696f6e223a22676f746f222c2275726c223a222f636172743f636173653d517565756564227d5d2c2272756c65223a226e6f2d6a732d6572726f72227d', '2026-12-31 00:07:38.110958+00');
INSERT INTO public.submissions OVERRIDING SYSTEM VALUE VALUES (5, 5, 'shop', 'agent', 'agent', '', '\x7b227469746c65223a2253757370656374222c227374657073223a5b7b22616374696f6e223a22676f746f222c2275726c223a222f636172743f636173653d53757370656374227d5d2c2272756c65223a226e6f2d6a732d6572726f72227d', '2026-12-31 00:07:38.141018+00');
INSERT INTO public.submissions OVERRIDING SYSTEM VALUE VALUES (6, 6, 'shop', 'agent', 'agent', '', '\x7b227469746c65223a2252656a6563746564222c227374657073223a5b7b22616374696f6e223a22676f746f222c2275726c223a222f636172743f636173653d52656a6563746564227d5d2c2272756c65223a226e6f2d6a732d6572726f72227d', '2026-12-31 00:07:38.166248+00');
INSERT INTO public.submissions OVERRIDING SYSTEM VALUE VALUES (7, 7, 'shop', 'agent', 'agent', '', '\x7b227469746c65223a22437269746963616c222c227374657073223a5b7b22616374696f6e223a22676f746f222c2275726c223a222f636172743f636173653d437269746963616c227d5d2c2272756c65223a227469746c6564227d', '2026-12-31 00:07:38.191572+00');
INSERT INTO public.submissions OVERRIDING SYSTEM VALUE VALUES (8, 8, 'shop', 'linter', 'linter', '', '\x7b227469746c65223a225265766965776564222c2270617468223a2273746f72652e676f222c226c696e65223a372c22736e6970706574223a227175657279202b206e616d65222c227061747465726e223a2273716c2d636f6e636174656e6174696f6e222c22736f75726365223a226c696e746572227d', '2026-12-31 00:07:38.220091+00');
INSERT INTO public.submissions OVERRIDING SYSTEM VALUE VALUES (9, 9, 'shop', 'agent', 'agent', '', '\x7b227469746c65223a224469736d6973736564222c227374657073223a5b7b22616374696f6e223a22676f746f222c2275726c223a222f636172743f636173653d4469736d6973736564227d5d2c2272756c65223a226e6f2d6a732d6572726f72227d', '2026-12-31 00:37:38.966077+00');
INSERT INTO public.submissions OVERRIDING SYSTEM VALUE VALUES (10, 10, 'shop', 'agent', 'agent', '', '\x7b227469746c65223a2250656e64696e67222c227374657073223a5b7b22616374696f6e223a22676f746f222c2275726c223a222f636172743f636173653d50656e64696e67227d5d2c2272756c65223a226e6f2d6a732d6572726f72227d', '2026-12-31 00:37:39.064034+00');
INSERT INTO public.tickets VALUES (2, 'SHOP-1', 'http://127.0.0.1:46667/browse/SHOP-1', 'To Do', false, '2026-12-31 00:07:38.079813+00', false, '', '', 'sent');
INSERT INTO public.tokens OVERRIDING SYSTEM VALUE VALUES (1, '\x5b8fe5c6a0e87eda85867164408613b6aa55b0cd50a1551a46d0d7f80b88ee29', 'explorer', 'agent', 'shop', '2026-12-31 00:37:39.055707+00');
INSERT INTO public.users OVERRIDING SYSTEM VALUE VALUES (1, 'lead@shop.example', 'Lead', 'lead', '$argon2id$v=19$m=19456,t=2,p=1$DnoY8YSIN51eifUeyt4BMg$BE61gGZdP+PJU4j55m+WYYKkqbCt66JmzxziSiDFNQ0', '2026-12-31 00:37:39.054415+00');
SELECT pg_catalog.setval('public.alerts_id_seq', 1, true);
SELECT pg_catalog.setval('public.counters_id_seq', 5, true);
SELECT pg_catalog.setval('public.decisions_id_seq', 2, true);
SELECT pg_catalog.setval('public.deliveries_id_seq', 2, true);
SELECT pg_catalog.setval('public.deploys_id_seq', 1, true);
SELECT pg_catalog.setval('public.finding_counts_id_seq', 11, true);
SELECT pg_catalog.setval('public.finding_events_id_seq', 25, true);
SELECT pg_catalog.setval('public.findings_id_seq', 10, true);
SELECT pg_catalog.setval('public.goose_db_version_id_seq', 20, true);
SELECT pg_catalog.setval('public.memories_id_seq', 1, true);
SELECT pg_catalog.setval('public.rescorings_id_seq', 3, true);
SELECT pg_catalog.setval('public.river_job_id_seq', 14, true);
SELECT pg_catalog.setval('public.river_notification_id_seq', 1, false);
SELECT pg_catalog.setval('public.runs_id_seq', 10, true);
SELECT pg_catalog.setval('public.samples_id_seq', 1, true);
SELECT pg_catalog.setval('public.scans_id_seq', 1, false);
SELECT pg_catalog.setval('public.submissions_id_seq', 10, true);
SELECT pg_catalog.setval('public.ticket_notes_id_seq', 1, false);
SELECT pg_catalog.setval('public.tokens_id_seq', 1, true);
SELECT pg_catalog.setval('public.turns_id_seq', 10, true);
SELECT pg_catalog.setval('public.users_id_seq', 1, true);
ALTER TABLE ONLY public.alert_findings
    ADD CONSTRAINT alert_findings_pkey PRIMARY KEY (finding_id, alert_id);
ALTER TABLE ONLY public.alerts
    ADD CONSTRAINT alerts_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.contradictions
    ADD CONSTRAINT contradictions_pkey PRIMARY KEY (finding_id, other_id);
ALTER TABLE ONLY public.counters
    ADD CONSTRAINT counters_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.decisions
    ADD CONSTRAINT decisions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.deliveries
    ADD CONSTRAINT deliveries_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.deploys
    ADD CONSTRAINT deploys_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.diagnoses
    ADD CONSTRAINT diagnoses_pkey PRIMARY KEY (finding_id);
ALTER TABLE ONLY public.digests
    ADD CONSTRAINT digests_pkey PRIMARY KEY (project);
ALTER TABLE ONLY public.filings
    ADD CONSTRAINT filings_pkey PRIMARY KEY (finding_id);
ALTER TABLE ONLY public.finding_counts
    ADD CONSTRAINT finding_counts_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.finding_events
    ADD CONSTRAINT finding_events_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.findings
    ADD CONSTRAINT findings_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.fingerprints
    ADD CONSTRAINT fingerprints_pkey PRIMARY KEY (finding_id, likeness, fingerprint);
ALTER TABLE ONLY public.goose_db_version
    ADD CONSTRAINT goose_db_version_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.identities
    ADD CONSTRAINT identities_pkey PRIMARY KEY (issuer, subject);
ALTER TABLE ONLY public.identities
    ADD CONSTRAINT identities_user_id_issuer_key UNIQUE (user_id, issuer);
ALTER TABLE ONLY public.installation
    ADD CONSTRAINT installation_pkey PRIMARY KEY (single);
ALTER TABLE ONLY public.jira_contacts
    ADD CONSTRAINT jira_contacts_pkey PRIMARY KEY (project);
ALTER TABLE ONLY public.logins
    ADD CONSTRAINT logins_pkey PRIMARY KEY (project, account);
ALTER TABLE ONLY public.memories
    ADD CONSTRAINT memories_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.memory_hits
    ADD CONSTRAINT memory_hits_pkey PRIMARY KEY (memory_id, finding_id);
ALTER TABLE ONLY public.one_time_links
    ADD CONSTRAINT one_time_links_pkey PRIMARY KEY (hash);
ALTER TABLE ONLY public.opened_findings
    ADD CONSTRAINT opened_findings_pkey PRIMARY KEY (finding_id);
ALTER TABLE ONLY public.outages
    ADD CONSTRAINT outages_pkey PRIMARY KEY (project, base_url);
ALTER TABLE ONLY public.project_versions
    ADD CONSTRAINT project_versions_pkey PRIMARY KEY (slug, version);
ALTER TABLE ONLY public.projects
    ADD CONSTRAINT projects_pkey PRIMARY KEY (slug);
ALTER TABLE ONLY public.rescorings
    ADD CONSTRAINT rescorings_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.river_job
    ADD CONSTRAINT river_job_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.river_leader
    ADD CONSTRAINT river_leader_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.river_migration
    ADD CONSTRAINT river_migration_pkey1 PRIMARY KEY (line, version);
ALTER TABLE ONLY public.river_notification
    ADD CONSTRAINT river_notification_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.river_queue
    ADD CONSTRAINT river_queue_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.runs
    ADD CONSTRAINT runs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.sampled_findings
    ADD CONSTRAINT sampled_findings_pkey PRIMARY KEY (sample_id, "position");
ALTER TABLE ONLY public.samples
    ADD CONSTRAINT samples_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.scans
    ADD CONSTRAINT scans_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.scheduled_checks
    ADD CONSTRAINT scheduled_checks_pkey PRIMARY KEY (project);
ALTER TABLE ONLY public.sent_forms
    ADD CONSTRAINT sent_forms_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.sessions
    ADD CONSTRAINT sessions_pkey PRIMARY KEY (hash);
ALTER TABLE ONLY public.sign_in_attempts
    ADD CONSTRAINT sign_in_attempts_pkey PRIMARY KEY (subject);
ALTER TABLE ONLY public.site_checks
    ADD CONSTRAINT site_checks_pkey PRIMARY KEY (project, account);
ALTER TABLE ONLY public.submissions
    ADD CONSTRAINT submissions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.ticket_notes
    ADD CONSTRAINT ticket_notes_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.tickets
    ADD CONSTRAINT tickets_pkey PRIMARY KEY (finding_id);
ALTER TABLE ONLY public.tokens
    ADD CONSTRAINT tokens_hash_key UNIQUE (hash);
ALTER TABLE ONLY public.tokens
    ADD CONSTRAINT tokens_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.turns
    ADD CONSTRAINT turns_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.users
    ADD CONSTRAINT users_email_key UNIQUE (email);
ALTER TABLE ONLY public.users
    ADD CONSTRAINT users_pkey PRIMARY KEY (id);
CREATE INDEX alert_findings_by_alert ON public.alert_findings USING btree (alert_id);
CREATE INDEX alerts_by_project ON public.alerts USING btree (project, id);
CREATE INDEX alerts_by_time ON public.alerts USING btree (project, raised_at);
CREATE INDEX alerts_open ON public.alerts USING btree (project, id) WHERE (acknowledged_at IS NULL);
CREATE INDEX alerts_to_remind ON public.alerts USING btree (remind_at) WHERE ((remind_at IS NOT NULL) AND (acknowledged_at IS NULL));
CREATE INDEX counters_by_name ON public.counters USING btree (project, metric, label);
CREATE INDEX decisions_approving_selectors ON public.decisions USING btree (project, rule, selectors) WHERE ((undone_at IS NULL) AND counts_for_rule AND (choice = 'approve'::text));
CREATE INDEX decisions_by_rule ON public.decisions USING btree (project, rule, md5(condition), id) WHERE ((undone_at IS NULL) AND counts_for_rule);
CREATE INDEX decisions_by_source ON public.decisions USING btree (project, source, choice) WHERE (undone_at IS NULL);
CREATE INDEX decisions_by_source_rule ON public.decisions USING btree (project, source_rule, id) WHERE (source_rule <> ''::text);
CREATE INDEX decisions_in_order ON public.decisions USING btree (project, rule, id);
CREATE UNIQUE INDEX decisions_standing ON public.decisions USING btree (finding_id) WHERE (undone_at IS NULL);
CREATE INDEX deliveries_by_address ON public.deliveries USING btree (project, md5(address), tried_at) WHERE (tried_at IS NOT NULL);
CREATE INDEX deliveries_by_alert ON public.deliveries USING btree (alert_id);
CREATE INDEX deliveries_due ON public.deliveries USING btree (next_try_at) WHERE (next_try_at IS NOT NULL);
CREATE INDEX deploys_by_site ON public.deploys USING btree (project, base_url, id);
CREATE INDEX filings_by_issue ON public.filings USING btree (project, issue_id) WHERE (issue_id <> ''::text);
CREATE INDEX filings_due ON public.filings USING btree (project, due_at) WHERE (due_at IS NOT NULL);
CREATE INDEX finding_counts_by_kind ON public.finding_counts USING btree (project, state, reason, rule);
CREATE INDEX finding_events_by_finding ON public.finding_events USING btree (finding_id, id);
CREATE INDEX finding_events_of_runs ON public.finding_events USING btree (finding_id, id) WHERE (run_id IS NOT NULL);
CREATE INDEX finding_sources_in_order ON public.finding_sources USING btree (finding_id, first_id);
CREATE UNIQUE INDEX finding_sources_once ON public.finding_sources USING btree (finding_id, md5(source));
CREATE INDEX findings_by_agent ON public.findings USING btree (project, rule) WHERE (oracle = 'agent'::text);
CREATE INDEX findings_by_environment ON public.findings USING btree (project, environment, state, urgency, id) WHERE (base_url <> ''::text);
CREATE INDEX findings_by_lead ON public.findings USING btree (duplicate_of, id) WHERE (duplicate_of IS NOT NULL);
CREATE INDEX findings_by_precision_from ON public.findings USING btree (project, rule, precision_from) WHERE ((state = ANY (ARRAY['queued'::text, 'suspect'::text])) AND (precision_from > (0)::double precision));
CREATE INDEX findings_by_precision_to ON public.findings USING btree (project, rule, precision_to) WHERE ((state = ANY (ARRAY['queued'::text, 'suspect'::text])) AND (precision_to <= (1)::double precision));
CREATE INDEX findings_by_project ON public.findings USING btree (project, id);
CREATE INDEX findings_by_reason ON public.findings USING btree (project, state, reason, urgency, id);
CREATE INDEX findings_by_rule ON public.findings USING btree (project, state, rule, urgency, id);
CREATE INDEX findings_by_site ON public.findings USING btree (project, base_url, state, urgency, id) WHERE (base_url <> ''::text);
CREATE INDEX findings_by_source ON public.findings USING btree (project, source, id);
CREATE INDEX findings_by_spot_turn ON public.findings USING btree (project, rule, spot_turn) WHERE (spot_turn > 0);
CREATE INDEX findings_by_state ON public.findings USING btree (project, state, urgency, id);
CREATE INDEX findings_by_time ON public.findings USING btree (project, created_at);
CREATE INDEX findings_by_words ON public.findings USING gin (words) WITH (gin_pending_list_limit='256');
CREATE INDEX findings_live ON public.findings USING btree (project, base_url, id) WHERE (state = ANY (ARRAY['suspect'::text, 'queued'::text, 'filed'::text, 'fixed'::text]));
CREATE INDEX findings_to_rescore ON public.findings USING btree (project, rule, state, id) WHERE ((state = ANY (ARRAY['queued'::text, 'suspect'::text])) OR ((state = 'rejected'::text) AND (reason = 'rule_off'::text)));
CREATE INDEX findings_with_no_rule ON public.findings USING btree (project, (((rule_precision * (10000)::double precision))::integer), id) WHERE ((state = 'suspect'::text) AND (oracle = 'agent'::text) AND (reason = 'score'::text));
CREATE INDEX fingerprints_by_value ON public.fingerprints USING btree (project, fingerprint, likeness, finding_id);
CREATE INDEX memories_by_finding ON public.memories USING btree (finding_id) WHERE (ended_at IS NULL);
CREATE INDEX memories_by_fingerprint ON public.memories USING btree (project, fingerprint) WHERE (ended_at IS NULL);
CREATE INDEX memories_by_project ON public.memories USING btree (project, id) WHERE (ended_at IS NULL);
CREATE INDEX memory_hits_by_finding ON public.memory_hits USING btree (finding_id);
CREATE INDEX river_job_args_index ON public.river_job USING gin (args);
CREATE INDEX river_job_kind ON public.river_job USING btree (kind);
CREATE INDEX river_job_metadata_index ON public.river_job USING gin (metadata);
CREATE INDEX river_job_prioritized_fetching_index ON public.river_job USING btree (state, queue, priority, scheduled_at, id);
CREATE INDEX river_job_state_and_finalized_at_index ON public.river_job USING btree (state, finalized_at) WHERE (finalized_at IS NOT NULL);
CREATE UNIQUE INDEX river_job_unique_idx ON public.river_job USING btree (unique_key) WHERE ((unique_key IS NOT NULL) AND (unique_states IS NOT NULL) AND public.river_job_state_in_bitmask(unique_states, state));
CREATE INDEX river_notification_created_at_idx ON public.river_notification USING btree (created_at);
CREATE INDEX river_notification_topic_id_idx ON public.river_notification USING btree (topic, id);
CREATE UNIQUE INDEX rule_records_by_condition ON public.rule_records USING btree (project, rule, md5(condition));
CREATE INDEX runs_by_finding ON public.runs USING btree (finding_id, id);
CREATE INDEX runs_by_sender ON public.runs USING btree (sender) INCLUDE (source, place) WHERE ((finished_at IS NULL) AND (sender <> ''::text));
CREATE INDEX runs_held ON public.runs USING btree (held_until) WHERE (held_until IS NOT NULL);
CREATE UNIQUE INDEX runs_open ON public.runs USING btree (finding_id) WHERE (finished_at IS NULL);
CREATE INDEX runs_with_evidence ON public.runs USING btree (id) WHERE (evidence_folder <> ''::text);
CREATE INDEX samples_by_project ON public.samples USING btree (project, id);
CREATE INDEX scans_of_project ON public.scans USING btree (project, id);
CREATE INDEX scans_open ON public.scans USING btree (id) WHERE (finished_at IS NULL);
CREATE UNIQUE INDEX scans_waiting ON public.scans USING btree (project, base_url) WHERE (started_at IS NULL);
CREATE INDEX sent_forms_by_time ON public.sent_forms USING btree (at);
CREATE INDEX submissions_by_finding ON public.submissions USING btree (finding_id);
CREATE UNIQUE INDEX submissions_by_key ON public.submissions USING btree (project, actor, idempotency_key) WHERE (idempotency_key <> ''::text);
CREATE INDEX submissions_by_time ON public.submissions USING btree (project, at);
CREATE INDEX ticket_notes_by_finding ON public.ticket_notes USING btree (finding_id, id);
CREATE INDEX tickets_automatic ON public.tickets USING btree (filed_at) WHERE automatic;
CREATE INDEX turns_in_line ON public.turns USING btree (line, id);
CREATE TRIGGER count_deleted AFTER DELETE ON public.findings REFERENCING OLD TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION public.count_findings('-1');
CREATE TRIGGER count_inserted AFTER INSERT ON public.findings REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION public.count_findings('1');
CREATE TRIGGER count_updated_from AFTER UPDATE ON public.findings REFERENCING OLD TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION public.count_findings('-1');
CREATE TRIGGER count_updated_to AFTER UPDATE ON public.findings REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION public.count_findings('1');
CREATE TRIGGER follow_merge AFTER UPDATE ON public.findings FOR EACH ROW WHEN ((old.duplicate_of IS DISTINCT FROM new.duplicate_of)) EXECUTE FUNCTION public.follow_merge();
CREATE TRIGGER note_source AFTER INSERT ON public.submissions FOR EACH ROW EXECUTE FUNCTION public.note_source();
CREATE TRIGGER tally_deleted AFTER DELETE ON public.decisions REFERENCING OLD TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION public.tally_decisions('-1');
CREATE TRIGGER tally_inserted AFTER INSERT ON public.decisions REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION public.tally_decisions('+1');
CREATE TRIGGER tally_updated_from AFTER UPDATE ON public.decisions REFERENCING OLD TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION public.tally_decisions('-1');
CREATE TRIGGER tally_updated_to AFTER UPDATE ON public.decisions REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION public.tally_decisions('+1');
ALTER TABLE ONLY public.alert_findings
    ADD CONSTRAINT alert_findings_alert_id_fkey FOREIGN KEY (alert_id) REFERENCES public.alerts(id);
ALTER TABLE ONLY public.alert_findings
    ADD CONSTRAINT alert_findings_finding_id_fkey FOREIGN KEY (finding_id) REFERENCES public.findings(id);
ALTER TABLE ONLY public.alerts
    ADD CONSTRAINT alerts_project_fkey FOREIGN KEY (project) REFERENCES public.projects(slug);
ALTER TABLE ONLY public.contradictions
    ADD CONSTRAINT contradictions_finding_id_fkey FOREIGN KEY (finding_id) REFERENCES public.findings(id);
ALTER TABLE ONLY public.contradictions
    ADD CONSTRAINT contradictions_other_id_fkey FOREIGN KEY (other_id) REFERENCES public.findings(id);
ALTER TABLE ONLY public.decisions
    ADD CONSTRAINT decisions_finding_id_fkey FOREIGN KEY (finding_id) REFERENCES public.findings(id);
ALTER TABLE ONLY public.decisions
    ADD CONSTRAINT decisions_project_fkey FOREIGN KEY (project) REFERENCES public.projects(slug);
ALTER TABLE ONLY public.deliveries
    ADD CONSTRAINT deliveries_alert_id_fkey FOREIGN KEY (alert_id) REFERENCES public.alerts(id);
ALTER TABLE ONLY public.deliveries
    ADD CONSTRAINT deliveries_finding_id_fkey FOREIGN KEY (finding_id) REFERENCES public.findings(id);
ALTER TABLE ONLY public.deliveries
    ADD CONSTRAINT deliveries_project_fkey FOREIGN KEY (project) REFERENCES public.projects(slug);
ALTER TABLE ONLY public.deploys
    ADD CONSTRAINT deploys_project_fkey FOREIGN KEY (project) REFERENCES public.projects(slug);
ALTER TABLE ONLY public.diagnoses
    ADD CONSTRAINT diagnoses_finding_id_fkey FOREIGN KEY (finding_id) REFERENCES public.tickets(finding_id) ON DELETE CASCADE;
ALTER TABLE ONLY public.digests
    ADD CONSTRAINT digests_project_fkey FOREIGN KEY (project) REFERENCES public.projects(slug);
ALTER TABLE ONLY public.filings
    ADD CONSTRAINT filings_finding_id_fkey FOREIGN KEY (finding_id) REFERENCES public.tickets(finding_id) ON DELETE CASCADE;
ALTER TABLE ONLY public.filings
    ADD CONSTRAINT filings_project_fkey FOREIGN KEY (project) REFERENCES public.projects(slug);
ALTER TABLE ONLY public.finding_events
    ADD CONSTRAINT finding_events_finding_id_fkey FOREIGN KEY (finding_id) REFERENCES public.findings(id);
ALTER TABLE ONLY public.finding_events
    ADD CONSTRAINT finding_events_run_id_fkey FOREIGN KEY (run_id) REFERENCES public.runs(id);
ALTER TABLE ONLY public.finding_sources
    ADD CONSTRAINT finding_sources_finding_id_fkey FOREIGN KEY (finding_id) REFERENCES public.findings(id);
ALTER TABLE ONLY public.findings
    ADD CONSTRAINT findings_duplicate_of_fkey FOREIGN KEY (duplicate_of) REFERENCES public.findings(id);
ALTER TABLE ONLY public.findings
    ADD CONSTRAINT findings_project_fkey FOREIGN KEY (project) REFERENCES public.projects(slug);
ALTER TABLE ONLY public.fingerprints
    ADD CONSTRAINT fingerprints_finding_id_fkey FOREIGN KEY (finding_id) REFERENCES public.findings(id);
ALTER TABLE ONLY public.identities
    ADD CONSTRAINT identities_user_id_fkey FOREIGN KEY (user_id) REFERENCES public.users(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.jira_contacts
    ADD CONSTRAINT jira_contacts_project_fkey FOREIGN KEY (project) REFERENCES public.projects(slug);
ALTER TABLE ONLY public.logins
    ADD CONSTRAINT logins_project_fkey FOREIGN KEY (project) REFERENCES public.projects(slug);
ALTER TABLE ONLY public.memories
    ADD CONSTRAINT memories_finding_id_fkey FOREIGN KEY (finding_id) REFERENCES public.findings(id);
ALTER TABLE ONLY public.memories
    ADD CONSTRAINT memories_project_fkey FOREIGN KEY (project) REFERENCES public.projects(slug);
ALTER TABLE ONLY public.memory_hits
    ADD CONSTRAINT memory_hits_finding_id_fkey FOREIGN KEY (finding_id) REFERENCES public.findings(id);
ALTER TABLE ONLY public.memory_hits
    ADD CONSTRAINT memory_hits_memory_id_fkey FOREIGN KEY (memory_id) REFERENCES public.memories(id);
ALTER TABLE ONLY public.one_time_links
    ADD CONSTRAINT one_time_links_user_id_fkey FOREIGN KEY (user_id) REFERENCES public.users(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.opened_findings
    ADD CONSTRAINT opened_findings_finding_id_fkey FOREIGN KEY (finding_id) REFERENCES public.findings(id);
ALTER TABLE ONLY public.outages
    ADD CONSTRAINT outages_project_fkey FOREIGN KEY (project) REFERENCES public.projects(slug);
ALTER TABLE ONLY public.project_versions
    ADD CONSTRAINT project_versions_slug_fkey FOREIGN KEY (slug) REFERENCES public.projects(slug);
ALTER TABLE ONLY public.rescorings
    ADD CONSTRAINT rescorings_project_fkey FOREIGN KEY (project) REFERENCES public.projects(slug);
ALTER TABLE ONLY public.rule_records
    ADD CONSTRAINT rule_records_project_fkey FOREIGN KEY (project) REFERENCES public.projects(slug);
ALTER TABLE ONLY public.runs
    ADD CONSTRAINT runs_finding_id_fkey FOREIGN KEY (finding_id) REFERENCES public.findings(id);
ALTER TABLE ONLY public.sampled_findings
    ADD CONSTRAINT sampled_findings_finding_id_fkey FOREIGN KEY (finding_id) REFERENCES public.findings(id);
ALTER TABLE ONLY public.sampled_findings
    ADD CONSTRAINT sampled_findings_sample_id_fkey FOREIGN KEY (sample_id) REFERENCES public.samples(id);
ALTER TABLE ONLY public.samples
    ADD CONSTRAINT samples_project_fkey FOREIGN KEY (project) REFERENCES public.projects(slug);
ALTER TABLE ONLY public.scans
    ADD CONSTRAINT scans_project_fkey FOREIGN KEY (project) REFERENCES public.projects(slug);
ALTER TABLE ONLY public.scheduled_checks
    ADD CONSTRAINT scheduled_checks_project_fkey FOREIGN KEY (project) REFERENCES public.projects(slug);
ALTER TABLE ONLY public.sessions
    ADD CONSTRAINT sessions_user_id_fkey FOREIGN KEY (user_id) REFERENCES public.users(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.site_checks
    ADD CONSTRAINT site_checks_project_fkey FOREIGN KEY (project) REFERENCES public.projects(slug);
ALTER TABLE ONLY public.submissions
    ADD CONSTRAINT submissions_finding_id_fkey FOREIGN KEY (finding_id) REFERENCES public.findings(id);
ALTER TABLE ONLY public.submissions
    ADD CONSTRAINT submissions_project_fkey FOREIGN KEY (project) REFERENCES public.projects(slug);
ALTER TABLE ONLY public.ticket_notes
    ADD CONSTRAINT ticket_notes_finding_id_fkey FOREIGN KEY (finding_id) REFERENCES public.tickets(finding_id) ON DELETE CASCADE;
ALTER TABLE ONLY public.tickets
    ADD CONSTRAINT tickets_finding_id_fkey FOREIGN KEY (finding_id) REFERENCES public.findings(id);
