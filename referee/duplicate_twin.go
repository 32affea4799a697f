package referee

import (
	"context"
	"slices"

	"referee/models"
	"referee/models/store"
	"referee/referee/gate"
)

// leadsOfBug returns the live findings of the bug that a run reproduced, newest first.
func leadsOfBug(ctx context.Context, db *store.Store, project string, subject gate.Subject, run models.Run) ([]models.Finding, error) {
	leads, err := db.LiveLeads(ctx, project, subject.Bug(run)...)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(leads, func(lead models.Finding) bool { return !subject.MayShareBug(run, lead.Check) }), nil
}

// findTwins locks the live findings of the bug that the run reproduced, if its finding may be merged with them.
func (p *passage) findTwins(ctx context.Context) error {
	if !p.stands() || !gate.MayJoin(*p.finding) {
		return nil
	}
	leads, err := leadsOfBug(ctx, p.tx, p.finding.Project, p.subject, p.draft.Run)
	if err != nil {
		return err
	}
	for _, lead := range slices.Backward(leads) {
		if lead.ID == p.finding.ID {
			continue
		}
		if _, err := p.tx.LockFinding(ctx, lead.ID); err != nil {
			return err
		}
		p.twins = append(p.twins, lead.ID)
	}
	return nil
}

// concludeAmongTwins has the finding join a twin that covers it. Otherwise it is routed, and the twins that it covers
// join it: a bug is known by its strongest finding.
func (p *passage) concludeAmongTwins(ctx context.Context, run models.FindingRun) error {
	judged := *p.finding
	judged.Verdict = *run.Verdict
	var open, fixed []models.Finding
	for _, id := range p.twins {
		twin, err := p.tx.Finding(ctx, id)
		switch {
		case err != nil:
			return err
		case twin.State == models.StateFixed:
			fixed = append(fixed, twin)
		case isOpen(twin):
			open = append(open, twin)
		}
	}
	because := "Its replays showed the same check failing in the same way."
	if p.subject.Check.Rule.Oracle == models.OracleUniversal {
		because = "Its replays showed the same evidence."
	}
	for _, twin := range slices.Concat(open, fixed) {
		if !gate.Covers(twin, judged) {
			continue
		}
		if twin.State == models.StateFixed {
			because += " That had been fixed, so this may be a regression."
			if err := checkAgain(ctx, p.tx, &twin, models.TriggerRepeat); err != nil {
				return err
			}
		}
		p.finding.DuplicateOf = &twin.ID
		if err := p.concludeMerged(ctx, run); err != nil {
			return err
		}
		return merge(ctx, p.tx, p.finding, &twin, "", because)
	}

	if err := p.concludeAlone(ctx, run); err != nil {
		return err
	}
	for _, twin := range open {
		if gate.MayJoin(twin) && gate.Covers(judged, twin) {
			if err := merge(ctx, p.tx, &twin, p.finding, "", because+" The stronger verdict leads."); err != nil {
				return err
			}
		}
	}
	if err := p.splitReproducing(ctx); err != nil {
		return err
	}
	return p.releaseUnconfirmed(ctx, run)
}

// concludeMerged ends the run of a finding that has joined another. Nothing follows from its verdict.
func (p *passage) concludeMerged(ctx context.Context, run models.FindingRun) error {
	run.FinishedAt = new(p.tx.Now())
	if err := p.tx.SaveRun(ctx, run); err != nil {
		return err
	}
	finding := p.finding
	finding.Verdict, finding.Check, finding.JudgedAt = *run.Verdict, p.subject.Check, *run.FinishedAt
	finding.Replaying, finding.EverReproduced = false, finding.EverReproduced || failedTheCheck(*run.Verdict)
	if sawBug(finding.Verdict) {
		finding.Bug = new(models.NewBug(p.settings.AppliedTo(p.subject.Project), finding.Check, finding.Attempts[finding.Shown()]))
	}
	return p.tx.SaveFinding(ctx, finding, models.Event{Kind: models.EventJudged, Detail: run.Verdict.Why, RunID: &run.ID})
}

// releaseUnconfirmed frees the findings that joined a fixed one as its regression, if its own steps found none.
func (p *passage) releaseUnconfirmed(ctx context.Context, run models.FindingRun) error {
	if p.finding.State != models.StateFixed {
		return nil
	}
	members, err := p.tx.MembersJudgedSince(ctx, p.finding.ID, run.RequestedAt)
	if err != nil {
		return err
	}
	for _, member := range members {
		if !failedTheCheck(member.Verdict) {
			continue
		}
		if member, err = p.tx.LockFinding(ctx, member.ID); err != nil {
			return err
		}
		if err := split(ctx, p.tx, &member, p.finding, "", "The one still fails where the other stays fixed."); err != nil {
			return err
		}
	}
	return nil
}
