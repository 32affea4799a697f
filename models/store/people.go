package store

import (
	"context"
	"errors"
	"fmt"

	"gorm.io/gorm"

	"referee/models"
)

// Users returns every person, by name.
func (s *Store) Users(ctx context.Context) ([]models.User, error) {
	var users []models.User
	if err := s.db.WithContext(ctx).Raw("SELECT * FROM users ORDER BY lower(name), email").Scan(&users).Error; err != nil {
		return nil, fmt.Errorf("listing people: %w", err)
	}
	return users, nil
}

// HasPasswords reports whether anybody can sign in with a password.
func (s *Store) HasPasswords(ctx context.Context) (bool, error) {
	return scanOne[bool](s.db.WithContext(ctx).Raw("SELECT EXISTS (SELECT FROM users WHERE password_hash <> '')"), "password")
}

// CountLeads counts the people who are leads.
func (s *Store) CountLeads(ctx context.Context) (int, error) {
	return scanOne[int](s.db.WithContext(ctx).Raw("SELECT count(*) FROM users WHERE role = ?", models.RoleLead), "count of leads")
}

// SetRole changes a person's role, in their open sessions too.
func (s *Store) SetRole(ctx context.Context, userID int64, role models.Role) error {
	if err := s.db.WithContext(ctx).Exec("UPDATE users SET role = ? WHERE id = ?", role, userID).Error; err != nil {
		return fmt.Errorf("changing a role: %w", err)
	}
	return nil
}

// SetPassword replaces a person's password, and ends their sessions and sign-in links.
func (s *Store) SetPassword(ctx context.Context, userID int64, hash string) error {
	err := s.db.WithContext(ctx).Exec(`WITH ended AS (DELETE FROM sessions WHERE user_id = $1),
		spent AS (DELETE FROM one_time_links WHERE user_id = $1)
		UPDATE users SET password_hash = $2 WHERE id = $1`, userID, hash).Error
	if err != nil {
		return fmt.Errorf("changing a password: %w", err)
	}
	return nil
}

// DeleteUser removes a person with their sessions. Their decisions keep their name.
func (s *Store) DeleteUser(ctx context.Context, userID int64) error {
	if err := s.db.WithContext(ctx).Exec("DELETE FROM users WHERE id = ?", userID).Error; err != nil {
		return fmt.Errorf("removing a person: %w", err)
	}
	return nil
}

// ForgetSignIns clears the subject's tally of failed sign-ins.
func (s *Store) ForgetSignIns(ctx context.Context, subject []byte) error {
	if err := s.db.WithContext(ctx).Exec("DELETE FROM sign_in_attempts WHERE subject = $1", subject).Error; err != nil {
		return fmt.Errorf("forgetting sign-in attempts: %w", err)
	}
	return nil
}

// UserByIdentity finds the person whom an identity provider knows by a subject.
func (s *Store) UserByIdentity(ctx context.Context, issuer, subject string) (models.User, error) {
	return scanOne[models.User](s.db.WithContext(ctx).Raw(
		"SELECT users.* FROM identities JOIN users ON users.id = user_id WHERE issuer = ? AND subject = ?", plain(issuer), plain(subject)), "identity")
}

// AddIdentity ties a person to a provider's subject. A second subject for the same person is a conflict.
func (s *Store) AddIdentity(ctx context.Context, issuer, subject string, userID int64) error {
	err := s.db.WithContext(ctx).Exec("INSERT INTO identities (issuer, subject, user_id) VALUES (?, ?, ?)", plain(issuer), plain(subject), userID).Error
	switch {
	case errors.Is(err, gorm.ErrDuplicatedKey):
		return models.Errorf(models.ErrConflict, "the person has another account at the provider")
	case err != nil:
		return fmt.Errorf("adding an identity: %w", err)
	}
	return nil
}

// Tokens returns every token, newest first.
func (s *Store) Tokens(ctx context.Context) ([]models.Token, error) {
	var tokens []models.Token
	if err := s.db.WithContext(ctx).Raw("SELECT id, name, role, project, created_at FROM tokens ORDER BY id DESC").Scan(&tokens).Error; err != nil {
		return nil, fmt.Errorf("listing tokens: %w", err)
	}
	return tokens, nil
}

// DeleteToken ends a token, and returns whom it acted as.
func (s *Store) DeleteToken(ctx context.Context, id int64) (models.Principal, error) {
	return scanOne[models.Principal](s.db.WithContext(ctx).Raw("DELETE FROM tokens WHERE id = ? RETURNING name, role, project", id), "token")
}
