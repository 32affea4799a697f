package store

import (
	"context"
	"fmt"
	"time"

	"referee/models"
)

// AddToken stores the hash of a token that acts as the principal.
func (s *Store) AddToken(ctx context.Context, hash []byte, as models.Principal) error {
	err := s.db.WithContext(ctx).Exec("INSERT INTO tokens (hash, name, role, project, created_at) VALUES ($1, $2, $3, $4, $5)",
		hash, as.Name, as.Role, as.Project, s.Now()).Error
	if err != nil {
		return fmt.Errorf("adding a token: %w", err)
	}
	return nil
}

// TokenPrincipal finds whom a token acts as.
func (s *Store) TokenPrincipal(ctx context.Context, hash []byte) (models.Principal, error) {
	return scanOne[models.Principal](s.db.WithContext(ctx).Raw("SELECT name, role, project FROM tokens WHERE hash = ?", hash), "token")
}

// AddSession stores the hash of a session, and clears away those that have expired.
func (s *Store) AddSession(ctx context.Context, hash []byte, userID int64, expires time.Time) error {
	err := s.db.WithContext(ctx).Exec(`WITH expired AS (DELETE FROM sessions WHERE expires_at <= $4)
		INSERT INTO sessions (hash, user_id, expires_at) VALUES ($1, $2, $3)`, hash, userID, expires, s.Now()).Error
	if err != nil {
		return fmt.Errorf("adding a session: %w", err)
	}
	return nil
}

// SessionUser finds the person of a session that has not expired.
func (s *Store) SessionUser(ctx context.Context, hash []byte) (models.User, error) {
	return scanOne[models.User](s.db.WithContext(ctx).Raw(
		"SELECT users.* FROM sessions JOIN users ON users.id = user_id WHERE hash = ? AND expires_at > ?", hash, s.Now()), "session")
}

// DeleteSession ends a session, if there is one.
func (s *Store) DeleteSession(ctx context.Context, hash []byte) error {
	if err := s.db.WithContext(ctx).Exec("DELETE FROM sessions WHERE hash = ?", hash).Error; err != nil {
		return fmt.Errorf("ending a session: %w", err)
	}
	return nil
}

// AddLink stores the hash of a one-time link that signs a person in or, with no person, creates the first lead.
func (s *Store) AddLink(ctx context.Context, hash []byte, userID *int64, expires time.Time) error {
	err := s.db.WithContext(ctx).Exec(`WITH expired AS (DELETE FROM one_time_links WHERE expires_at <= $4)
		INSERT INTO one_time_links (hash, user_id, expires_at) VALUES ($1, $2, $3)`, hash, userID, expires, s.Now()).Error
	if err != nil {
		return fmt.Errorf("adding a one-time link: %w", err)
	}
	return nil
}

// TakeSignInLink uses a link up, and returns the ID of the person whom it signs in.
func (s *Store) TakeSignInLink(ctx context.Context, hash []byte) (int64, error) {
	return scanOne[int64](s.db.WithContext(ctx).Raw(
		"DELETE FROM one_time_links WHERE hash = ? AND user_id IS NOT NULL AND expires_at > ? RETURNING user_id", hash, s.Now()), "link")
}

// HasFirstLeadLink reports whether the hash is that of an unexpired link that creates the first lead.
func (s *Store) HasFirstLeadLink(ctx context.Context, hash []byte) (bool, error) {
	return scanOne[bool](s.db.WithContext(ctx).Raw(
		"SELECT EXISTS (SELECT FROM one_time_links WHERE hash = ? AND user_id IS NULL AND expires_at > ?)", hash, s.Now()), "link")
}

// DeleteFirstLeadLinks ends every link that creates the first lead.
func (s *Store) DeleteFirstLeadLinks(ctx context.Context) error {
	if err := s.db.WithContext(ctx).Exec("DELETE FROM one_time_links WHERE user_id IS NULL").Error; err != nil {
		return fmt.Errorf("ending the first lead's links: %w", err)
	}
	return nil
}

// SignInTally is how often a subject has tried to sign in, and when that is forgotten.
type SignInTally struct {
	Attempts  int
	ExpiresAt time.Time
}

// CountSignIn adds an attempt to the subject's tally, which lasts for the window from its first attempt.
func (s *Store) CountSignIn(ctx context.Context, subject []byte, window time.Duration) (SignInTally, error) {
	db, now := s.db.WithContext(ctx), s.Now()
	if err := db.Exec("DELETE FROM sign_in_attempts WHERE expires_at <= ?", now).Error; err != nil {
		return SignInTally{}, fmt.Errorf("forgetting old sign-in attempts: %w", err)
	}
	return scanOne[SignInTally](db.Raw(`INSERT INTO sign_in_attempts (subject, attempts, expires_at) VALUES ($1, 1, $2)
		ON CONFLICT (subject) DO UPDATE SET attempts = sign_in_attempts.attempts + 1
		RETURNING attempts, expires_at`, subject, now.Add(window)), "tally of sign-in attempts")
}

// DiscountSignIn takes an attempt that succeeded off the subject's tally.
func (s *Store) DiscountSignIn(ctx context.Context, subject []byte) error {
	err := s.db.WithContext(ctx).Exec("UPDATE sign_in_attempts SET attempts = attempts - 1 WHERE subject = ? AND attempts > 0", subject).Error
	if err != nil {
		return fmt.Errorf("discounting a sign-in attempt: %w", err)
	}
	return nil
}
