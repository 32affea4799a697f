package lifecycle

import (
	"context"
	"log/slog"

	"referee/models"
	"referee/models/store"
)

// CountTry counts in the transaction that saves the try, so that a job that is done twice counts once.
func (tx *Tx) CountTry(ctx context.Context, project string, verdict models.Verdict) error {
	attempts := map[models.Result]int{}
	for _, attempt := range verdict.Attempts {
		attempts[attempt.Result]++
	}
	for result, count := range attempts {
		if err := tx.Count(ctx, project, models.MetricAttempts, string(result), count); err != nil {
			return err
		}
	}
	if verdict.Route == "" {
		return nil
	}
	return tx.Count(ctx, project, models.MetricVerdicts, string(verdict.Route), 1)
}

// CountFailure only logs an error of its own, which must not keep the failure from being dealt with.
func CountFailure(ctx context.Context, db *store.Store, log *slog.Logger, project string, metric models.Metric, label string) {
	if err := db.Count(ctx, project, metric, label, 1); err != nil && ctx.Err() == nil {
		log.WarnContext(ctx, "a failure could not be counted", "project", project, "error", err)
	}
}
