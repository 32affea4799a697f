package referee

import (
	"context"
	"time"

	"github.com/riverqueue/river"

	"referee/models"
	"referee/models/store"
	"referee/referee/bundle"
)

// ReplayAgain asks for a new run of a finding. If one is open it makes no second one, but a run that is waiting
// after an error is tried at once.
func (s *Service) ReplayAgain(ctx context.Context, id int64, actor string) (models.Finding, error) {
	return s.withFinding(ctx, id, func(tx *store.Store, finding *models.Finding) error {
		if err := refuseMerged(*finding); err != nil {
			return err
		}
		project, err := tx.Project(ctx, finding.Project)
		if err != nil {
			return err
		}
		if _, err := rebind(*finding, project.Project); err != nil {
			return err
		}
		run, open, err := tx.OpenRun(ctx, id)
		switch {
		case err != nil:
		case !open:
			run, err = startRun(ctx, tx, finding, models.TriggerManual)
		case run.Failures > 0:
			err = enqueueTry(ctx, tx, run, time.Time{})
		default:
			return nil
		}
		if err != nil {
			return err
		}
		return tx.SaveFinding(ctx, finding, models.Event{Kind: models.EventReplayRequested, Actor: actor, RunID: &run.ID})
	})
}

// startRun opens a run of a finding that has no open one, with the job that will make it.
func startRun(ctx context.Context, tx *store.Store, finding *models.Finding, trigger models.Trigger) (models.FindingRun, error) {
	run, err := tx.AddRun(ctx, finding.ID, trigger)
	if err != nil {
		return run, err
	}
	finding.Replaying = true
	job := tryOf(finding.Project, run, time.Time{})
	return run, tx.Enqueue(ctx, job.Args, job.InsertOpts)
}

// enqueueTry has the run tried at a time, or at once if that is zero.
func enqueueTry(ctx context.Context, tx *store.Store, run models.FindingRun, at time.Time) error {
	project, err := tx.ProjectOfFinding(ctx, run.FindingID)
	if err != nil {
		return err
	}
	job := tryOf(project, run, at)
	return tx.Enqueue(ctx, job.Args, job.InsertOpts)
}

// enqueueTries has runs of one project tried at once.
func enqueueTries(ctx context.Context, tx *store.Store, project string, runs []models.FindingRun) error {
	jobs := make([]river.InsertManyParams, len(runs))
	for i, run := range runs {
		jobs[i] = tryOf(project, run, time.Time{})
	}
	return tx.EnqueueMany(ctx, jobs)
}

// enqueueResumed puts a run that has been started once ahead of all that are still waiting.
func enqueueResumed(ctx context.Context, tx *store.Store, run models.FindingRun) error {
	project, err := tx.ProjectOfFinding(ctx, run.FindingID)
	if err != nil {
		return err
	}
	job := tryOf(project, run, time.Time{})
	job.InsertOpts.Priority = 1
	return tx.Enqueue(ctx, job.Args, job.InsertOpts)
}

// tryOf puts new findings first, and the runs that come by the hundred last.
func tryOf(project string, run models.FindingRun, at time.Time) river.InsertManyParams {
	options := river.InsertOpts{Queue: queueOf(replayQueue, project), ScheduledAt: at, Priority: 3}
	if run.Trigger == models.TriggerSubmission {
		options.Priority = 2
	} else if run.Trigger.IsRoutine() {
		options.Priority = 4
	}
	return river.InsertManyParams{Args: replayJob{Finding: run.FindingID, Run: run.ID, Failures: run.Failures}, InsertOpts: &options}
}

// rebind binds a finding's bundle to the project as it is now, whose rules and accounts may have changed.
func rebind(finding models.Finding, project models.Project) (models.Check, error) {
	if finding.Code != nil {
		return models.Check{}, models.Errorf(models.ErrConflict, "finding %d is from a code review, and has no steps to replay", finding.ID)
	}
	if finding.Reason == models.ReasonEmpty {
		return models.Check{}, models.Errorf(models.ErrConflict, "finding %d has nothing to replay: submit a complete bundle instead", finding.ID)
	}
	check, err := bundle.Bind(finding.Check.Bundle, project)
	if err != nil {
		return models.Check{}, models.Errorf(models.ErrConflict, "finding %d cannot be replayed in the project as it is now: %v", finding.ID, err)
	}
	return check, nil
}
