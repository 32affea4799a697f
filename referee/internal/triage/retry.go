package triage

import (
	"context"
	"fmt"
	"time"

	"referee/models"
	"referee/referee/internal/lifecycle"
	"referee/referee/internal/projects"
	"referee/referee/internal/tick"
	"referee/referee/judge"
)

// causeOfError is that of the last attempt of a run that ended in an error, if any did.
func causeOfError(run models.Run) (cause models.Cause) {
	for _, attempt := range run.Attempts {
		if attempt.Result == models.ResultError {
			cause = attempt.Cause
		}
	}
	return cause
}

// retryOrGiveUp deals with a try that failed on our side. Before is the verdict of the try before it, if there was one.
func (c *comparison) retryOrGiveUp(ctx context.Context, run *models.FindingRun, before *models.Verdict) error {
	finding := c.finding
	if _, obstacle := projects.Rebind(finding.Finding, c.project.Project); obstacle != nil {
		if err := withdrawClaims(ctx, c.tx, c.router, finding, fmt.Sprintf("Finding %d can no longer be replayed", finding.ID)); err != nil {
			return err
		}
		// Trying again would not help, and the finding has a verdict to keep.
		if !finding.JudgedAt.IsZero() {
			return c.giveUp(ctx, run, obstacle)
		}
	}
	if err := finding.FailTry(ctx, run); err != nil {
		return err
	}
	if err := c.retryLater(ctx, *run); err != nil {
		return err
	}
	if before != nil && waitsAsBefore(before.Run, c.try.Attempts) {
		return finding.Save(ctx, models.Event{})
	}
	return finding.Save(ctx, models.Event{Kind: models.EventReplayFailed, Detail: run.Verdict.Rationale, RunID: &run.ID})
}

func (c *comparison) giveUp(ctx context.Context, run *models.FindingRun, obstacle error) error {
	if err := c.finding.FinishRun(ctx, run); err != nil {
		return err
	}
	if _, err := c.router.rejudge(ctx, &c.finding.Finding); err != nil {
		return err
	}
	// What memory had rejected cannot be judged afresh without its rule, and so waits for that.
	if lifecycle.RejectedAs(c.finding.Finding, models.ReasonMemory) && projects.RuleDeleted(c.project.Project, c.finding.Check.Rule) {
		c.finding.Reason = models.ReasonRuleOff
		c.finding.Verdict = judge.Verdict(c.router.caseFor(c.finding.Finding, c.finding.Check, false), c.finding.Run)
	}
	c.finding.Recheck = unverifiable(obstacle, *run.FinishedAt)
	return c.finding.Save(ctx, eventOf(*run, c.finding.Recheck))
}

func unverifiable(obstacle error, at time.Time) *models.Recheck {
	return &models.Recheck{Result: models.RecheckUnverified, Detail: "Could not verify: " + obstacle.Error() + ".", At: at}
}

// waitsAsBefore reports whether a try only met the pause that the try before it has told of.
func waitsAsBefore(before, now models.Run) bool {
	told := causeOfError(before) == models.CausePaused || causeOfError(before) == models.CauseLogin
	return told && causeOfError(now) == models.CausePaused
}

// retryLater has a run tried again: when the site is back, when its account is no longer paused, or after a pause that grows.
func (c *comparison) retryLater(ctx context.Context, run models.FindingRun) error {
	if c.try.GivenUp {
		return nil
	}
	if c.try.SiteDown != "" {
		return c.tx.At(c.try.Check.Site()).BeginOutage(ctx, c.project.Slug, c.try.SiteDown)
	}
	paused, err := projects.LoginsOf(c.tx.Store, c.project).Obstacle(ctx, c.try.Check)
	if err != nil {
		return err
	}
	if paused != "" {
		return nil
	}
	at := c.tx.Now().Add(tick.RetryPause(run.Failures))
	if version := c.try.Project.Version; causeOfError(c.try.Attempts) == models.CausePaused || version != 0 && version != c.project.Version {
		// What may mend it came while the try was under way.
		at = time.Time{}
	}
	return lifecycle.EnqueueTries(ctx, c.tx.Store, c.project.Slug, at, run)
}
