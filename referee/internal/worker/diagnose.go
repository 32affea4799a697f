package worker

import (
	"context"
	"time"

	"referee/models"
	"referee/referee/internal/lifecycle"
	"referee/referee/internal/projects"
	"referee/referee/judge"
	"referee/referee/ticket"
)

const (
	diagnosisReplays = 60
	diagnosisTime    = 90 * time.Second
	// diagnosisHold is how long a ticket waits in all.
	diagnosisHold = lifecycle.DiagnosisPickUp + diagnosisTime + 5*time.Second
)

// Diagnose finds the shortest steps of a filed finding, and what it depends on. If it is cut short, the ticket's hold
// ends by itself.
func (s *Service) Diagnose(ctx context.Context, job lifecycle.DiagnosisJob) error {
	request, err := s.Store.Diagnosis(ctx, job.Finding)
	if err != nil {
		return err
	}
	if request.At.IsZero() || request.Result != nil {
		return nil
	}
	finding, err := s.Findings.With(ctx, job.Finding, func(tx *lifecycle.Tx, _ *lifecycle.Locked) error {
		return tx.HoldTicket(ctx, job.Finding, request.At.Add(diagnosisHold))
	})
	if err != nil {
		return err
	}
	diagnosis, err := s.replayForDiagnosis(ctx, finding)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil {
		s.Log.WarnContext(ctx, "a finding could not be diagnosed", "finding", finding.ID, "error", err)
		diagnosis = models.Diagnosis{Note: "No further replay could be made. The server's log says why."}
	}
	return s.saveDiagnosis(ctx, finding.ID, diagnosis)
}

func (s *Service) replayForDiagnosis(ctx context.Context, finding models.Finding) (models.Diagnosis, error) {
	c, project, err := s.caseOf(ctx, finding, models.FindingRun{})
	if err != nil {
		return models.Diagnosis{}, err
	}
	paused, err := projects.LoginsOf(s.Store, project).Obstacle(ctx, finding.Check)
	if err != nil {
		return models.Diagnosis{}, err
	}
	if paused != "" {
		return models.Diagnosis{Note: "The steps could not be replayed for the ticket: " + paused}, nil
	}
	// The ticket rests on the rule as it stood at the verdict.
	c.Check = finding.Check
	return s.Diagnoser.Diagnose(ctx, c, finding.Run, judge.Budget{Replays: diagnosisReplays, Time: diagnosisTime})
}

// saveDiagnosis lets the ticket go. One that has not waited gets the diagnosis as a comment.
func (s *Service) saveDiagnosis(ctx context.Context, id int64, diagnosis models.Diagnosis) error {
	_, err := s.Findings.With(ctx, id, func(tx *lifecycle.Tx, finding *lifecycle.Locked) error {
		saved, err := tx.SaveDiagnosis(ctx, finding.Finding, diagnosis)
		if err != nil {
			return err
		}
		if !saved {
			return nil
		}
		if text := ticket.DiagnosisNote(finding.Finding, diagnosis); text != "" {
			if err := finding.TellTicket(ctx, models.TicketNote{Text: text}); err != nil {
				return err
			}
		}
		return tx.HoldTicket(ctx, id, time.Time{})
	})
	return err
}
