package triage

import (
	"context"
	"fmt"
	"slices"

	"referee/models"
	"referee/models/store"
	"referee/referee/gate"
	"referee/referee/internal/lifecycle"
)

// maxOpposed bounds the findings that one report can send back, where every finder reads another value.
const maxOpposed = 3

// mayBeRight is false once a finding's replays have failed to bear it out.
func mayBeRight(finding models.Finding) bool {
	return finding.JudgedAt.IsZero() || (finding.FailedTheCheck() && finding.State != models.StateRejected && finding.State != models.StateFixed)
}

// openContradictions sets a new finding against those of the same deploy that claim other values for the same thing.
func openContradictions(ctx context.Context, tx *lifecycle.Tx, project models.ProjectVersion, finding *lifecycle.Locked) error {
	subject := gate.Subject{Project: project.Project, Check: finding.Check}
	claims := subject.Claims()
	if len(claims) == 0 {
		return nil
	}
	deploy, err := tx.LatestDeploy(ctx, finding.Project)
	if err != nil {
		return err
	}
	others, err := tx.Alike(ctx, finding.Project, models.LikeCheck, claims...)
	if err != nil {
		return err
	}
	opposed := 0
	for _, other := range others {
		ours, theirs, disagree := subject.Disagreement(other.Check)
		if !disagree || !lifecycle.Open(other) || !mayBeRight(other) || other.CreatedAt.Before(deploy.At) || opposed == maxOpposed {
			continue
		}
		opposed++
		if err := tx.LockContradictions(ctx, finding.Project); err != nil {
			return err
		}
		locked, err := tx.Lock(ctx, other.ID)
		if err != nil {
			return err
		}
		r, err := newRouter(ctx, tx.Store, project)
		if err != nil {
			return err
		}
		if err := contradict(ctx, r, locked, theirs, finding.Finding, ours); err != nil {
			return err
		}
		if err := contradict(ctx, r, finding, ours, other, theirs); err != nil {
			return err
		}
	}
	return nil
}

// contradict opens one side of a contradiction, and sends its finding back for a further run.
func contradict(ctx context.Context, r router, finding *lifecycle.Locked, name string, other models.Finding, otherName string) error {
	if err := finding.Contradict(ctx, other.ID, name); err != nil {
		return err
	}
	if _, err := r.rejudge(ctx, &finding.Finding); err != nil {
		return err
	}
	if err := finding.CheckAgain(ctx, models.TriggerContradiction); err != nil {
		return err
	}
	return finding.Save(ctx, models.Event{Kind: models.EventContradicted, Detail: fmt.Sprintf(
		"Finding %d from %s claims that %s is %.200s, where this one claims %.200s. Both are replayed once more.",
		other.ID, other.Check.Bundle.Source, name, other.Check.Bundle.Observed[otherName], finding.Check.Bundle.Observed[name])})
}

func openDisputes(ctx context.Context, tx *store.Store, finding models.Finding) ([]models.Contradiction, error) {
	if !finding.Contradicted {
		return nil, nil
	}
	all, err := tx.Contradictions(ctx, finding.ID)
	return slices.DeleteFunc(all, func(c models.Contradiction) bool { return c.Settlement != "" }), err
}

// weighDisputes works out which of the finding's contradictions the run settles, and locks their other sides.
func (c *comparison) weighDisputes(ctx context.Context, run models.FindingRun) (err error) {
	if c.disputes, err = openDisputes(ctx, c.tx.Store, c.finding.Finding); err != nil {
		return err
	}
	c.finding.Contradicted = false
	for i := range c.disputes {
		dispute := &c.disputes[i]
		if _, err := c.tx.Lock(ctx, dispute.Other); err != nil {
			return err
		}
		dispute.Replayed = dispute.Replayed || (!c.finding.JudgedAt.IsZero() && !run.RequestedAt.Before(dispute.OpenedAt))
		switch {
		case !c.stands():
			dispute.Settlement = fmt.Sprintf("Finding %d did not stand up to its replays, so its claim holds nothing back.", c.finding.ID)
		case dispute.Replayed && dispute.OtherReplayed:
			dispute.Settlement = settlement(*dispute, c.draft.Run)
		default:
			c.finding.Contradicted = true
		}
	}
	return nil
}

// settlement says whose claim the attempts of a run bear out.
func settlement(c models.Contradiction, run models.Run) string {
	saw := func(claim models.Value) bool {
		return slices.ContainsFunc(run.Attempts, func(attempt models.Attempt) bool {
			seen, read := attempt.Observed[c.Observation]
			return read && gate.SameValue(seen, claim)
		})
	}
	const start = "Both were replayed again, and the referee saw "
	switch ours, theirs := saw(c.Claim), saw(c.OtherClaim); {
	case ours && theirs:
		return start + "both values: the page varies."
	case ours:
		return fmt.Sprintf("%s%.200s, as finding %d claims.", start, c.Claim, c.Finding)
	case theirs:
		return fmt.Sprintf("%s%.200s, as finding %d claims.", start, c.OtherClaim, c.Other)
	default:
		return fmt.Sprintf("%s%.200s, which neither claims.", start, run.Attempts[run.Shown()].Observed[c.Observation])
	}
}

// saveDispute stores one side of a contradiction and, if that settles it, lets the other finding go on.
func saveDispute(ctx context.Context, tx *lifecycle.Tx, r router, dispute models.Contradiction) error {
	other, err := tx.UpdateContradiction(ctx, dispute)
	if err != nil {
		return err
	}
	if dispute.Settlement == "" {
		return nil
	}
	if _, err := r.rejudge(ctx, &other.Finding); err != nil {
		return err
	}
	// It could now be filed, and that takes a new run.
	if other.State == models.StateQueued && other.Reason == models.ReasonWaiting {
		if err := other.CheckAgain(ctx, models.TriggerContradiction); err != nil {
			return err
		}
	}
	return other.Save(ctx, settled(dispute.Finding, dispute.Settlement))
}

func settled(other int64, how string) models.Event {
	return models.Event{Kind: models.EventSettled, Detail: fmt.Sprintf("The contradiction with finding %d is settled. %s", other, how)}
}

// withdrawClaims settles the contradictions of a finding that no further run will speak for.
func withdrawClaims(ctx context.Context, tx *lifecycle.Tx, r router, finding *lifecycle.Locked, because string) error {
	disputes, err := openDisputes(ctx, tx.Store, finding.Finding)
	if err != nil {
		return err
	}
	for _, dispute := range disputes {
		dispute.Settlement = because + ", so its claim holds nothing back."
		if err := saveDispute(ctx, tx, r, dispute); err != nil {
			return err
		}
	}
	finding.Contradicted = false
	return nil
}
