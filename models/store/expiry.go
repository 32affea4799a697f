package store

import (
	"context"
	"database/sql"
	"fmt"
	"time"

	"referee/models"
)

// RunsKept is how many of a finding's latest runs may have their evidence, besides those that it rests on.
const RunsKept = 10

// hasExpired is true of the run r of the finding f, if its evidence may go. A finding rests on the run of its verdict, and
// on those around its fix or its return. They last while it is queued or filed, and then count from its fix or dismissal.
const hasExpired = `r.evidence_folder <> '' AND r.finished_at IS NOT NULL AND CASE
	WHEN r.finished_at = f.judged_at OR starts_with(f.screenshot, r.evidence_folder || '/')
		OR (f.regressed OR f.fixed_at IS NOT NULL) AND EXISTS (SELECT FROM (` + turnOf + `) turn WHERE r.id IN (before, after))
	THEN f.state NOT IN ('queued', 'filed') AND
		greatest(r.finished_at, f.fixed_at, (SELECT decided_at FROM decisions WHERE finding_id = f.id AND undone_at IS NULL)) < @before
	ELSE r.finished_at < @before OR EXISTS (SELECT FROM runs WHERE finding_id = f.id AND id > r.id OFFSET @newer) END`

func (s *Store) expiredRuns(ctx context.Context, endedBefore time.Time, which string, id int64) ([]models.FindingRun, error) {
	var rows []runRow
	err := s.db.WithContext(ctx).Raw("SELECT r.* FROM runs r JOIN findings f ON f.id = r.finding_id WHERE "+which+" AND "+hasExpired+" ORDER BY r.id LIMIT 50",
		sql.Named("id", id), sql.Named("before", endedBefore), sql.Named("newer", RunsKept-1)).Scan(&rows).Error
	if err != nil {
		return nil, fmt.Errorf("looking for old evidence: %w", err)
	}
	return modelsOf(rows), nil
}

// RunsToExpire returns the next few runs after an ID whose evidence may go, given that what ended before a time is old.
func (s *Store) RunsToExpire(ctx context.Context, endedBefore time.Time, after int64) ([]models.FindingRun, error) {
	return s.expiredRuns(ctx, endedBefore, "r.id > @id", after)
}

// MayExpire is RunsToExpire for one run.
func (s *Store) MayExpire(ctx context.Context, endedBefore time.Time, run int64) (bool, error) {
	runs, err := s.expiredRuns(ctx, endedBefore, "r.id = @id", run)
	return len(runs) > 0, err
}

// HasEvidenceFolder reports whether a run has its evidence in a folder.
func (s *Store) HasEvidenceFolder(ctx context.Context, run int64, folder string) (bool, error) {
	return scanOne[bool](s.db.WithContext(ctx).Raw("SELECT EXISTS (SELECT FROM runs WHERE id = ? AND evidence_folder = ?)", run, folder), "run's folder")
}

// ForgetEvidenceFolder notes that a run's files have been removed.
func (s *Store) ForgetEvidenceFolder(ctx context.Context, run int64) error {
	if err := s.db.WithContext(ctx).Exec("UPDATE runs SET evidence_folder = '' WHERE id = ?", run).Error; err != nil {
		return fmt.Errorf("noting that the evidence of run %d is gone: %w", run, err)
	}
	return nil
}
