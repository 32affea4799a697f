package triage

import (
	"context"
	"fmt"
	"slices"

	"referee/models"
	"referee/referee/gate"
	"referee/referee/internal/lifecycle"
	"referee/referee/internal/projects"
	"referee/referee/internal/recheck"
)

// bug is a finding with the others that are the same bug, and yet are not merged: a dismissal, or a rule that was off,
// has kept them apart. Between them they have one vote and, on each site, one entry in memory, one live ticket and
// one row in the lists.
type bug struct {
	tx      *lifecycle.Tx
	project models.Project
	finding *lifecycle.Locked
	others  []*lifecycle.Locked
}

func onOneSite(a, b models.Finding) bool { return a.Check.Site().BaseURL == b.Check.Site().BaseURL }

// findBug locks the other findings of a finding's bug. The transaction has the gates.
func findBug(ctx context.Context, tx *lifecycle.Tx, project models.Project, finding *lifecycle.Locked) (bug, error) {
	b := bug{tx: tx, project: project, finding: finding}
	if finding.KeptApart || finding.Reason == models.ReasonEmpty {
		return b, nil
	}
	if err := followCheck(ctx, tx, project, finding.Finding); err != nil {
		return b, err
	}
	subject := gate.Subject{Project: project, Check: finding.Check}
	others, err := tx.Duplicates(ctx, finding.Finding, subject.Repeat())
	if err != nil {
		return b, err
	}
	for _, other := range others {
		if !subject.MayShareBug(finding.Run, other.Check) {
			continue
		}
		locked, err := tx.Lock(ctx, other.ID)
		if err != nil {
			return b, err
		}
		b.others = append(b.others, locked)
	}
	return b, nil
}

// followCheck lets the reports under an edited rule find a finding whose verdict still has the old one.
func followCheck(ctx context.Context, tx *lifecycle.Tx, project models.Project, finding models.Finding) error {
	if !projects.CheckChanged(project, finding.Check) {
		return nil
	}
	check, obstacle := projects.Rebind(finding, project)
	if obstacle != nil {
		return nil //nolint:nilerr // Nor can a report be like it.
	}
	return tx.AddFingerprints(ctx, finding, models.LikeBug, recheck.Fingerprints(finding, gate.Subject{Project: project, Check: check})...)
}

// followDecision is called once the finding's decision has changed. Before and memories are the finding and its entry
// in memory as they were.
func (b bug) followDecision(ctx context.Context, before models.Finding, memories []models.Memory, origin models.DecisionOrigin) error {
	if !lifecycle.Live(before) && lifecycle.Live(b.finding.Finding) {
		// What has happened in the tracker cannot be refused.
		if err := b.refuseSecondTicket(ctx, before); err != nil && origin != models.FromTracker {
			return err
		}
		if err := b.keepOneRow(ctx); err != nil {
			return err
		}
	}
	if err := b.countOneVote(ctx); err != nil {
		return err
	}
	if err := b.rememberOnce(ctx); err != nil {
		return err
	}
	for _, memory := range memories {
		if err := b.passOnOrRelease(ctx, memory); err != nil {
			return err
		}
	}
	return b.releaseIfForgotten(ctx)
}

// rows returns the others that are in the lists. A critical finding has its row beside one that is not.
func (b bug) rows() []*lifecycle.Locked {
	return slices.DeleteFunc(slices.Clone(b.others), func(other *lifecycle.Locked) bool {
		return !lifecycle.Live(other.Finding) || other.Critical != b.finding.Critical || !onOneSite(other.Finding, b.finding.Finding)
	})
}

// refuseSecondTicket is for a finding that enters the lists.
func (b bug) refuseSecondTicket(ctx context.Context, before models.Finding) error {
	if b.finding.Ticket == nil {
		return nil
	}
	for _, other := range b.rows() {
		if before.Ticket == nil {
			return models.Errorf(models.ErrConflict, "finding %d is the same bug, and is %s: decide on that one", other.ID, other.State)
		}
		if other.Ticket == nil {
			continue
		}
		// An edit of a rule can make one bug of two that each have a ticket. An undo brings back what was there.
		wasBeside, err := b.tx.HadLiveTicket(ctx, other.ID, before.ID)
		if err != nil {
			return err
		}
		if !wasBeside {
			return models.Errorf(models.ErrConflict, "finding %d is the same bug, and has a ticket too: dismiss that one first", other.ID)
		}
	}
	return nil
}

// keepOneRow merges a finding that enters the lists with those of its bug that are there.
func (b bug) keepOneRow(ctx context.Context) error {
	const because = "They are the same bug, and both were in the lists."
	canJoin := func(f *lifecycle.Locked) bool { return f.Decision == nil && f.Ticket == nil && !f.Contradicted }
	for _, other := range b.rows() {
		switch {
		case canJoin(b.finding) && gate.Covers(other.Finding, b.finding.Finding):
			return join(ctx, b.finding, other, because)
		case canJoin(other) && !b.finding.Contradicted:
			if err := join(ctx, other, b.finding, because); err != nil {
				return err
			}
		}
	}
	return nil
}

// sameSight returns those of the bug that were judged by the finding's condition on the same surface, itself included.
// Once the page has changed, a decision is a new word on the rule.
func (b bug) sameSight() []*lifecycle.Locked {
	sight := func(f *lifecycle.Locked) (seen [3]string) {
		seen[0], seen[1] = f.Rule, f.Check.Rule.RecordedCondition()
		if shown := f.Shown(); shown >= 0 {
			seen[2] = string(gate.Subject{Project: b.project, Check: f.Check}.Surface(f.Attempts[shown]))
		}
		return seen
	}
	return slices.DeleteFunc(append(slices.Clone(b.others), b.finding), func(f *lifecycle.Locked) bool { return sight(f) != sight(b.finding) })
}

