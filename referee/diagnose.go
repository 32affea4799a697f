package referee

import (
	"context"
	"errors"
	"time"

	"github.com/riverqueue/river"

	"referee/models"
	"referee/models/store"
	"referee/referee/judge"
	"referee/referee/ticket"
)

// Diagnoser finds the shortest steps of a finding, and what it depends on. A judge.Judge is one.
type Diagnoser interface {
	Diagnose(ctx context.Context, c judge.Case, run models.Run, budget judge.Budget) (models.Diagnosis, error)
}

const (
	// diagnosisQueue is apart from the replays, so that a ticket does not wait behind a flood of new findings.
	diagnosisQueue   = "diagnosis"
	diagnosisReplays = 60
	diagnosisTime    = 90 * time.Second
	// A ticket waits diagnosisPickUp for a worker to begin, and diagnosisHold in all.
	diagnosisPickUp = 5 * time.Second
	diagnosisHold   = diagnosisPickUp + diagnosisTime + 5*time.Second
)

type diagnosisJob struct {
	Finding int64 `json:"finding"`
}

func (diagnosisJob) Kind() string { return "diagnose" }

// requestDiagnosis has a finding diagnosed before its new ticket is sent, if some worker takes that up soon.
func (s *Service) requestDiagnosis(ctx context.Context, tx *store.Store, finding models.Finding) error {
	// A process without workers cannot know what the others can do.
	if finding.K == 0 || s.workers > 0 && s.diagnoser == nil {
		return nil
	}
	if err := tx.AddDiagnosisRequest(ctx, finding.ID); err != nil {
		return err
	}
	if err := tx.HoldTicket(ctx, finding.ID, tx.Now().Add(diagnosisPickUp)); err != nil {
		return err
	}
	return tx.Enqueue(ctx, diagnosisJob{finding.ID}, &river.InsertOpts{Queue: queueOf(diagnosisQueue, finding.Project)})
}

func (s *Service) diagnose(ctx context.Context, job *river.Job[diagnosisJob]) error {
	err := s.makeDiagnosis(ctx, job.Args.Finding)
	if errors.Is(ctx.Err(), context.Canceled) {
		// The process is stopping. The ticket's hold ends by itself.
		return river.JobSnooze(0)
	}
	return err
}

func (s *Service) makeDiagnosis(ctx context.Context, id int64) error {
	request, err := s.store.Diagnosis(ctx, id)
	if err != nil || request.At.IsZero() || request.Result != nil {
		return err
	}
	finding, err := s.withFinding(ctx, id, func(tx *store.Store, _ *models.Finding) error {
		return tx.HoldTicket(ctx, id, request.At.Add(diagnosisHold))
	})
	if err != nil {
		return err
	}
	diagnosis, err := s.replayForDiagnosis(ctx, finding)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil {
		s.log.WarnContext(ctx, "a finding could not be diagnosed", "finding", id, "error", err)
		diagnosis = models.Diagnosis{Note: "No further replay could be made. The server's log says why."}
	}
	return s.recordDiagnosis(ctx, id, diagnosis)
}

func (s *Service) replayForDiagnosis(ctx context.Context, finding models.Finding) (models.Diagnosis, error) {
	c, logins, err := s.caseForReplay(ctx, finding)
	if err != nil {
		return models.Diagnosis{}, err
	}
	paused, err := logins.obstacle(ctx, finding.Check.Bundle)
	if err != nil {
		return models.Diagnosis{}, err
	}
	if paused != "" {
		return models.Diagnosis{Note: "The steps could not be replayed for the ticket: " + paused}, nil
	}
	// The ticket rests on the rule as it stood at the verdict.
	c.Check = finding.Check
	return s.diagnoser.Diagnose(ctx, c, finding.Run, judge.Budget{Replays: diagnosisReplays, Time: diagnosisTime})
}

// recordDiagnosis lets the ticket go. One that has not waited gets the diagnosis as a comment.
func (s *Service) recordDiagnosis(ctx context.Context, id int64, diagnosis models.Diagnosis) error {
	_, err := s.withFinding(ctx, id, func(tx *store.Store, finding *models.Finding) error {
		if saved, err := tx.SaveDiagnosis(ctx, *finding, diagnosis); err != nil || !saved {
			return err
		}
		text := ticket.DiagnosisNote(*finding, diagnosis)
		if text != "" && finding.Ticket.Status != models.TicketNotSent {
			if err := tx.AddTicketNote(ctx, id, models.TicketNote{Text: text}); err != nil {
				return err
			}
		}
		return tx.HoldTicket(ctx, id, time.Time{})
	})
	return err
}
