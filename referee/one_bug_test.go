package referee_test

import (
	"context"
	"fmt"
	"testing"

	"referee/models"
	"referee/referee/judge"
	"referee/referee/refereetest"
)

// dismissedTwice returns a dismissed finding, and a later report of its bug that memory has rejected.
func dismissedTwice(t *testing.T, choice models.Choice) (g gated, first, repeat int64) {
	g = newGated(t)
	first = g.Judged(t, freeOn("first", "/seeds")).ID
	g.Decide(t, first, choice)
	rejected := g.Judged(t, freeOn("second", "/seeds"))
	equal(t, "the repeat", placeOf(rejected), "rejected memory")
	return g, first, rejected.ID
}

func (g gated) remembered(t *testing.T) []models.Memory {
	return orFail(g.Store.Memories(t.Context(), refereetest.Project, ""))(t).Items
}

func (g gated) undo(t *testing.T, id int64) {
	orFail(g.Service.Undo(t.Context(), id, "reviewer"))(t)
}

func TestUndoingADismissalBringsItsRepeatsAlong(t *testing.T) {
	g, first, repeat := dismissedTwice(t, models.ChoiceFalsePositive)
	g.undo(t, first)
	equal(t, "the repeat's primary", g.stored(t, repeat).DuplicateOf, &first)
	equal(t, "sources", len(g.stored(t, first).Sources), 2)
	equal(t, "entries", len(g.remembered(t)), 0)
}

func TestDismissingARepeatAddsNoVoteAndNoEntry(t *testing.T) {
	g, first, repeat := dismissedTwice(t, models.ChoiceWontFix)
	g.Decide(t, repeat, models.ChoiceWontFix)
	equal(t, "record", standing(t, g.Harness, "price-above-zero").Record, models.Record{WontFix: 1})
	equal(t, "entries", len(g.remembered(t)), 1)

	// The other dismissal then carries both.
	g.undo(t, first)
	equal(t, "record after an undo", standing(t, g.Harness, "price-above-zero").Record, models.Record{WontFix: 1})
	equal(t, "the entry's finding", g.remembered(t)[0].Finding, repeat)
}

func TestApprovingARepeatReplacesTheVoteAndFilesOnce(t *testing.T) {
	g, _, repeat := dismissedTwice(t, models.ChoiceFalsePositive)
	byAnotherWay := freeOn("third", "/seeds")
	byAnotherWay.Steps = append(byAnotherWay.Steps, models.Step{Action: models.ActionReload})
	third := g.Judged(t, byAnotherWay)
	g.Decide(t, repeat, models.ChoiceApprove)
	equal(t, "record", standing(t, g.Harness, "price-above-zero").Record, models.Record{Confirmed: 1})
	_, err := g.Service.Decide(t.Context(), third.ID, models.Decision{Choice: models.ChoiceApprove, By: "reviewer"})
	refused(t, err, models.ErrConflict)
	equal(t, "tickets", counts(t, g.Harness)[models.StateFiled], 1)
}

func TestForgettingAndThenUndoingLeavesOneRow(t *testing.T) {
	g, first, repeat := dismissedTwice(t, models.ChoiceFalsePositive)
	ok(t, g.Service.Forget(t.Context(), refereetest.Project, g.remembered(t)[0].ID, "lead"))
	g.Verdict(t, repeat)
	g.undo(t, first)
	listed := counts(t, g.Harness)
	equal(t, "rows", listed[models.StateQueued]+listed[models.StateSuspect], 1)
	equal(t, "merged", listed[models.StateMerged], 1)
}

func TestAMendedBundlePutsItsBlockedDraftAway(t *testing.T) {
	g := newGated(t)
	g.shows("BBB", "list")
	draft, stranger := g.Judged(t, freeOn("agent", "/sedes")), g.Judged(t, freeOn("another", "/tools"))
	g.shows("RRR", "list", 0, 5)
	mended := g.Judged(t, freeOn("agent", "/seeds"))
	equal(t, "the draft's primary", g.stored(t, draft.ID).DuplicateOf, &mended.ID)
	equal(t, "another's draft", placeNow(t, g.Harness, stranger.ID), "suspect blocked")
}

func TestSpellingsOfOneReportAreOneFinding(t *testing.T) {
	g := newGated(t)
	g.Replayer.Follow(func(_ context.Context, c judge.Case) models.Run {
		run := refereetest.Run("RRR")
		for i := range run.Attempts {
			run.Attempts[i].URL = refereetest.BaseURL + c.Check.Bundle.Steps[0].URL
			run.Attempts[i].Trail.Elements = map[string]string{c.Check.Observe["prices"].Selector: "the same two"}
		}
		return run
	})
	for i, selector := range []string{".price", "span.price", "main .price", "[class~=price]"} {
		bundle := freeOn("agent", fmt.Sprint("/seeds?_=", 1767225600000+i))
		bundle.Observe["prices"] = models.Observation{Selector: selector, As: models.AsNumbers}
		g.Judged(t, bundle)
	}
	equal(t, "queued", counts(t, g.Harness)[models.StateQueued], 1)
}
