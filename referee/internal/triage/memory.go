package triage

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"referee/models"
	"referee/models/store"
	"referee/referee/gate"
	"referee/referee/internal/lifecycle"
	"referee/referee/internal/recheck"
	"referee/referee/judge"
)

// remembered is what a project's memory says to a run. The zero value says nothing.
type remembered struct {
	// memory is the entry that rejects the finding, if one does.
	memory *models.Memory
	// reason says why it does, or why an entry that is about the finding does not.
	reason string
}

func (r remembered) rejects() bool { return r.memory != nil }

// recall checks the attempts of a run against the project's dismissed findings and flaky selectors.
func recall(ctx context.Context, db *store.Store, project string, subject gate.Subject, run models.Run) (remembered, error) {
	draft := draftVerdict(subject, run)
	if draft.N == 0 || draft.Outcome == models.OutcomeError {
		return remembered{}, nil
	}
	dismissal, err := recallDismissal(ctx, db, project, subject, draft)
	if err != nil {
		return remembered{}, err
	}
	if dismissal.rejects() {
		return dismissal, nil
	}
	flaky, err := recallFlakySelector(ctx, db, project, subject, draft)
	if err != nil {
		return remembered{}, err
	}
	if flaky.rejects() {
		return flaky, nil
	}
	return cmp.Or(dismissal, flaky), nil
}

func recallDismissal(ctx context.Context, db *store.Store, project string, subject gate.Subject, draft models.Verdict) (remembered, error) {
	dismissed, err := db.At(subject.Check.Site()).Dismissals(ctx, project, append(subject.Bug(draft.Run), subject.Way())...)
	if err != nil {
		return remembered{}, err
	}
	var recalled remembered
	for _, earlier := range dismissed {
		if !subject.MayShareBug(draft.Run, earlier.Check) {
			continue
		}
		memories, err := db.DismissalOf(ctx, project, *cmp.Or(earlier.DuplicateOf, &earlier.ID))
		if err != nil {
			return remembered{}, err
		}
		for _, memory := range memories {
			// A verdict on the steps says nothing about a finding that gets there in another way.
			if memory.Cause == models.BlameSteps && (gate.Subject{Project: subject.Project, Check: earlier.Check}).Way() != subject.Way() {
				continue
			}
			dismissal := fmt.Sprintf("On %s, %s dismissed the same finding (number %d: %s)",
				memory.CreatedAt.Format(time.DateOnly), memory.By, memory.Finding, models.Decision{Choice: memory.Choice, Cause: memory.Cause}.InWords())
			change := subject.Change(earlier, draft)
			if change == "" {
				return remembered{&memory, dismissal + ", and its surface has not changed since."}, nil
			}
			recalled.reason = cmp.Or(recalled.reason, dismissal+", but that no longer applies: "+change+".")
		}
	}
	return recalled, nil
}

// Pace has a run stop after one attempt if memory rejects the finding on that, and notes the reason in the try.
// Where memory has nothing on the check, the run goes at the pace that it would have had.
func (s *Service) Pace(ctx context.Context, finding models.Finding, c judge.Case, try *Try) func(models.Run) judge.Pace {
	subject := gate.Subject{Project: c.Project, Check: c.Check}
	if !lifecycle.Unreviewed(finding) || !s.mayRemember(ctx, finding.Project, subject) {
		return recheck.Pace(finding)
	}
	return func(sofar models.Run) judge.Pace {
		if len(sofar.Attempts) == 0 {
			return judge.Another
		}
		recalled, err := recall(ctx, s.Store, finding.Project, subject, sofar)
		if err != nil {
			return judge.Usual // The run is made in full, and meets the memory when it is saved.
		}
		// Only an attempt that reproduces can show that the finding is not critical, or that it is still the same.
		if !recalled.rejects() || sofar.Count(models.ResultReproduced) == 0 {
			return judge.Usual
		}
		try.remembered = recalled
		return judge.Stop
	}
}

// mayRemember only serves to save replays, so an error counts as a no.
func (s *Service) mayRemember(ctx context.Context, project string, subject gate.Subject) bool {
	if dismissed, err := s.Store.HasDismissals(ctx, project, subject.Question()); err == nil && dismissed {
		return true
	}
	flaky, err := flakySelectorsOf(ctx, s.Store, project, subject)
	return err == nil && len(flaky) > 0
}

// remember stores what memory has done to the run and learnt from it, and returns that as events.
func (c *comparison) remember(ctx context.Context) ([]models.Event, error) {
	if c.remembered.rejects() {
		return []models.Event{{Kind: models.EventRemembered, Detail: c.remembered.reason}}, c.tx.AddMemoryHit(ctx, c.remembered.memory.ID, c.finding.ID)
	}
	events, err := c.noteSelectors(ctx)
	if c.remembered.reason != "" && c.draft.Route != models.RouteRejected {
		events = append(events, models.Event{Kind: models.EventReturned, Detail: c.remembered.reason})
	}
	return events, err
}
