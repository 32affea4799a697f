package referee

import (
	"context"

	"referee/referee/internal/lifecycle"
)

// DoJobsOf does at once what the workers would do next for a finding: its open run, and its diagnosis.
func (s *Service) DoJobsOf(ctx context.Context, finding int64) error {
	run, open, err := s.store.OpenRun(ctx, finding)
	if err != nil {
		return err
	}
	if open {
		return s.worker.Replay(ctx, lifecycle.ReplayJob{Finding: finding, Run: run.ID, Failures: run.Failures})
	}
	return s.worker.Diagnose(ctx, lifecycle.DiagnosisJob{Finding: finding})
}
