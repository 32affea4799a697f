package lifecycle

import (
	"context"
	"strings"
	"time"

	"referee/models"
)

// StartRun opens a run of a finding that has no open one, with the job that will make it.
func (f *Locked) StartRun(ctx context.Context, trigger models.Trigger) (models.FindingRun, error) {
	run, err := f.tx.AddRun(ctx, f.ID, trigger)
	if err != nil {
		return run, err
	}
	f.Replaying = true
	return run, EnqueueTries(ctx, f.tx.Store, f.Project, time.Time{}, run)
}

// CheckAgain starts a run, unless the finding has an open one, has been merged or is about code.
func (f *Locked) CheckAgain(ctx context.Context, trigger models.Trigger) error {
	if f.Replaying || f.DuplicateOf != nil || f.Code != nil {
		return nil
	}
	_, err := f.StartRun(ctx, trigger)
	return err
}

// RestartRun opens a run in place of one that may be under way, whose attempts are then not saved.
func (f *Locked) RestartRun(ctx context.Context, trigger models.Trigger) (models.FindingRun, error) {
	if err := f.AbandonRun(ctx); err != nil {
		return models.FindingRun{}, err
	}
	return f.StartRun(ctx, trigger)
}

// AbandonRun ends the open run, if there is one, with no verdict of its own.
func (f *Locked) AbandonRun(ctx context.Context) error {
	run, open, err := f.tx.OpenRun(ctx, f.ID)
	if err != nil {
		return err
	}
	if !open {
		return nil
	}
	return f.FinishRun(ctx, &run)
}

// FinishRun is the one place where a run ends.
func (f *Locked) FinishRun(ctx context.Context, run *models.FindingRun) error {
	run.FinishedAt = new(f.tx.Now())
	f.Replaying = false
	f.EverReproduced = f.EverReproduced || run.Verdict != nil && run.Verdict.FailedTheCheck()
	return f.tx.SaveRun(ctx, *run)
}

// FailTry keeps a run open after a failure on our side. The caller sees to its next try.
func (f *Locked) FailTry(ctx context.Context, run *models.FindingRun) error {
	run.Failures++
	if f.JudgedAt.IsZero() {
		f.Verdict = *run.Verdict
	}
	return f.tx.SaveRun(ctx, *run)
}

// ExpireEvidence drops the links to the files of a finished run.
func (f *Locked) ExpireEvidence(ctx context.Context, run models.FindingRun) error {
	if run.Verdict != nil {
		markExpired(&run.Verdict.Run, run.EvidenceFolder)
	}
	markExpired(&f.Run, run.EvidenceFolder)
	return f.tx.SaveRun(ctx, run)
}

func markExpired(run *models.Run, folder string) {
	for _, attempt := range run.Every() {
		if strings.HasPrefix(attempt.Evidence.Screenshot, folder+"/") || strings.HasPrefix(attempt.Evidence.Timeline, folder+"/") {
			attempt.Evidence = models.Evidence{Expired: true}
		}
	}
}
