package store

import (
	"context"
	"fmt"
	"time"

	"referee/models"
)

// RunsToExpire returns the next few runs after an ID that ended before a time, still have evidence, and belong to a
// rejected or suspect finding with no ticket.
func (s *Store) RunsToExpire(ctx context.Context, endedBefore time.Time, after int64) ([]models.FindingRun, error) {
	var rows []runRow
	err := s.db.WithContext(ctx).Raw(`SELECT r.* FROM runs r JOIN findings f ON f.id = r.finding_id
		WHERE r.id > ? AND r.evidence_folder <> '' AND r.finished_at < ? AND f.state IN ?
			AND NOT EXISTS (SELECT FROM tickets WHERE finding_id = f.id)
		ORDER BY r.id LIMIT 50`, after, endedBefore, []models.State{models.StateRejected, models.StateSuspect}).Scan(&rows).Error
	if err != nil {
		return nil, fmt.Errorf("looking for old evidence: %w", err)
	}
	return modelsOf(rows), nil
}

// ForgetEvidenceFolder notes that a run's files have been removed.
func (s *Store) ForgetEvidenceFolder(ctx context.Context, run int64) error {
	if err := s.db.WithContext(ctx).Exec("UPDATE runs SET evidence_folder = '' WHERE id = ?", run).Error; err != nil {
		return fmt.Errorf("noting that the evidence of run %d is gone: %w", run, err)
	}
	return nil
}
