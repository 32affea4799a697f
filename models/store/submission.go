package store

import (
	"context"
	"database/sql"
	"fmt"

	"referee/models"
)

// AddSubmission keeps a report as it arrived, and so makes its source one of the finding's.
func (s *Store) AddSubmission(ctx context.Context, submission models.Submission) error {
	err := s.db.WithContext(ctx).Exec(`INSERT INTO submissions (finding_id, project, source, actor, idempotency_key, body, at)
		VALUES (?, ?, ?, ?, ?, ?, ?)`, submission.FindingID, submission.Project, plain(submission.Source),
		plain(submission.Actor), plain(submission.IdempotencyKey), append([]byte{}, submission.Body...), s.Now()).Error
	if err != nil {
		return fmt.Errorf("storing a submission: %w", err)
	}
	return nil
}

// ClaimIdempotencyKey returns the submission that used a key, if one did. Either way, whoever else claims the key
// waits until the transaction ends.
func (s *Store) ClaimIdempotencyKey(ctx context.Context, project, actor, key string) (earlier models.Submission, used bool, err error) {
	if err := s.lockName(ctx, "key", project, actor, key); err != nil {
		return earlier, false, err
	}
	result := s.db.WithContext(ctx).Raw(`SELECT * FROM submissions
		WHERE project = ? AND actor = ? AND idempotency_key = ? AND idempotency_key <> ''`, project, plain(actor), plain(key)).Scan(&earlier)
	if result.Error != nil {
		return earlier, false, fmt.Errorf("looking up an idempotency key: %w", result.Error)
	}
	return earlier, result.RowsAffected > 0, nil
}

// HasReportsBesides reports whether anyone but one source has reported to a project.
func (s *Store) HasReportsBesides(ctx context.Context, project, source string) (bool, error) {
	return scanOne[bool](s.db.WithContext(ctx).Raw(`SELECT EXISTS (SELECT FROM findings WHERE project = @project AND source < @source)
		OR EXISTS (SELECT FROM findings WHERE project = @project AND source > @source)`, sql.Named("project", plain(project)), sql.Named("source", source)), "sources")
}
