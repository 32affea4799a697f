-- +goose Up
-- A row is a place in the line for an account, a reset hook or a project's attempts. It lapses unless it is renewed.
CREATE TABLE turns (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    line       text NOT NULL, -- a digest, since a name can be longer than an index entry
    held_until timestamptz NOT NULL
);
CREATE INDEX turns_in_line ON turns (line, id);

-- The one row by which a process knows that it has the same key and evidence store as the others.
CREATE TABLE installation (
    single boolean PRIMARY KEY DEFAULT true CHECK (single),
    marker text NOT NULL, -- names a file in the evidence store
    sealed bytea NOT NULL -- the marker, encrypted
);
