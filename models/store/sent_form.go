package store

import (
	"context"
	"fmt"
	"time"
)

// formMemory outlasts a tab that was left open over a weekend.
const formMemory = 7 * 24 * time.Hour

// FormAnswer returns what was kept under a form's name, or nil.
func (s *Store) FormAnswer(ctx context.Context, name []byte) ([]byte, error) {
	var row struct{ Answer []byte }
	if err := s.db.WithContext(ctx).Raw("SELECT answer FROM sent_forms WHERE name = ?", name).Scan(&row).Error; err != nil {
		return nil, fmt.Errorf("looking up a form: %w", err)
	}
	return row.Answer, nil
}

// KeepFormAnswer stores the answer to a form, and drops those that are too old.
func (s *Store) KeepFormAnswer(ctx context.Context, name, answer []byte) error {
	err := s.db.WithContext(ctx).Exec(`WITH old AS (DELETE FROM sent_forms WHERE at < ?)
		INSERT INTO sent_forms (at, name, answer) VALUES (?, ?, ?) ON CONFLICT DO NOTHING`, s.Now().Add(-formMemory), s.Now(), name, answer).Error
	if err != nil {
		return fmt.Errorf("keeping the answer to a form: %w", err)
	}
	return nil
}
