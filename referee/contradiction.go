package referee

import (
	"context"
	"fmt"
	"slices"

	"referee/models"
	"referee/models/store"
	"referee/referee/gate"
	"referee/referee/judge"
)

// maxOpposed bounds the findings that one report can send back, where every finder reads another value.
const maxOpposed = 3

// mayBeRight is false once a finding's replays have failed to bear it out.
func mayBeRight(finding models.Finding) bool {
	return finding.JudgedAt.IsZero() || (failedTheCheck(finding.Verdict) && finding.State != models.StateRejected && finding.State != models.StateFixed)
}

// openContradictions sets a new finding against those of the same deploy that claim other values for the same thing.
func openContradictions(ctx context.Context, tx *store.Store, finding *models.Finding, subject gate.Subject) error {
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
		if !disagree || !isOpen(other) || !mayBeRight(other) || other.CreatedAt.Before(deploy.At) || opposed == maxOpposed {
			continue
		}
		opposed++
		if err := tx.LockContradictions(ctx, finding.Project); err != nil {
			return err
		}
		if other, err = tx.LockFinding(ctx, other.ID); err != nil {
			return err
		}
		if err := contradict(ctx, tx, subject.Project, &other, theirs, *finding, ours); err != nil {
			return err
		}
		if err := contradict(ctx, tx, subject.Project, finding, ours, other, theirs); err != nil {
			return err
		}
	}
	return nil
}

// contradict opens one side of a contradiction, and sends its finding back for a further pass.
func contradict(ctx context.Context, tx *store.Store, project models.Project, finding *models.Finding, name string, other models.Finding, otherName string) error {
	if err := tx.AddContradiction(ctx, finding, other.ID, name); err != nil {
		return err
	}
	if err := regrade(ctx, tx, project, finding); err != nil {
		return err
	}
	if err := checkAgain(ctx, tx, finding, models.TriggerContradiction); err != nil {
		return err
	}
	return tx.SaveFinding(ctx, finding, models.Event{Kind: models.EventContradicted, Detail: fmt.Sprintf(
		"Finding %d from %s claims that %s is %.200s, where this one claims %.200s. Both go back for one more pass.",
		other.ID, other.Check.Bundle.Source, name, other.Check.Bundle.Observed[otherName], finding.Check.Bundle.Observed[name])})
}

// regrade judges the stored run of a waiting finding again, once a contradiction has opened or closed. If it could
// now be filed, that is left to a new run.
func regrade(ctx context.Context, tx *store.Store, project models.Project, finding *models.Finding) error {
	if finding.State != models.StateSuspect && finding.State != models.StateQueued {
		return nil
	}
	record, err := tx.Record(ctx, finding.Project, finding.Check.Rule)
	if err != nil {
		return err
	}
	c := caseOf(project, finding.Check, record)
	c.Contradicted = finding.Contradicted
	if c.Brake, err = brakeOn(ctx, tx, finding.Project, c); err != nil {
		return err
	}
	verdict := judge.Verdict(c, finding.Run)
	if verdict.Route == models.RouteFile {
		return checkAgain(ctx, tx, finding, models.TriggerContradiction)
	}
	finding.Verdict = verdict
	return nil
}

func openDisputes(ctx context.Context, tx *store.Store, finding models.Finding) ([]models.Contradiction, error) {
	if !finding.Contradicted {
		return nil, nil
	}
	all, err := tx.Contradictions(ctx, finding.ID)
	return slices.DeleteFunc(all, func(c models.Contradiction) bool { return c.Settlement != "" }), err
}

// weighDisputes works out which of the finding's contradictions the run settles, and locks their other sides.
func (p *passage) weighDisputes(ctx context.Context, run models.FindingRun) (err error) {
	if p.disputes, err = openDisputes(ctx, p.tx, *p.finding); err != nil {
		return err
	}
	p.finding.Contradicted = false
	for i := range p.disputes {
		dispute := &p.disputes[i]
		if _, err := p.tx.LockFinding(ctx, dispute.Other); err != nil {
			return err
		}
		dispute.Replayed = dispute.Replayed || (!p.finding.JudgedAt.IsZero() && !run.RequestedAt.Before(dispute.OpenedAt))
		switch {
		case !p.stands():
			dispute.Settlement = fmt.Sprintf("Finding %d did not stand up to its replays, so its claim holds nothing back.", p.finding.ID)
		case dispute.Replayed && dispute.OtherReplayed:
			dispute.Settlement = settlement(*dispute, p.draft.Run)
		default:
			p.finding.Contradicted = true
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

// settleDisputes stores the disputes as the run left them, and returns what the finding's history is to say of it.
func (p *passage) settleDisputes(ctx context.Context) (events []models.Event, err error) {
	for _, dispute := range p.disputes {
		if err := saveDispute(ctx, p.tx, p.subject.Project, dispute); err != nil {
			return nil, err
		}
		if dispute.Settlement != "" {
			events = append(events, settled(dispute.Other, dispute.Settlement))
		}
	}
	return events, nil
}

// saveDispute stores one side of a contradiction and, if that settles it, lets the other finding go on.
func saveDispute(ctx context.Context, tx *store.Store, project models.Project, dispute models.Contradiction) error {
	if err := tx.SaveContradiction(ctx, dispute); err != nil || dispute.Settlement == "" {
		return err
	}
	other, err := tx.LockFinding(ctx, dispute.Other)
	if err != nil {
		return err
	}
	if err := regrade(ctx, tx, project, &other); err != nil {
		return err
	}
	return tx.SaveFinding(ctx, &other, settled(dispute.Finding, dispute.Settlement))
}

func settled(other int64, how string) models.Event {
	return models.Event{Kind: models.EventSettled, Detail: fmt.Sprintf("The contradiction with finding %d is settled. %s", other, how)}
}

// askForFurtherPass replays a finding whose run was its first, or began before a contradiction did.
func (p *passage) askForFurtherPass(ctx context.Context) error {
	if !slices.ContainsFunc(p.disputes, func(c models.Contradiction) bool { return c.Settlement == "" && !c.Replayed }) {
		return nil
	}
	return checkAgain(ctx, p.tx, p.finding, models.TriggerContradiction)
}

// withdrawClaims settles the contradictions of a finding that a person is merging into another.
func withdrawClaims(ctx context.Context, tx *store.Store, finding *models.Finding) error {
	disputes, err := openDisputes(ctx, tx, *finding)
	if err != nil {
		return err
	}
	project, err := tx.Project(ctx, finding.Project)
	if err != nil {
		return err
	}
	for _, dispute := range disputes {
		dispute.Settlement = fmt.Sprintf("A person merged finding %d, so its claim holds nothing back.", finding.ID)
		if err := saveDispute(ctx, tx, project.Project, dispute); err != nil {
			return err
		}
	}
	finding.Contradicted = false
	return nil
}
