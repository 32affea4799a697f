package triage

import (
	"context"
	"fmt"
	"slices"

	"referee/models"
	"referee/models/store"
	"referee/referee/gate"
)

// flakyAfter is the number of findings whose replays must have found a selector only sometimes.
const flakyAfter = 3

func flakySelectorsOf(ctx context.Context, db *store.Store, project string, subject gate.Subject) ([]models.Memory, error) {
	var selectors []models.Fingerprint
	for _, tally := range subject.Selectors(models.Run{}) {
		selectors = append(selectors, tally.Anywhere)
	}
	return db.FlakySelectors(ctx, project, selectors...)
}

func recallFlakySelector(ctx context.Context, db *store.Store, project string, subject gate.Subject, draft models.Verdict) (remembered, error) {
	memories, err := flakySelectorsOf(ctx, db, project, subject)
	var recalled remembered
	for _, memory := range memories {
		flaky := fmt.Sprintf("The selector %s is flaky: the replays of %d findings, the last of them number %d, found it only sometimes",
			memory.Selector, flakyAfter, memory.Finding)
		switch {
		case draft.Critical:
			recalled.reason = flaky + ". That does not silence a critical finding."
		case slices.ContainsFunc(subject.Surfaces(draft.Run), func(surface models.Fingerprint) bool { return !slices.Contains(memory.Surfaces, surface) }):
			recalled.reason = flaky + ". That does not apply here, since the surface is not the same."
		default:
			return remembered{&memory, flaky + ", and the surface has not changed since."}, nil
		}
	}
	return recalled, err
}

// noteSelectors records which selectors the run found, and returns an event for one that is flaky or gone.
func (c *comparison) noteSelectors(ctx context.Context) (events []models.Event, err error) {
	// A preview may be half built, which says nothing about a selector elsewhere.
	if !c.subject.Check.Site().IsDefault() {
		return nil, nil
	}
	var found []models.Fingerprint
	for _, tally := range c.subject.Selectors(c.draft.Run) {
		if tally.Found > 0 {
			found = append(found, tally.Here)
		}
		var remark string
		switch {
		case tally.Missing == 0:
		case tally.Found == 0:
			remark, err = c.noteGone(ctx, tally)
		default:
			remark, err = c.noteFlaky(ctx, tally)
		}
		if err != nil {
			return nil, err
		}
		if remark != "" {
			events = append(events, models.Event{Kind: models.EventSelector, Detail: remark})
		}
	}
	return events, c.tx.AddFingerprints(ctx, c.finding.Finding, models.LikeFound, found...)
}

func (c *comparison) noteGone(ctx context.Context, tally gate.SelectorTally) (string, error) {
	earlier, err := c.tx.Alike(ctx, c.finding.Project, models.LikeFound, tally.Here)
	if len(earlier) == 0 {
		return "", err
	}
	return fmt.Sprintf("The selector %s used to work: earlier replays of finding %d found it, starting from the same page. Now it is gone.",
		tally.Selector, earlier[0].ID), nil
}

func (c *comparison) noteFlaky(ctx context.Context, tally gate.SelectorTally) (string, error) {
	if err := c.tx.AddFingerprints(ctx, c.finding.Finding, models.LikeFlaky, tally.Anywhere); err != nil {
		return "", err
	}
	remark := fmt.Sprintf("The selector %s was found in %d of the %d attempts that looked for it.",
		tally.Selector, tally.Found, tally.Found+tally.Missing)
	witnesses, err := c.tx.Alike(ctx, c.finding.Project, models.LikeFlaky, tally.Anywhere)
	if len(witnesses) < flakyAfter {
		return remark, err
	}
	surfaces := c.subject.Surfaces(c.draft.Run)
	for _, witness := range witnesses {
		surfaces = append(surfaces, c.subject.Surfaces(witness.Run)...)
	}
	slices.Sort(surfaces)
	memory := models.Memory{Finding: c.finding.ID, Selector: tally.Selector, Surfaces: slices.Compact(surfaces)}
	return fmt.Sprintf("%s That makes %d such findings, so the project remembers it as flaky.", remark, flakyAfter),
		c.tx.AddFlakySelector(ctx, c.finding.Project, tally.Anywhere, memory)
}
