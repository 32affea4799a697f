package triage

import (
	"cmp"
	"context"
	"slices"

	"referee/models"
	"referee/models/store"
	"referee/referee/internal/alerts"
	"referee/referee/internal/lifecycle"
	"referee/referee/internal/projects"
	"referee/referee/internal/recheck"
)

// Try is the attempts that one job made.
type Try struct {
	Job lifecycle.ReplayJob
	// Project, without its secrets, and Check are those that the attempts were made with. The project's version is 0
	// if none were made.
	Project        models.ProjectVersion
	Check          models.Check
	Attempts       models.Run
	EvidenceFolder string
	// Confirmed is what further replays say about attempts that show a fix.
	Confirmed recheck.Confirmation
	// SiteDown says what is wrong if the whole site is down.
	SiteDown string
	// GivenUp is set if no further try is to follow by itself.
	GivenUp bool
	// remembered is set if the project's memory cut the attempts short.
	remembered remembered
}

// SaveVerdict judges a try by the settings and the rule's record of this moment, and stores all that follows from it.
func (s *Service) SaveVerdict(ctx context.Context, try Try) error {
	unused := try.EvidenceFolder
	var verdict *models.Verdict
	finding, err := s.Findings.WithGates(ctx, try.Job.Finding, func(tx *lifecycle.Tx, finding *lifecycle.Locked) error {
		run, due, err := try.Job.Due(ctx, tx.Store)
		if err != nil {
			return err
		}
		if !due {
			return nil
		}
		unused, run.EvidenceFolder = run.EvidenceFolder, try.EvidenceFolder
		err = saveVerdict(ctx, tx, finding, &run, try)
		verdict = run.Verdict
		return err
	})
	// After an error nothing is removed, since a commit can succeed and still be reported as failed.
	if err != nil {
		return err
	}
	s.Artifacts.Discard(ctx, unused)
	if verdict != nil {
		s.Log.InfoContext(ctx, "a finding was replayed", "project", finding.Project, "finding", finding.ID,
			"outcome", verdict.Outcome, "k", verdict.K, "n", verdict.N, "route", verdict.Route, "reason", verdict.Reason)
	}
	return nil
}

func saveVerdict(ctx context.Context, tx *lifecycle.Tx, finding *lifecycle.Locked, run *models.FindingRun, try Try) error {
	// Compare the run with what the project knows: its memory, contradictions and duplicates.
	c, err := compare(ctx, tx, finding, *run, try)
	if err != nil {
		return err
	}

	// Judge it.
	verdict, err := c.judge(ctx, *run)
	if err != nil {
		return err
	}
	if err := tx.CountTry(ctx, finding.Project, verdict); err != nil {
		return err
	}
	before := run.Verdict
	run.Verdict = &verdict
	if verdict.Route == "" {
		return c.retryOrGiveUp(ctx, run, before)
	}
	if finding.DuplicateOf != nil {
		return c.finishMerged(ctx, run)
	}

	// Save it, as a duplicate of a stronger finding or in its own right.
	if err := c.saveRemarks(ctx, run); err != nil {
		return err
	}
	if primary := c.strongerDuplicate(verdict); primary != nil {
		err = c.finishAsDuplicate(ctx, run, primary)
	} else {
		err = c.finish(ctx, run)
	}
	if err != nil {
		return err
	}

	// Follow up on the other findings that it bears on.
	if err := c.absorbDuplicates(ctx, verdict); err != nil {
		return err
	}
	if err := c.absorbBlockedDrafts(ctx); err != nil {
		return err
	}
	if err := c.splitReproducing(ctx, *run); err != nil {
		return err
	}
	if err := c.updateFingerprints(ctx); err != nil {
		return err
	}
	return c.askForFurtherRun(ctx, *run)
}

// judge reads the rule's record only now: a decision on one of the findings that compare has locked may have held it.
func (c *comparison) judge(ctx context.Context, run models.FindingRun) (verdict models.Verdict, err error) {
	check := c.try.Check
	if _, err := c.tx.LockRecord(ctx, c.project.Slug, check.Rule); err != nil {
		return verdict, err
	}
	if c.router, err = newRouter(ctx, c.tx.Store, c.project); err != nil {
		return verdict, err
	}
	// Attempts that answer a question which is no longer asked file nothing, and are made again.
	outdated := projects.CheckChanged(c.project.Project, check)
	if outdated {
		if err := c.tx.AddRescoring(ctx, store.Rescoring{Project: c.project.Slug, Rule: check.Rule.ID, ChecksChanged: true}); err != nil {
			return verdict, err
		}
	}
	judged := c.router.caseFor(c.finding.Finding, check, mayFile(run) && !outdated)
	if c.remembered.rejects() {
		judged.Suppressed = cmp.Or(judged.Suppressed, c.remembered.memory.Reason)
	}
	return c.router.judge(ctx, judged, c.try.Attempts)
}

