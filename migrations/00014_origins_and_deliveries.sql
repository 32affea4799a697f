-- +goose Up
ALTER TABLE decisions
    ADD origin  text,                      -- empty for Referee itself; null where an earlier release wrote the row
    ADD user_id bigint NOT NULL DEFAULT 0; -- no foreign key: a decision outlives its person

ALTER TABLE tickets ADD delivery text NOT NULL DEFAULT 'not_sent' CHECK (delivery IN ('not_sent', 'sending', 'sent', 'unseen'));
UPDATE tickets SET delivery = CASE WHEN status IN ('sending', 'unseen') THEN status ELSE 'sent' END WHERE status <> 'not_sent';

ALTER TABLE ticket_notes ADD close boolean NOT NULL DEFAULT false;

ALTER TABLE rescorings ADD checks_changed boolean NOT NULL DEFAULT false;

-- A bug that is fixed and comes back is in a second alert.
ALTER TABLE alert_findings
    DROP CONSTRAINT alert_findings_pkey,
    ADD PRIMARY KEY (finding_id, alert_id),
    ADD fixed boolean NOT NULL DEFAULT false;
UPDATE alert_findings SET fixed = true FROM findings f WHERE f.id = finding_id AND f.fixed_at IS NOT NULL;
