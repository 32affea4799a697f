package store

import (
	"context"
	"errors"
	"fmt"

	"gorm.io/gorm"

	"referee/models"
)

// AddUser stores a person, and fills in the ID. An email address that is taken is a conflict.
func (s *Store) AddUser(ctx context.Context, user *models.User) error {
	user.CreatedAt = s.Now()
	err := s.db.WithContext(ctx).Create(user).Error
	switch {
	case errors.Is(err, gorm.ErrDuplicatedKey):
		return models.Errorf(models.ErrConflict, "somebody already has the email address %s", user.Email)
	case err != nil:
		return fmt.Errorf("adding a user: %w", err)
	}
	return nil
}

// UserByEmail finds a person by the email address as it is stored.
func (s *Store) UserByEmail(ctx context.Context, email string) (models.User, error) {
	return scanOne[models.User](s.db.WithContext(ctx).Raw("SELECT * FROM users WHERE email = ?", email), "user")
}

// HasLead reports whether some lead can sign in, with a password or through an identity provider.
func (s *Store) HasLead(ctx context.Context) (bool, error) {
	return scanOne[bool](s.db.WithContext(ctx).Raw(
		"SELECT EXISTS (SELECT FROM users WHERE role = ? AND (password_hash <> '' OR id IN (SELECT user_id FROM identities)))", models.RoleLead), "lead")
}

// LockUsers keeps other transactions from adding or changing people until this one ends.
func (s *Store) LockUsers(ctx context.Context) error {
	if err := s.db.WithContext(ctx).Exec("LOCK TABLE users IN SHARE ROW EXCLUSIVE MODE").Error; err != nil {
		return fmt.Errorf("locking the users: %w", err)
	}
	return nil
}

// scanOne runs a query for a single row, which is not found if there is none.
func scanOne[Row any](query *gorm.DB, what string) (Row, error) {
	var row Row
	switch result := query.Scan(&row); {
	case result.Error != nil:
		return row, fmt.Errorf("reading a %s: %w", what, result.Error)
	case result.RowsAffected == 0:
		return row, models.Errorf(models.ErrNotFound, "there is no such %s", what)
	}
	return row, nil
}
