package store

import (
	"context"
	"fmt"

	"referee/models"
)

// LockGates gives a transaction the sole right to compare a project's findings, so that two that arrive together
// still meet. Whoever locks several findings takes it, or LockContradictions, before the first.
func (s *Store) LockGates(ctx context.Context, project string) error {
	return s.lockName(ctx, "gate", project)
}

// LockFingerprints is LockGates for a transaction that looks only for findings with these fingerprints. It keeps out
// those that call LockGates, but of its own kind only those that share a fingerprint, so reports enter side by side.
func (s *Store) LockFingerprints(ctx context.Context, project string, prints ...models.Fingerprint) error {
	db := s.db.WithContext(ctx)
	err := db.Exec("SELECT pg_advisory_xact_lock_shared(hashtextextended(?, 0))", plain("gate\n"+project)).Error
	if err == nil {
		// In one order for everyone, so that no two wait for each other.
		err = db.Exec(`SELECT pg_advisory_xact_lock(name) FROM (
			SELECT hashtextextended(? || print, 0) AS name FROM json_array_elements_text(?) print ORDER BY 1) names`,
			plain("fingerprint\n"+project+"\n"), document[[]models.Fingerprint]{prints}).Error
	}
	if err != nil {
		return fmt.Errorf("locking a report's fingerprints: %w", err)
	}
	return nil
}

// LockContradictions lets a transaction that has called LockFingerprints lock several findings.
func (s *Store) LockContradictions(ctx context.Context, project string) error {
	return s.lockName(ctx, "contradiction", project)
}
