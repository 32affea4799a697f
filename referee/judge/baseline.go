package judge

import (
	"context"
	"fmt"
	"slices"

	"referee/models"
	"referee/referee/score"
)

// onItsSite returns the case with the project as the finding's environment has it.
func (c Case) onItsSite() Case {
	if site := c.Check.Site(); site != c.Project.Site() {
		c.Project = c.Project.At(site)
	}
	return c
}

// isWorthComparing reports whether a run passed the bar, by itself or by its backing, and is not rejected.
func (c Case) isWorthComparing(run models.Run) bool {
	if route, _ := score.Route(c.facts(run)); route == models.RouteRejected {
		return false
	}
	_, _, backed := c.Backed(run)
	return backed || score.PassesBar(c.Check.Rule.Oracle, run)
}

// compareWithBaseline replays the finding on the baseline of its environment, if there is one.
func (t *trial) compareWithBaseline(ctx context.Context) error {
	site, found := t.c.Project.BaselineSite()
	if !found || t.opts.SkipBaseline || !t.c.isWorthComparing(t.run()) {
		return nil
	}
	project := t.c.Project.At(site)
	check, err := t.c.Check.Moved(t.c.Project, project)
	if err != nil {
		return fmt.Errorf("move the steps to the baseline: %w", err)
	}
	rule, err := compileRule(check)
	if err != nil {
		return err
	}
	baseline := t.judge.newTrial(Case{Project: project, Check: check}, Options{Logins: t.opts.Logins, Keep: t.opts.Keep}, rule)
	baseline.onBaseline, baseline.readOnly = true, !t.c.Project.BaselineWrites
	t.baseline = baseline
	for _, account := range check.Bundle.Accounts() {
		if _, known := project.Accounts[account]; !known {
			baseline.recordings = append(baseline.recordings, failedRecording(models.CauseLogin, "it has no account called "+account))
			return nil
		}
	}
	return baseline.attemptSideBySide(ctx, score.FirstAttempts)
}

// asBaseline sums up a trial on a baseline.
func (t *trial) asBaseline() *models.Baseline {
	return concluded(models.Baseline{Environment: t.c.Project.Site().Name(), BaseURL: t.c.Project.BaseURL, Attempts: t.run().Attempts})
}

// concluded gives a baseline the result that its attempts show.
func concluded(baseline models.Baseline) *models.Baseline {
	run := models.Run{Attempts: baseline.Attempts}
	k, n := run.Tally()
	wrote := slices.IndexFunc(run.Attempts, func(attempt models.Attempt) bool { return len(attempt.RefusedWrites) > 0 })
	stopped := slices.IndexFunc(run.Attempts, func(attempt models.Attempt) bool { return attempt.Result != models.ResultHeld })
	switch {
	case wrote >= 0:
		baseline.Result = models.BaselineUnknown
		baseline.Why = "it may only read, and a write was refused: " + some(run.Attempts[wrote].RefusedWrites)
	case k > 0:
		baseline.Result, baseline.Why = models.BaselineAlreadyThere, "it also failed, in "+share(k, n)
	case stopped >= 0:
		baseline.Result, baseline.Why = models.BaselineUnknown, withMessage("a replay gave no answer", run.Attempts[stopped])
	default:
		baseline.Result, baseline.Why = models.BaselineNew, "it passed in "+share(n, n)
	}
	return &baseline
}

func baselineTold(baseline *models.Baseline) string {
	if baseline == nil {
		return ""
	}
	conclusion := map[models.BaselineResult]string{
		models.BaselineNew: "So this is new", models.BaselineAlreadyThere: "So this version is not to blame", models.BaselineUnknown: "So I cannot tell whether this is new",
	}
	return "On the baseline, " + baseline.BaseURL + ", " + baseline.Why + ". " + conclusion[baseline.Result]
}