// countOneVote has the latest word on the bug count for its rule. A decision that only agrees with the one before adds nothing.
func (b bug) countOneVote(ctx context.Context) error {
	voters := slices.DeleteFunc(b.sameSight(), func(f *lifecycle.Locked) bool {
		return f.Decision == nil || !lifecycle.SpeaksOfRule(f.Finding, *f.Decision)
	})
	slices.SortFunc(voters, func(a, b *lifecycle.Locked) int { return a.Decision.At.Compare(b.Decision.At) })
	var counted *lifecycle.Locked
	for _, voter := range voters {
		if counted == nil || voter.Decision.Choice != counted.Decision.Choice {
			counted = voter
		}
	}
	for _, voter := range voters {
		counts := voter == counted
		if voter.Decision.CountsForRule == counts {
			continue
		}
		if err := voter.SetVote(ctx, counts); err != nil {
			return err
		}
		event := models.Event{Kind: models.EventVote, Detail: "Its decision now counts for the rule."}
		if !counts {
			event.Detail = fmt.Sprintf("One bug has one vote, and that is the decision on finding %d, so this one does not count for the rule.", counted.ID)
		}
		if len(b.others) == 0 {
			event = models.Event{}
		}
		if err := voter.Save(ctx, event); err != nil {
			return err
		}
	}
	return nil
}

// dismissedAlike returns the others whose dismissals reject what this finding's would.
func (b bug) dismissedAlike() []*lifecycle.Locked {
	way := func(f *lifecycle.Locked) models.Fingerprint {
		return gate.Subject{Project: b.project, Check: f.Check}.Way()
	}
	return slices.DeleteFunc(b.sameSight(), func(other *lifecycle.Locked) bool {
		if other == b.finding || other.State != models.StateDismissed || !onOneSite(other.Finding, b.finding.Finding) {
			return true
		}
		return other.Decision.Cause == models.BlameSteps && way(other) != way(b.finding)
	})
}

// rememberOnce drops the entry of a dismissal that only repeats a remembered one.
func (b bug) rememberOnce(ctx context.Context) error {
	own, err := b.tx.DismissalOf(ctx, b.finding.Project, b.finding.ID)
	if err != nil {
		return err
	}
	if len(own) == 0 {
		return nil
	}
	for _, other := range b.dismissedAlike() {
		standing, err := b.tx.DismissalOf(ctx, other.Project, other.ID)
		if err != nil {
			return err
		}
		if len(standing) > 0 {
			_, err = b.tx.Forget(ctx, own[0])
			return err
		}
	}
	return nil
}

// passOnOrRelease deals with an entry that has ended with the finding's dismissal. While the bug stands dismissed, the
// entry goes on. Otherwise the findings that it rejected come back.
func (b bug) passOnOrRelease(ctx context.Context, ended models.Memory) error {
	for _, heir := range append(b.dismissedAlike(), b.finding) {
		// An older dismissal had an entry of its own, and that has been forgotten.
		if heir.State != models.StateDismissed || heir.Decision.At.Before(ended.CreatedAt) {
			continue
		}
		own, err := b.tx.DismissalOf(ctx, heir.Project, heir.ID)
		if err != nil {
			return err
		}
		for _, memory := range own {
			if _, err := b.tx.Forget(ctx, memory); err != nil {
				return err
			}
		}
		return b.tx.PassMemory(ctx, ended, heir.ID)
	}
	rejected, err := b.tx.Forget(ctx, ended)
	if err != nil {
		return err
	}
	for _, id := range rejected {
		repeat, err := b.tx.Lock(ctx, id)
		if err != nil {
			return err
		}
		if err := b.release(ctx, repeat); err != nil {
			return err
		}
	}
	return nil
}

// releaseIfForgotten is for an undo that would send a finding back to be rejected by a dismissal that is gone.
func (b bug) releaseIfForgotten(ctx context.Context) error {
	if !lifecycle.RejectedAs(b.finding.Finding, models.ReasonMemory) || b.finding.Replaying {
		return nil
	}
	memories, err := b.tx.MemoriesAbout(ctx, b.finding.Finding)
	if err != nil {
		return err
	}
	if len(memories) > 0 {
		return nil
	}
	return b.release(ctx, b.finding)
}

// release has a finding that memory no longer rejects join the bug's row in the lists. If there is none, it is replayed.
func (b bug) release(ctx context.Context, repeat *lifecycle.Locked) error {
	const because = "The dismissal that rejected it no longer stands."
	for _, row := range append([]*lifecycle.Locked{b.finding}, b.others...) {
		if lifecycle.Live(row.Finding) && gate.MayJoin(repeat.Finding) && onOneSite(row.Finding, repeat.Finding) {
			return join(ctx, repeat, row, because)
		}
	}
	if err := repeat.CheckAgain(ctx, models.TriggerForgotten); err != nil {
		return err
	}
	return repeat.Save(ctx, models.Event{Kind: models.EventForgotten, Detail: because + " It is judged afresh."})
}

func join(ctx context.Context, duplicate, primary *lifecycle.Locked, because string) error {
	regression, err := checkForRegression(ctx, duplicate, primary)
	if err != nil {
		return err
	}
	return duplicate.Join(ctx, primary, "", because+regression)
}
