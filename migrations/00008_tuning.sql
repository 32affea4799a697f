-- +goose Up

-- An email address can pass to somebody else, so a person is tied to the provider's own name for them.
CREATE TABLE identities (
    issuer  text NOT NULL,
    subject text NOT NULL,
    user_id bigint NOT NULL REFERENCES users ON DELETE CASCADE,
    PRIMARY KEY (issuer, subject),
    UNIQUE (user_id, issuer)
);
