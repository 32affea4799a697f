package referee

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"referee/models"
	"referee/models/store"
	"referee/referee/gate"
	"referee/referee/judge"
)

// recollection is what a project's memory says to a run. The zero value says nothing.
type recollection struct {
	// memory is the entry that rejects the finding, if one does.
	memory *models.Memory
	// reason says why it does, or why an entry that is about the finding does not.
	reason string
}

func (r recollection) rejects() bool { return r.memory != nil }

// isNews reports whether a finding has yet to reach anyone. Memory takes nothing away that people have before them.
func isNews(finding models.Finding) bool {
	return finding.State == models.StatePending || finding.State == models.StateRejected
}

// recall holds the attempts of a run against the project's dismissed findings and flaky selectors.
func recall(ctx context.Context, db *store.Store, project string, subject gate.Subject, run models.Run) (recollection, error) {
	draft := draftVerdict(subject, run)
	if draft.N == 0 || draft.Outcome == models.OutcomeError {
		return recollection{}, nil
	}
	dismissal, err := recallDismissal(ctx, db, project, subject, draft)
	if err != nil || dismissal.rejects() {
		return dismissal, err
	}
	flaky, err := recallFlakySelector(ctx, db, project, subject, draft)
	if flaky.rejects() {
		return flaky, err
	}
	return cmp.Or(dismissal, flaky), err
}

func recallDismissal(ctx context.Context, db *store.Store, project string, subject gate.Subject, draft models.Verdict) (recollection, error) {
	remembered, err := db.Dismissals(ctx, project, append(subject.Bug(draft.Run), subject.Way())...)
	if err != nil {
		return recollection{}, err
	}
	var recalled recollection
	for _, earlier := range remembered {
		if !subject.MayShareBug(draft.Run, earlier.Check) {
			continue
		}
		memories, err := db.DismissalOf(ctx, project, *cmp.Or(earlier.DuplicateOf, &earlier.ID))
		if err != nil {
			return recollection{}, err
		}
		for _, memory := range memories {
			// A verdict on the steps says nothing about a finding that gets there in another way.
			if memory.Cause == models.BlameSteps && (gate.Subject{Project: subject.Project, Check: earlier.Check}).Way() != subject.Way() {
				continue
			}
			dismissal := fmt.Sprintf("On %s, %s dismissed the same finding (number %d: %s)",
				memory.CreatedAt.Format(time.DateOnly), memory.By, memory.Finding, inWords(models.Decision{Choice: memory.Choice, Cause: memory.Cause}))
			change := subject.Change(earlier, draft)
			if change == "" {
				return recollection{&memory, dismissal + ", and its surface has not changed since."}, nil
			}
			recalled.reason = cmp.Or(recalled.reason, dismissal+", but that no longer applies: "+change+".")
		}
	}
	return recalled, nil
}

// paceOf has a run stop after one attempt if memory rejects the finding on that, and notes the reason in made.
// Where memory has nothing on the check, the run goes at the pace that it would have had.
func (s *Service) paceOf(ctx context.Context, finding models.Finding, c judge.Case, made *try) func(models.Run) judge.Pace {
	subject := gate.Subject{Project: c.Project, Check: c.Check}
	if !isNews(finding) || !s.mayRemember(ctx, finding.Project, subject) {
		return recheckPace(finding)
	}
	return func(sofar models.Run) judge.Pace {
		if len(sofar.Attempts) == 0 {
			return judge.Another
		}
		// After an error here the run is made in full, and meets the memory when it is recorded.
		recalled, err := recall(ctx, s.store, finding.Project, subject, sofar)
		// Only an attempt that reproduces can show that the finding is not critical, or that it is still the same.
		if err != nil || !recalled.rejects() || sofar.Count(models.ResultReproduced) == 0 {
			return judge.Usual
		}
		made.recalled = recalled
		return judge.Stop
	}
}

// mayRemember only serves to save replays, so an error counts as a no.
func (s *Service) mayRemember(ctx context.Context, project string, subject gate.Subject) bool {
	if dismissed, err := s.store.HasDismissals(ctx, project, subject.Question()); err == nil && dismissed {
		return true
	}
	flaky, err := flakySelectorsOf(ctx, s.store, project, subject)
	return err == nil && len(flaky) > 0
}

// remember stores what memory has done to the run and learnt from it, and returns that as events.
func (p *passage) remember(ctx context.Context) ([]models.Event, error) {
	if p.recalled.rejects() {
		return []models.Event{{Kind: models.EventRemembered, Detail: p.recalled.reason}}, p.tx.AddMemoryHit(ctx, p.recalled.memory.ID, p.finding.ID)
	}
	events, err := p.noteSelectors(ctx)
	if p.recalled.reason != "" && p.draft.Route != models.RouteRejected {
		events = append(events, models.Event{Kind: models.EventReturned, Detail: p.recalled.reason})
	}
	return events, err
}

// Forget ends an entry of a project's memory, and has the findings that it keeps rejected judged afresh.
// A dismissal itself stands, and still counts for its rule.
func (s *Service) Forget(ctx context.Context, project string, id int64, actor string) error {
	return s.store.InTx(ctx, func(tx *store.Store) error {
		if err := tx.LockGates(ctx, project); err != nil {
			return err
		}
		memory, err := tx.Memory(ctx, project, id)
		if err != nil {
			return err
		}
		rejected, err := tx.Forget(ctx, memory)
		if err != nil {
			return err
		}
		forgotten := fmt.Sprintf("The project forgot the dismissal of finding %d", memory.Finding)
		if memory.Reason == models.ReasonFlakySelector {
			forgotten = "The project forgot that the selector " + memory.Selector + " is flaky"
		}
		for _, id := range append(rejected, memory.Finding) {
			finding, err := tx.LockFinding(ctx, id)
			if err != nil {
				return err
			}
			event := models.Event{Kind: models.EventForgotten, Actor: actor, Detail: forgotten + "."}
			if finding.State == models.StateRejected && finding.Reason == memory.Reason {
				event.Detail = forgotten + ", so this finding is judged afresh."
				if err := checkAgain(ctx, tx, &finding, models.TriggerForgotten); err != nil {
					return err
				}
			}
			if err := tx.SaveFinding(ctx, &finding, event); err != nil {
				return err
			}
		}
		return nil
	})
}
