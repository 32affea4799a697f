package referee

import (
	"context"

	"referee/models"
	"referee/models/store"
)

// countTry counts in the transaction that records the try, so that a job that is done twice counts once.
func countTry(ctx context.Context, tx *store.Store, project string, verdict models.Verdict) error {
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

// countFailure only logs an error of its own, which must not keep the failure from being dealt with.
func (s *Service) countFailure(ctx context.Context, project string, metric models.Metric, label string) {
	if err := s.store.Count(ctx, project, metric, label, 1); err != nil && ctx.Err() == nil {
		s.log.WarnContext(ctx, "a failure could not be counted", "project", project, "error", err)
	}
}
