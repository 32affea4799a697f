-- +goose Up
ALTER TABLE tickets
    ADD closed     boolean NOT NULL DEFAULT false,
    ADD resolution text NOT NULL DEFAULT '',
    ADD waiting    text NOT NULL DEFAULT '';

-- A ticket's way to Jira. Every write to Jira is announced here first, so that a crash leaves a doubt and no double.
CREATE TABLE filings (
    finding_id   bigint PRIMARY KEY REFERENCES tickets ON DELETE CASCADE,
    project      text NOT NULL REFERENCES projects,
    due_at       timestamptz,                -- null while there is nothing to do
    wakes        integer NOT NULL DEFAULT 0, -- lets a worker see that more work came while it was busy
    held_until   timestamptz,                -- set while replays are still adding to the content
    site         text NOT NULL DEFAULT '',
    issue_id     text NOT NULL DEFAULT '',
    unsure_since timestamptz,                -- when the write began whose answer is missing
    progress     json
);
CREATE INDEX filings_due ON filings (project, due_at) WHERE due_at IS NOT NULL;
CREATE INDEX filings_by_issue ON filings (project, issue_id) WHERE issue_id <> '';

CREATE TABLE ticket_notes (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    finding_id bigint NOT NULL REFERENCES tickets ON DELETE CASCADE,
    text       text NOT NULL,
    reopen     boolean NOT NULL,
    sent_at    timestamptz
);
CREATE INDEX ticket_notes_by_finding ON ticket_notes (finding_id, id);

-- How each project's Jira has been answering.
CREATE TABLE jira_contacts (
    project      text PRIMARY KEY REFERENCES projects,
    version      integer NOT NULL, -- of the project; new settings end a pause
    problem      text NOT NULL,
    failures     integer NOT NULL,
    paused_until timestamptz NOT NULL,
    polled_at    timestamptz NOT NULL,
    hides_issues boolean NOT NULL
);
