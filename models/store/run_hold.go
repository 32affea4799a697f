package store

import (
	"context"
	"fmt"
	"time"

	"referee/models"
)

// sameTry is true of a run whose try, counted by the failures before it, has not ended.
const sameTry = "id = ? AND failures = ? AND finished_at IS NULL"

// HoldRun reserves the current try of a run for a while. It reports false if another worker holds it, or has ended it.
func (s *Store) HoldRun(ctx context.Context, run models.FindingRun, term time.Duration) (bool, error) {
	result := s.db.WithContext(ctx).Exec("UPDATE runs SET held_until = ? WHERE "+sameTry+" AND (held_until IS NULL OR held_until < ?)",
		s.Now().Add(term), run.ID, run.Failures, s.Now())
	if result.Error != nil {
		return false, fmt.Errorf("holding run %d: %w", run.ID, result.Error)
	}
	if result.RowsAffected == 0 {
		return false, nil
	}
	// The run may have waited for its turn through a deploy.
	return true, s.stampDeploy(ctx, &runRow{ID: run.ID, FindingID: run.FindingID})
}

// RenewHold makes a hold last for another term.
func (s *Store) RenewHold(ctx context.Context, run models.FindingRun, term time.Duration) error {
	err := s.db.WithContext(ctx).Exec("UPDATE runs SET held_until = ? WHERE "+sameTry, s.Now().Add(term), run.ID, run.Failures).Error
	if err != nil {
		return fmt.Errorf("renewing the hold on run %d: %w", run.ID, err)
	}
	return nil
}

// ReleaseRun gives up a try that has not ended.
func (s *Store) ReleaseRun(ctx context.Context, run models.FindingRun) error {
	err := s.db.WithContext(ctx).Exec("UPDATE runs SET held_until = NULL, progress = NULL WHERE "+sameTry, run.ID, run.Failures).Error
	if err != nil {
		return fmt.Errorf("releasing run %d: %w", run.ID, err)
	}
	return nil
}

// ReleaseAbandonedRuns releases the runs whose holds have lapsed, and returns them.
func (s *Store) ReleaseAbandonedRuns(ctx context.Context) ([]models.FindingRun, error) {
	var rows []runRow
	err := s.db.WithContext(ctx).Raw("UPDATE runs SET held_until = NULL, progress = NULL WHERE held_until < ? RETURNING *", s.Now()).
		Scan(&rows).Error
	if err != nil {
		return nil, fmt.Errorf("releasing abandoned runs: %w", err)
	}
	return modelsOf(rows), nil
}
