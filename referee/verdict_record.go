package referee

import (
	"context"

	"referee/models"
	"referee/models/store"
	"referee/referee/judge"
)

// caseOf gathers what bears on a verdict besides the attempts.
func caseOf(project models.Project, check models.Check, record models.Record) judge.Case {
	return judge.Case{Project: project, Check: check, Record: record}
}

// record judges a try by the settings and the rule's record of this moment, and stores all that follows from it.
func (s *Service) record(ctx context.Context, made try) error {
	unused := made.evidenceFolder
	var recorded *models.Verdict
	finding, err := s.withGates(ctx, made.job.Finding, func(tx *store.Store, finding *models.Finding) error {
		run, open, err := tx.OpenRun(ctx, finding.ID)
		if err != nil || !open || !made.job.isDue(run) {
			return err
		}
		project, err := tx.HoldSettings(ctx, finding.Project)
		if err != nil {
			return err
		}
		gates, err := approachGates(ctx, tx, project.Project, finding, run, made)
		if err != nil {
			return err
		}
		record, err := tx.LockRecord(ctx, finding.Project, made.check.Rule)
		if err != nil {
			return err
		}
		c := gates.inform(caseOf(project.Project, made.check, record))
		c.Brake = brakeOfRun(run)
		if checkChanged(made.check, project.Project) {
			// The attempts answer a question that is no longer asked: they file nothing, and are made again.
			c.Brake = models.ReasonWaiting
			if err := tx.RequestRescoring(ctx, finding.Project, made.check.Rule.ID); err != nil {
				return err
			}
		}
		verdict, err := brakedVerdict(ctx, tx, finding.Project, c, made.attempts)
		if err != nil {
			return err
		}
		if err := countTry(ctx, tx, finding.Project, verdict); err != nil {
			return err
		}
		recorded = &verdict
		before := run.Verdict
		unused, run.EvidenceFolder, run.Verdict = run.EvidenceFolder, made.evidenceFolder, &verdict
		if verdict.Route == "" {
			if _, obstacle := rebind(*finding, project.Project); obstacle != nil && !finding.JudgedAt.IsZero() {
				return giveUpRecheck(ctx, tx, finding, run, obstacle)
			}
			return postpone(ctx, tx, project, finding, run, made, before)
		}
		return gates.conclude(ctx, run)
	})
	// After an error nothing is removed, since a commit can succeed and still be reported as failed.
	if err != nil {
		return err
	}
	s.discardEvidence(ctx, unused)
	if recorded != nil {
		s.log.InfoContext(ctx, "a finding was replayed", "project", finding.Project, "finding", finding.ID,
			"outcome", recorded.Outcome, "k", recorded.K, "n", recorded.N, "route", recorded.Route, "reason", recorded.Reason)
	}
	return nil
}

// concludeAlone ends a run, and routes its finding unless a ticket or a decision already rests on an earlier verdict.
func (p *passage) concludeAlone(ctx context.Context, run models.FindingRun) error {
	tx, finding, check := p.tx, p.finding, p.subject.Check
	run.FinishedAt = new(tx.Now())
	if err := tx.SaveRun(ctx, run); err != nil {
		return err
	}
	first, undecided := finding.JudgedAt.IsZero(), finding.Decision == nil && finding.Ticket == nil
	finding.Replaying = false
	finding.EverReproduced = finding.EverReproduced || failedTheCheck(*run.Verdict)
	recheck, err := p.followBug(ctx, run)
	if err != nil {
		return err
	}
	routed := undecided && replacesVerdict(recheck)
	if first || routed {
		finding.Verdict, finding.Check, finding.JudgedAt = *run.Verdict, check, *run.FinishedAt
	}
	switch {
	case routed && finding.Route == models.RouteFile:
		err = tx.AddTicket(ctx, finding, true)
	case first && finding.Decision != nil && countsForRule(*finding, *finding.Decision):
		// The person was quicker than the first run, which has only now shown that the finding reproduces.
		err = tx.CountDecisionForRule(ctx, finding)
	}
	if err != nil {
		return err
	}
	if err := raiseAlert(ctx, tx, finding, check, *run.Verdict); err != nil {
		return err
	}
	if err := catchUpWithDeploy(ctx, tx, finding, run); err != nil {
		return err
	}
	return tx.SaveFinding(ctx, finding, eventOf(run, recheck))
}
