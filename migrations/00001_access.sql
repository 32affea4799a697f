-- +goose Up

-- Sessions, links and tokens are kept only as the SHA-256 of their secret.

CREATE TABLE users (
    id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    email         text NOT NULL UNIQUE,
    name          text NOT NULL,
    role          text NOT NULL CHECK (role IN ('viewer', 'reviewer', 'lead')),
    -- Empty for a person who cannot sign in with a password.
    password_hash text NOT NULL,
    created_at    timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE sessions (
    hash       bytea PRIMARY KEY,
    user_id    bigint NOT NULL REFERENCES users ON DELETE CASCADE,
    expires_at timestamptz NOT NULL
);

CREATE TABLE one_time_links (
    hash       bytea PRIMARY KEY,
    -- The person whom the link signs in. A link with none creates the first lead.
    user_id    bigint REFERENCES users ON DELETE CASCADE,
    expires_at timestamptz NOT NULL
);

CREATE TABLE tokens (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    hash       bytea NOT NULL UNIQUE,
    name       text NOT NULL,
    role       text NOT NULL CHECK (role IN ('agent', 'viewer', 'reviewer', 'lead')),
    -- A slug, or empty for every project. No foreign key: the token may be the one that creates the project.
    project    text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);

-- Kept here, not in memory, so that the limit holds across servers and restarts.
CREATE TABLE sign_in_attempts (
    -- The hash of an email address or of a network address.
    subject    bytea PRIMARY KEY,
    attempts   integer NOT NULL,
    expires_at timestamptz NOT NULL
);
