-- Copies the stored findings, each with its rows in the other tables, until there are load.size of them.
-- All fall within the last 29 days, which is the worst case for the what-if preview and for Insights.
CREATE TEMPORARY TABLE copies AS
SELECT i AS copy, (i - 1) % originals + 1 AS original,
    now() - interval '29 days' * (1 - i::float8 / current_setting('load.size')::integer) AS moment,
    (ARRAY['checkout', 'cart', 'search', 'account', 'listing', 'product', 'delivery', 'reviews', 'home', 'login'])[i % 10 + 1] AS page
FROM (SELECT count(*)::integer AS originals FROM findings) stored, generate_series(originals + 1, current_setting('load.size')::integer) i;
ANALYZE copies;

-- The columns come from the catalogue, so that a migration needs no change here. Changes maps a column to its new value.
CREATE FUNCTION pg_temp.copy_rows(name text, link text, changes jsonb) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    columns text;
    expressions text;
BEGIN
    SELECT string_agg(quote_ident(column_name), ','), string_agg(coalesce(changes ->> column_name::text, 't.' || quote_ident(column_name)), ',')
    INTO columns, expressions FROM information_schema.columns
    WHERE table_schema = 'public' AND table_name = name AND is_generated = 'NEVER' AND (is_identity = 'NO' OR changes ? column_name::text);
    EXECUTE format('INSERT INTO %I (%s) OVERRIDING SYSTEM VALUE SELECT %s FROM copies JOIN %1$I t ON t.%4$I = original ORDER BY copy',
        name, columns, expressions, link);
END $$;

SET work_mem = '256MB';
SELECT pg_temp.copy_rows('findings', 'id', jsonb_build_object(
    'id', 'copy', 'created_at', 'moment', 'judged_at', 'moment',
    'title', $$format('The %s is wrong for brand%sx, case %s', page, copy % 100, copy)$$,
    'verdict', $$regexp_replace(t.verdict::text, 'original\d+x', 'case ' || copy)::json$$,
    'path', $$format('/%s/%s', page, copy % 997)$$,
    'rule_precision', '0.5 + copy % 401 / 1000.0'));
SELECT setval(pg_get_serial_sequence('findings', 'id'), max(id)) FROM findings;
SELECT pg_temp.copy_rows('submissions', 'finding_id', '{"finding_id": "copy", "at": "moment"}');
SELECT pg_temp.copy_rows('runs', 'finding_id', '{"finding_id": "copy", "requested_at": "moment"}');
SELECT pg_temp.copy_rows('finding_events', 'finding_id', '{"finding_id": "copy", "at": "moment"}');
SELECT pg_temp.copy_rows('fingerprints', 'finding_id', '{"finding_id": "copy", "fingerprint": "md5(t.fingerprint || copy)"}');
SELECT pg_temp.copy_rows('decisions', 'finding_id', '{"finding_id": "copy", "decided_at": "moment"}');
SELECT pg_temp.copy_rows('tickets', 'finding_id', '{"finding_id": "copy", "filed_at": "moment"}');
SELECT pg_temp.copy_rows('filings', 'finding_id', '{"finding_id": "copy"}');
SELECT pg_temp.copy_rows('memories', 'finding_id', '{"finding_id": "copy", "created_at": "moment"}');

-- A month of decisions has arrived at once, and would set off a rescoring of every waiting finding.
DELETE FROM rescorings;
