package triage

import (
	"context"
	"strings"

	"referee/models"
	"referee/referee/gate"
	"referee/referee/internal/lifecycle"
	"referee/referee/internal/recheck"
	"referee/referee/judge"
)

// comparison is a finished run beside the other findings that it bears on.
type comparison struct {
	tx      *lifecycle.Tx
	project models.ProjectVersion
	router  router
	finding *lifecycle.Locked
	try     Try
	subject gate.Subject
	// draft is the verdict that the attempts have by themselves.
	draft      models.Verdict
	remembered remembered
	// disputes are the contradictions that were open before this run, as it leaves them.
	disputes []models.Contradiction
	// duplicates are the live findings of the same bug, oldest first.
	duplicates []*lifecycle.Locked
}

// compare finds what bears on a run's verdict, and locks the findings that it may change.
func compare(ctx context.Context, tx *lifecycle.Tx, finding *lifecycle.Locked, run models.FindingRun, try Try) (*comparison, error) {
	project, err := tx.HoldSettings(ctx, finding.Project)
	if err != nil {
		return nil, err
	}
	try = underBacking(project.Project, finding.Finding, try)
	c := &comparison{tx: tx, project: project, finding: finding, try: try, remembered: try.remembered}
	c.subject = gate.Subject{Project: project.Project, Check: try.Check}
	c.draft = draftVerdict(c.subject, try.Attempts)
	if finding.DuplicateOf != nil {
		return c, nil
	}
	if c.draft.Route == "" && !c.remembered.rejects() {
		return c, nil
	}
	if !c.remembered.rejects() && lifecycle.Unreviewed(finding.Finding) {
		if c.remembered, err = recall(ctx, tx.Store, finding.Project, c.subject, try.Attempts); err != nil {
			return nil, err
		}
	}
	if err := c.weighDisputes(ctx, run); err != nil {
		return nil, err
	}
	return c, c.findDuplicates(ctx)
}

func draftVerdict(subject gate.Subject, attempts models.Run) models.Verdict {
	return judge.Verdict(judge.Case{Project: subject.Project, Check: subject.Check}, attempts)
}

// replayed is the subject as the attempts were made, whatever has been changed since.
func (c *comparison) replayed() gate.Subject {
	return gate.Subject{Project: c.try.Project.Project, Check: c.try.Check}
}

// stands reports whether the run bore its finding out, and no gate rejects it.
func (c *comparison) stands() bool {
	return c.draft.FailedTheCheck() && c.draft.Route != models.RouteRejected && !c.remembered.rejects()
}

// saveRemarks stores what memory and contradictions have made of the run, and says so in the finding's history.
func (c *comparison) saveRemarks(ctx context.Context, run *models.FindingRun) error {
	events, err := c.remember(ctx)
	if err != nil {
		return err
	}
	for _, event := range events {
		run.Verdict.Rationale = strings.TrimSpace(run.Verdict.Rationale + " " + event.Detail)
	}
	for _, dispute := range c.disputes {
		if err := saveDispute(ctx, c.tx, c.router, dispute); err != nil {
			return err
		}
		if dispute.Settlement != "" {
			events = append(events, settled(dispute.Other, dispute.Settlement))
		}
	}
	for _, event := range events {
		event.RunID = &run.ID
		if err := c.finding.Save(ctx, event); err != nil {
			return err
		}
	}
	return nil
}

// updateFingerprints keeps them true to the finding, whose rule or evidence may have changed with the run.
func (c *comparison) updateFingerprints(ctx context.Context) error {
	finding := c.finding.Finding
	if bug := recheck.Fingerprints(finding, c.subject); len(bug) > 0 {
		if err := c.tx.SetFingerprints(ctx, finding, models.LikeBug, bug...); err != nil {
			return err
		}
	}
	return c.tx.SetFingerprints(ctx, finding, models.LikeCheck, checkPrints(gate.Subject{Project: c.project.Project, Check: finding.Check})...)
}
