package triage

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"referee/models"
	"referee/models/store"
	"referee/referee/gate"
	"referee/referee/internal/lifecycle"
)

// liveFindingsOfBug returns the live findings of the bug that a run reproduced, newest first.
func liveFindingsOfBug(ctx context.Context, db *store.Store, project string, subject gate.Subject, run models.Run) ([]models.Finding, error) {
	live, err := db.At(subject.Check.Site()).LiveLeads(ctx, project, subject.Bug(run)...)
	return slices.DeleteFunc(live, func(other models.Finding) bool { return !subject.MayShareBug(run, other.Check) }), err
}

// findDuplicates locks the other live findings of the bug that the run reproduced.
func (c *comparison) findDuplicates(ctx context.Context) error {
	if !c.stands() || c.finding.KeptApart || c.finding.Contradicted {
		return nil
	}
	live, err := liveFindingsOfBug(ctx, c.tx.Store, c.project.Slug, c.subject, c.draft.Run)
	if err != nil {
		return err
	}
	for _, other := range slices.Backward(live) {
		if other.ID == c.finding.ID {
			continue
		}
		duplicate, err := c.tx.Lock(ctx, other.ID)
		if err != nil {
			return err
		}
		c.duplicates = append(c.duplicates, duplicate)
	}
	return nil
}

// withVerdict is the finding as the run would leave it.
func (c *comparison) withVerdict(verdict models.Verdict) models.Finding {
	judged := c.finding.Finding
	judged.Verdict = verdict
	return judged
}

// strongerDuplicate returns the finding that this one is to join, or nil: a bug is known by its strongest finding.
func (c *comparison) strongerDuplicate(verdict models.Verdict) (primary *lifecycle.Locked) {
	if !gate.MayJoin(c.finding.Finding) {
		return nil
	}
	for _, duplicate := range c.duplicates {
		switch {
		case !gate.Covers(duplicate.Finding, c.withVerdict(verdict)):
		case lifecycle.Open(duplicate.Finding):
			return duplicate
		case duplicate.State == models.StateFixed:
			primary = cmp.Or(primary, duplicate)
		}
	}
	return primary
}

func (c *comparison) likeness() string {
	if c.try.Check.Rule.Oracle == models.OracleUniversal {
		return "Its replays showed the same evidence."
	}
	return "Its replays showed the same check failing in the same way."
}

func (c *comparison) finishAsDuplicate(ctx context.Context, run *models.FindingRun, primary *lifecycle.Locked) error {
	// The primary's run comes first, since splitReproducing looks for those that were judged after it was asked for.
	regression, err := checkForRegression(ctx, c.finding, primary)
	if err != nil {
		return err
	}
	// Set before the run ends, so that the history never shows the finding in a list of its own.
	c.finding.DuplicateOf = new(primary.ID)
	if err := c.finishMerged(ctx, run); err != nil {
		return err
	}
	return c.finding.Join(ctx, primary, "", c.likeness()+regression)
}

// checkForRegression replays a fixed finding that a duplicate is about to join, and says so.
func checkForRegression(ctx context.Context, duplicate, primary *lifecycle.Locked) (string, error) {
	if primary.State != models.StateFixed || !duplicate.FixedAt.IsZero() {
		return "", nil
	}
	return " That had been fixed, so this may be a regression.", primary.CheckAgain(ctx, models.TriggerRepeat)
}

// absorbDuplicates has the weaker findings of the bug join this one.
func (c *comparison) absorbDuplicates(ctx context.Context, verdict models.Verdict) error {
	if !lifecycle.Live(c.finding.Finding) {
		return nil
	}
	for _, duplicate := range c.duplicates {
		if lifecycle.Open(duplicate.Finding) && gate.MayJoin(duplicate.Finding) && gate.Covers(c.withVerdict(verdict), duplicate.Finding) {
			if err := duplicate.Join(ctx, c.finding, "", c.likeness()+" The stronger verdict is kept."); err != nil {
				return err
			}
		}
	}
	return nil
}

// absorbBlockedDrafts puts away the blocked reports that their finder has mended, and sent again as this one.
func (c *comparison) absorbBlockedDrafts(ctx context.Context) error {
	if !c.stands() {
		return nil
	}
	drafts, err := c.tx.BlockedDrafts(ctx, c.finding.Finding)
	if err != nil {
		return err
	}
	primary, err := c.tx.Lock(ctx, *cmp.Or(c.finding.DuplicateOf, &c.finding.ID))
	if err != nil {
		return err
	}
	for _, draft := range drafts {
		if !gate.MayJoin(draft) || draft.EverReproduced {
			continue
		}
		locked, err := c.tx.Lock(ctx, draft.ID)
		if err != nil {
			return err
		}
		if err := locked.Join(ctx, primary, "", "It was blocked, and its finder has sent it again with steps that work."); err != nil {
			return err
		}
	}
	return nil
}

// splitReproducing takes the merged reports that still fail out of a finding whose own steps pass. Those of one bug
// stay together.
func (c *comparison) splitReproducing(ctx context.Context, run models.FindingRun) error {
	ids, because := c.try.Confirmed.Reproducing, "The one still fails where the other no longer does."
	if c.finding.State == models.StateFixed {
		because = "The one still fails where the other stays fixed."
		// These joined it as its regression, and its own steps have found none.
		members, err := c.tx.MembersJudgedSince(ctx, c.finding.ID, run.RequestedAt)
		if err != nil {
			return err
		}
		for _, member := range members {
			if member.FailedTheCheck() {
				ids = append(ids, member.ID)
			}
		}
	}
	var split []*lifecycle.Locked
	for _, id := range ids {
		member, err := c.tx.Lock(ctx, id)
		if err != nil {
			return err
		}
		if *cmp.Or(member.DuplicateOf, &id) != c.finding.ID {
			continue // A person has moved it meanwhile.
		}
		subject := gate.Subject{Project: c.project.Project, Check: member.Check}
		if same := slices.IndexFunc(split, func(other *lifecycle.Locked) bool { return subject.IsSameBug(member.Run, other.Finding) }); same >= 0 {
			err = member.Join(ctx, split[same], "", fmt.Sprintf("Both still fail where finding %d no longer does.", c.finding.ID))
		} else {
			split = append(split, member)
			err = member.Leave(ctx, "", because)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
