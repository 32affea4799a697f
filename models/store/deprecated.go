package store

import (
	"context"
	"fmt"
	"math"
	"time"

	"referee/models"
)

// These were released, and so stay. Referee itself does its work under the leases of lease.go.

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

// TakeScan holds, for a term, the oldest scan that nobody holds and that is next in its project.
func (s *Store) TakeScan(ctx context.Context, term time.Duration) (scan models.Scan, taken bool, err error) {
	var row scanRow
	result := s.db.WithContext(ctx).Raw(`UPDATE scans SET started_at = ?, held_until = ?, tries = tries + 1 WHERE id = (
			SELECT id FROM scans AS next WHERE finished_at IS NULL AND (held_until IS NULL OR held_until < ?)
				AND NOT EXISTS (SELECT FROM scans WHERE finished_at IS NULL AND project = next.project AND id < next.id)
			ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED)
		RETURNING *`, s.Now(), s.Now().Add(term), s.Now()).Scan(&row)
	if result.Error != nil {
		return models.Scan{}, false, fmt.Errorf("taking a scan: %w", result.Error)
	}
	return row.model(), result.RowsAffected > 0, nil
}

// HoldScan makes the hold on a scan last for a term from now.
func (s *Store) HoldScan(ctx context.Context, scan models.Scan, term time.Duration) error {
	err := s.db.WithContext(ctx).Exec("UPDATE scans SET held_until = ? WHERE id = ? AND tries = ?", s.Now().Add(term), scan.ID, scan.Tries).Error
	if err != nil {
		return fmt.Errorf("holding scan %d: %w", scan.ID, err)
	}
	return nil
}

// TakeRescorings returns the requests for one rule of one project, if there are any, and keeps them from other takers
// for a term. Only FinishRescorings removes them.
func (s *Store) TakeRescorings(ctx context.Context, term time.Duration) ([]Rescoring, error) {
	var requests []Rescoring
	err := s.db.WithContext(ctx).Raw(`UPDATE rescorings SET held_until = now() + make_interval(secs => ?) WHERE id IN (
			SELECT id FROM rescorings WHERE held_until <= now()
				AND (project, rule) = (SELECT project, rule FROM rescorings WHERE held_until <= now() ORDER BY id LIMIT 1)
			FOR UPDATE SKIP LOCKED)
		RETURNING id, project, rule`, term.Seconds()).Scan(&requests).Error
	if err != nil {
		return nil, fmt.Errorf("taking a rescoring: %w", err)
	}
	return requests, nil
}

// AddRunsOfLiveFindings is AddRunsOfLiveBatch for all of them at once.
//
// Deprecated: it holds every live finding until its transaction ends.
func (s *Store) AddRunsOfLiveFindings(ctx context.Context, project string, trigger models.Trigger) (runs []models.FindingRun, err error) {
	for batch := (LiveBatch{Next: math.MaxInt64}); batch.Next != 0 && err == nil; runs = append(runs, batch.Runs...) {
		batch, err = s.AddRunsOfLiveBatch(ctx, project, trigger, batch.Next, 1000)
	}
	return runs, err
}

// AloneWithJira does work unless another worker, in any process, is working on the project's Jira. The lock lives in
// a connection of its own, so it ends the moment that a process dies.
//
// Deprecated: that connection idles in a transaction. Referee takes a lease.
func (s *Store) AloneWithJira(ctx context.Context, project string, work func() error) error {
	return s.InTx(context.WithoutCancel(ctx), func(tx *Store) error {
		var alone bool
		err := tx.db.Raw("SELECT pg_try_advisory_xact_lock(hashtextextended(?, 0))", "jira\n"+project).Scan(&alone).Error
		if err != nil || !alone {
			return err
		}
		return work()
	})
}