// finish ends a run, and routes its finding unless a ticket or a decision already rests on an earlier verdict.
func (c *comparison) finish(ctx context.Context, run *models.FindingRun) error {
	finding, verdict := c.finding, *run.Verdict
	first, wasFixed := finding.JudgedAt.IsZero(), !finding.FixedAt.IsZero()
	if err := finding.FinishRun(ctx, run); err != nil {
		return err
	}
	note := recheck.Follow(&finding.Finding, c.replayed(), *run, c.try.Confirmed)
	if note.Text != "" && finding.State != models.StateDismissed {
		if err := finding.Comment(ctx, note); err != nil {
			return err
		}
	}

	// A re-check that did not see the bug leaves the verdict that shows it, unless the bug has gone from a preview.
	leavesVerdict := finding.Recheck != nil && !verdict.SawBug() && finding.Recheck.Result != models.RecheckPassed
	routed := finding.Decision == nil && finding.Ticket == nil && !leavesVerdict
	if first || routed {
		finding.Verdict, finding.Check, finding.JudgedAt = verdict, c.try.Check, *run.FinishedAt
	} else if _, err := c.router.rejudge(ctx, &finding.Finding); err != nil { // It followed no change of settings while it was merged.
		return err
	}
	var err error
	switch {
	case routed && verdict.Route == models.RouteFile:
		err = finding.File(ctx, true)
	case first && finding.Decision != nil:
		err = c.catchUpWithDecision(ctx)
	case !wasFixed && !finding.FixedAt.IsZero():
		err = c.tx.EndAlerts(ctx, finding.ID)
	}
	if err != nil {
		return err
	}
	if err := alerts.Raise(ctx, c.tx, finding, c.try.Check, verdict); err != nil {
		return err
	}
	return finding.Save(ctx, eventOf(*run, finding.Recheck))
}

// catchUpWithDecision is for a person who was quicker than the first run, which has only now shown the bug.
func (c *comparison) catchUpWithDecision(ctx context.Context) error {
	if c.finding.Ticket != nil {
		if err := c.finding.RequestDiagnosis(ctx); err != nil {
			return err
		}
	}
	if err := c.updateFingerprints(ctx); err != nil {
		return err
	}
	bug, err := findBug(ctx, c.tx, c.project.Project, c.finding)
	if err != nil {
		return err
	}
	return bug.countOneVote(ctx)
}

// finishMerged ends the run of a finding that has joined another. Nothing follows from its verdict.
func (c *comparison) finishMerged(ctx context.Context, run *models.FindingRun) error {
	finding := c.finding
	if err := finding.FinishRun(ctx, run); err != nil {
		return err
	}
	finding.Verdict, finding.Check, finding.JudgedAt = *run.Verdict, c.try.Check, *run.FinishedAt
	if finding.SawBug() {
		finding.Bug = new(models.NewBug(c.try.Project.Project, finding.Check, finding.Attempts[finding.Shown()]))
	}
	return finding.Save(ctx, eventOf(*run, nil))
}

// askForFurtherRun replays a finding whose run began before a deploy, or before one of its contradictions.
func (c *comparison) askForFurtherRun(ctx context.Context, ended models.FindingRun) error {
	deploy, err := c.tx.At(c.finding.Check.Site()).LatestDeploy(ctx, c.project.Slug)
	if err != nil {
		return err
	}
	switch {
	case deploy.ID != ended.DeployID && lifecycle.Live(c.finding.Finding):
		return c.finding.CheckAgain(ctx, models.TriggerDeploy)
	case slices.ContainsFunc(c.disputes, func(dispute models.Contradiction) bool { return dispute.Settlement == "" && !dispute.Replayed }):
		return c.finding.CheckAgain(ctx, models.TriggerContradiction)
	default:
		return nil
	}
}

// eventOf is the line that a finished run adds to the history.
func eventOf(run models.FindingRun, recheck *models.Recheck) models.Event {
	if recheck == nil {
		return models.Event{Kind: models.EventJudged, Detail: run.Verdict.Why, RunID: &run.ID}
	}
	return models.Event{Kind: models.EventKind(recheck.Result), Detail: recheck.Detail, RunID: &run.ID}
}
