package triage

import (
	"context"
	"time"

	"referee/models"
	"referee/referee/internal/lifecycle"
	"referee/referee/internal/projects"
)

// ReplayAgain asks for a new run of a finding, or for the next try of one that is waiting after an error.
func (s *Service) ReplayAgain(ctx context.Context, id int64, actor string) (models.Finding, error) {
	return s.Findings.With(ctx, id, func(tx *lifecycle.Tx, finding *lifecycle.Locked) error {
		if err := lifecycle.RefuseMerged(finding.Finding); err != nil {
			return err
		}
		project, err := tx.Project(ctx, finding.Project)
		if err != nil {
			return err
		}
		if _, err := projects.Rebind(finding.Finding, project.Project); err != nil {
			return err
		}
		run, open, err := tx.OpenRun(ctx, id)
		if err != nil {
			return err
		}
		switch {
		case !open:
			run, err = finding.StartRun(ctx, models.TriggerManual)
		case run.Failures > 0:
			err = lifecycle.EnqueueTries(ctx, tx.Store, finding.Project, time.Time{}, run)
		default:
			return nil
		}
		if err != nil {
			return err
		}
		return finding.Save(ctx, models.Event{Kind: models.EventReplayRequested, Actor: actor, RunID: &run.ID})
	})
}
