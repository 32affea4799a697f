package referee

import (
	"context"
	"time"

	"referee/models"
	"referee/models/store"
)

const (
	firstRetry   = 10 * time.Second
	longestRetry = 10 * time.Minute
)

// failedRun is a run that our side could not make.
func failedRun(cause models.Cause, message string) models.Run {
	return models.Run{Attempts: []models.Attempt{{Result: models.ResultError, Cause: cause, Message: message}}}
}

// causeOfError is that of the last attempt of a run that ended in an error, if any did.
func causeOfError(run models.Run) (cause models.Cause) {
	for _, attempt := range run.Attempts {
		if attempt.Result == models.ResultError {
			cause = attempt.Cause
		}
	}
	return cause
}

// postpone keeps a run open after a failure on our side, and has it tried again later. Before is the verdict of the
// try before this one, if there was one.
func postpone(ctx context.Context, tx *store.Store, project models.ProjectVersion, finding *models.Finding, run models.FindingRun, made try, before *models.Verdict) error {
	run.Failures++
	if err := tx.SaveRun(ctx, run); err != nil {
		return err
	}
	if err := retryLater(ctx, tx, project, run, made); err != nil {
		return err
	}
	if finding.JudgedAt.IsZero() {
		finding.Verdict = *run.Verdict
	}
	if before != nil && waitsAsBefore(before.Run, made.attempts) {
		return tx.SaveFinding(ctx, finding, models.Event{})
	}
	return tx.SaveFinding(ctx, finding, models.Event{Kind: models.EventReplayFailed, Detail: run.Verdict.Rationale, RunID: &run.ID})
}

// waitsAsBefore reports whether a try only met the pause that the try before it has told of.
func waitsAsBefore(before, now models.Run) bool {
	told := causeOfError(before) == models.CausePaused || causeOfError(before) == models.CauseLogin
	return told && causeOfError(now) == models.CausePaused
}

// retryLater has a run that failed on our side tried again: when the site is back, when its account is no longer
// paused, or after a pause that grows.
func retryLater(ctx context.Context, tx *store.Store, project models.ProjectVersion, run models.FindingRun, made try) error {
	if made.siteDown != "" {
		return tx.BeginOutage(ctx, project.Slug, made.siteDown)
	}
	paused, err := storedLogins{store: tx, project: project.Slug, version: project.Version}.obstacle(ctx, made.check.Bundle)
	switch {
	case err != nil:
		return err
	case paused != "":
		return nil
	case causeOfError(made.attempts) == models.CausePaused, made.version != 0 && made.version != project.Version:
		// What may mend it came while the try was under way.
		return enqueueTry(ctx, tx, run, time.Time{})
	default:
		return enqueueTry(ctx, tx, run, tx.Now().Add(min(firstRetry<<min(run.Failures-1, 10), longestRetry)))
	}
}

// retryWaiting has the runs of a project that failed on our side tried at once.
func retryWaiting(ctx context.Context, tx *store.Store, project string) error {
	runs, err := tx.WaitingRuns(ctx, project)
	if err != nil {
		return err
	}
	return enqueueTries(ctx, tx, project, runs)
}
