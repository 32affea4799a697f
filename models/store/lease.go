package store

import (
	"context"
	"crypto/sha256"
	"fmt"
	"time"
)

// A lease is a place in a line. Its number is known only to its owner, and those who are first in line hold it.

// JoinLine takes the last place in a line, for a term.
func (s *Store) JoinLine(ctx context.Context, name string, term time.Duration) (place int64, err error) {
	line := fmt.Sprintf("%x", sha256.Sum256([]byte(name)))
	err = s.InTx(ctx, func(tx *Store) error {
		// Without the lock, a later place could be seen before an earlier one, and both would be first.
		if err := tx.lockName(ctx, "line", name); err != nil {
			return err
		}
		return tx.db.Raw(`WITH lapsed AS (DELETE FROM turns WHERE line = ? AND held_until < ?)
			INSERT INTO turns (line, held_until) VALUES (?, ?) RETURNING id`,
			line, s.databaseTime(0), line, s.databaseTime(term)).Scan(&place).Error
	})
	if err != nil {
		return 0, fmt.Errorf("joining a line: %w", err)
	}
	return place, nil
}

// AheadInLine counts the places before this one. Kept is false if it has lapsed.
func (s *Store) AheadInLine(ctx context.Context, place int64) (ahead int, kept bool, err error) {
	result := s.db.WithContext(ctx).Raw(`SELECT (SELECT count(*) FROM turns WHERE line = own.line AND id < own.id AND held_until > ?)
		FROM turns own WHERE id = ? AND held_until > ?`, s.databaseTime(0), place, s.databaseTime(0)).Scan(&ahead)
	if result.Error != nil {
		return 0, false, fmt.Errorf("reading a line: %w", result.Error)
	}
	return ahead, result.RowsAffected > 0, nil
}

// KeepPlace makes a place last for another term, unless it has lapsed.
func (s *Store) KeepPlace(ctx context.Context, place int64, term time.Duration) (kept bool, err error) {
	result := s.db.WithContext(ctx).Exec("UPDATE turns SET held_until = ? WHERE id = ? AND held_until > ?",
		s.databaseTime(term), place, s.databaseTime(0))
	if result.Error != nil {
		return false, fmt.Errorf("keeping a place in a line: %w", result.Error)
	}
	return result.RowsAffected > 0, nil
}

// LeaveLine gives up a place.
func (s *Store) LeaveLine(ctx context.Context, place int64) error {
	if err := s.db.WithContext(ctx).Exec("DELETE FROM turns WHERE id = ?", place).Error; err != nil {
		return fmt.Errorf("leaving a line: %w", err)
	}
	return nil
}

const runLease = "run\n%s\n%s"

// RunLease names the lease under which one try of a run is made.
func RunLease(run int64, failures int) string {
	return fmt.Sprintf(runLease, fmt.Sprint(run), fmt.Sprint(failures))
}
