package referee_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"referee/models"
	"referee/referee"
	"referee/referee/judge"
	"referee/referee/refereetest"
)

// gated is a harness whose replays end on the page that they start on, and are counted.
type gated struct {
	*refereetest.Harness
	runs *atomic.Int32
}

func newGated(t *testing.T) gated {
	t.Helper()
	t.Parallel()
	g := gated{refereetest.New(t), &atomic.Int32{}}
	g.shows("RRR", "list", 0, 5)
	return g
}

// shows has the site answer with a structure and prices. A universal rule finds the structure as an error's message.
func (g gated) shows(marks, structure string, prices ...float64) {
	g.Replayer.Follow(func(_ context.Context, c judge.Case) models.Run {
		g.runs.Add(1)
		run := refereetest.Run(marks)
		for i := range run.Attempts {
			attempt := &run.Attempts[i]
			attempt.URL = refereetest.BaseURL + c.Check.Bundle.Steps[0].URL
			switch {
			case attempt.Result == models.ResultBlocked:
				attempt.Step, attempt.Selector = 0, ".price"
			case c.Check.Rule.ID != universal:
				attempt.Structure, attempt.Observed = structure, models.Values{"prices": models.Numbers(prices...)}
			case attempt.Result == models.ResultReproduced:
				attempt.Signals = []models.Signal{{Kind: models.SignalJSError, Text: structure, URL: refereetest.BaseURL + "/app.js"}}
			}
		}
		return run
	})
}

func throwsOn(source, address string) models.Bundle {
	return models.Bundle{Title: "Seen by " + source, Source: source, Rule: universal, Steps: []models.Step{{Action: models.ActionGoto, URL: address}}}
}

func freeOn(source, address string, claimed ...float64) models.Bundle {
	bundle := throwsOn(source, address)
	bundle.Rule, bundle.Observe = "price-above-zero", models.Observations{"prices": {Selector: ".price", As: models.AsNumbers}}
	if claimed != nil {
		bundle.Observed = models.Values{"prices": models.Numbers(claimed...)}
	}
	return bundle
}

func (g gated) stored(t *testing.T, id int64) models.Finding {
	t.Helper()
	finding, err := g.Store.Finding(t.Context(), id)
	ok(t, err)
	return finding
}

func (g gated) story(t *testing.T, id int64) string {
	t.Helper()
	events, err := g.Store.History(t.Context(), id)
	ok(t, err)
	var story strings.Builder
	for _, event := range events {
		story.WriteString(event.Detail + "\n")
	}
	return story.String()
}

func TestGateSimultaneousReportsAreOneFinding(t *testing.T) {
	g := newGated(t)
	other, ids := g.Beside(t, refereetest.NoWorkers), make([]int64, 8)
	atOnce(len(ids), func(i int) {
		bundle := freeOn(fmt.Sprint("agent-", i), fmt.Sprint("/seeds?utm_source=", i))
		ids[i] = []*refereetest.Harness{g.Harness, other}[i%2].Submit(t, bundle).ID
	})
	finding := g.Verdict(t, ids[0])
	equal(t, "findings", slices.Compact(ids), []int64{finding.ID})
	equal(t, "sources", len(finding.Sources), 8)
	equal(t, "score", finding.Score.Value, 0.532)
	equal(t, "runs", g.runs.Load(), 1)
}

func TestGateSimultaneousClaimsStillMeet(t *testing.T) {
	t.Parallel()
	h, ids := refereetest.New(t, refereetest.NoWorkers), make([]int64, 24)
	atOnce(len(ids), func(i int) {
		// Each pair shares a page and nothing else: neither the condition nor the value.
		bundle := freeOn("agent", "/"+strings.Repeat("a", i/2), float64(i))
		bundle.Rule, bundle.Condition = "", fmt.Sprint("prices[0] > ", i)
		ids[i] = h.Submit(t, bundle).ID
	})
	for _, id := range ids {
		equal(t, fmt.Sprint("finding ", id, " contradicted"), gated{Harness: h}.stored(t, id).Contradicted, true)
	}
}

func TestGateOneBrokenScriptOnManyPagesIsOneFinding(t *testing.T) {
	g := newGated(t)
	ids := make([]int64, 6)
	atOnce(len(ids), func(i int) { ids[i] = g.Judged(t, throwsOn(fmt.Sprint("agent-", i), fmt.Sprintf("/%c", 'a'+i))).ID })
	lead := g.stored(t, ids[0])
	equal(t, "what those who waited were told", slices.Compact(ids), []int64{lead.ID})
	equal(t, "sources", len(lead.Sources), 6)
	equal(t, "merged", counts(t, g.Harness)[models.StateMerged], 5)

	critical := g.Judged(t, throwsOn("late", "/checkout"))
	equal(t, "the critical finding leads", []any{critical.Critical, len(critical.Sources)}, []any{true, 7})
	equal(t, "the former lead", g.stored(t, lead.ID).DuplicateOf, &critical.ID)

	g.shows("RRR", "another error")
	equal(t, "sources of a second bug", g.Judged(t, throwsOn("second", "/a?tab=reviews")).Sources, []string{"second"})
}

func TestGateRepeatIsReplayedOnlyAfterADeployOrAFix(t *testing.T) {
	g := newGated(t)
	g.shows("HHH", "list", 5)
	id := g.Judged(t, freeOn("first", "/seeds")).ID
	g.shows("RRR", "list", 0, 5)
	equal(t, "before a deploy", g.Judged(t, freeOn("second", "/seeds")).State, models.StateRejected)
	_, err := g.Service.Deploy(t.Context(), refereetest.Project, "2", "ci")
	ok(t, err)
	equal(t, "after it", g.Judged(t, freeOn("third", "/seeds")).State, models.StateQueued)
	equal(t, "runs", g.runs.Load(), 2)

	g.shows("HHHHHH", "list", 5)
	equal(t, "state", g.Replayed(t, id).State, models.StateFixed)
	g.shows("RRR", "list", 0, 5)
	back := g.Judged(t, freeOn("fourth", "/seeds"))
	equal(t, "regression", []any{back.ID, back.State, back.Recheck.Result}, []any{id, models.StateQueued, models.RecheckRegressed})
}

func TestGateBugDoesNotVanishIntoAFixedFinding(t *testing.T) {
	g := newGated(t)
	fixed := g.Judged(t, freeOn("first", "/product/1")).ID
	g.Replayer.Follow(func(_ context.Context, c judge.Case) models.Run {
		if c.Check.Bundle.Source == "first" {
			return refereetest.Run("HHHHHH")
		}
		run := refereetest.Run("RRR")
		run.Attempts[0].URL = refereetest.BaseURL + "/product/2"
		return run
	})
	equal(t, "state", g.Replayed(t, fixed).State, models.StateFixed)
	id := g.Submit(t, freeOn("second", "/product/2")).ID
	g.Until(t, id, func(f models.Finding) bool { return f.State == models.StateQueued })
	contains(t, g.story(t, id), "may be a regression", "still fails where the other stays fixed")
}

func TestGatePeopleMergeAndSplit(t *testing.T) {
	g := newGated(t)
	hunch := freeOn("agent", "/seeds")
	hunch.Rule, hunch.Condition = "", "prices.all(p, p > 0)"
	suspect, backed := g.Judged(t, hunch), g.Judged(t, freeOn("crawler", "/seeds"))
	equal(t, "states", []models.State{suspect.State, backed.State}, []models.State{models.StateSuspect, models.StateQueued})
	_, err := g.Service.Merge(t.Context(), backed.ID, suspect.ID, "reviewer")
	refused(t, err, models.ErrConflict)
	_, err = g.Service.Merge(t.Context(), backed.ID, 999, "reviewer")
	refused(t, err, models.ErrInvalid, "into")

	lead, err := g.Service.Merge(t.Context(), suspect.ID, backed.ID, "reviewer")
	ok(t, err)
	equal(t, "sources", lead.Sources, []string{"agent", "crawler"})
	equal(t, "a repeat of the member joins", g.Submit(t, hunch).ID, backed.ID)
	_, err = g.Service.Decide(t.Context(), suspect.ID, models.Decision{Choice: models.ChoiceApprove, By: "reviewer"})
	refused(t, err, models.ErrConflict)

	first, twin := g.Judged(t, freeOn("one", "/product/1")), g.Submit(t, freeOn("two", "/product/2"))
	equal(t, "the twin joins", g.Verdict(t, twin.ID).ID, first.ID)
	_, err = g.Service.Split(t.Context(), twin.ID, "reviewer")
	ok(t, err)
	twin = g.Verdict(t, twin.ID)
	equal(t, "after the split", []any{twin.State, twin.Sources, g.stored(t, first.ID).Sources}, []any{models.StateQueued, []string{"two"}, []string{"one"}})
}

func TestGateContradictionIsSettledByWhatTheRefereeSees(t *testing.T) {
	g := newGated(t)
	wrong := g.Judged(t, freeOn("wrong", "/seeds", 0, 7))
	right := g.Submit(t, freeOn("right", "/seeds", 0, 5))
	equal(t, "a finding of its own, contradicted", []bool{right.ID != wrong.ID, right.Contradicted}, []bool{true, true})
	g.Until(t, wrong.ID, func(f models.Finding) bool { return f.State == models.StateMerged })
	right = g.Verdict(t, wrong.ID)
	equal(t, "the lead", []any{right.Sources, right.Check.Bundle.Source, right.Grade}, []any{[]string{"wrong", "right"}, "right", models.GradeHigh})
	equal(t, "runs", g.runs.Load(), 4)
	contains(t, g.story(t, wrong.ID), "claims that prices is [0, 5], where this one claims [0, 7]", fmt.Sprintf("saw [0, 5], as finding %d claims", right.ID))
}

func TestGateClaimThatDoesNotReproduceHoldsNothingBack(t *testing.T) {
	g := newGated(t)
	sound := g.Judged(t, freeOn("sound", "/seeds", 0, 5))
	g.Stop()
	bogus := freeOn("bogus", "/seeds", 9, 9)
	bogus.Rule, bogus.Condition = "", "prices[0] < 9"
	id := g.Submit(t, bogus).ID
	equal(t, "grade while it is open", g.stored(t, sound.ID).Grade, models.GradeMedium)

	replayer := &refereetest.Replayer{}
	replayer.Follow(func(_ context.Context, c judge.Case) models.Run {
		if c.Check.Bundle.Source == "bogus" {
			return refereetest.Run("HHH")
		}
		return sound.Run
	})
	g.Beside(t, func(config *referee.Config) { config.Replayer = replayer })
	equal(t, "the bogus claim", g.Verdict(t, id).Reason, models.ReasonNotReproduced)
	equal(t, "grade afterwards", g.Verdict(t, sound.ID).Grade, models.GradeHigh)
}

func TestGateMemoryHoldsUntilTheSurfaceChanges(t *testing.T) {
	g := newGated(t)
	dismissed := g.Decide(t, g.Judged(t, freeOn("first", "/seeds")).ID, models.ChoiceWontFix).Finding
	g.shows("RRR", "list", 0, 6)
	for range 2 {
		repeat := g.Judged(t, freeOn("second", "/seeds"))
		equal(t, "a repeat", []any{repeat.ID, repeat.State, repeat.Reason, repeat.N}, []any{dismissed.ID + 1, models.StateRejected, models.ReasonMemory, 1})
	}
	memories, err := g.Store.Memories(t.Context(), refereetest.Project, "")
	ok(t, err)
	equal(t, "hits", memories.Items[0].Hits, 2)

	g.shows("RRR", "list", 0, 0, 0)
	contains(t, g.Judged(t, freeOn("critical", "/seeds#all")).Rationale, "this one is critical")
	g.shows("RRR", "table", 0, 5)
	back := g.Submit(t, freeOn("third", "/seeds"))
	equal(t, "reason", g.Verdict(t, back.ID).Reason, models.ReasonScore)
	contains(t, g.story(t, back.ID), "the page has changed around what it observes")
}

func TestGateMemoryEndsWithAnUndoOrAForgetting(t *testing.T) {
	g := newGated(t)
	id := g.Decide(t, g.Judged(t, throwsOn("first", "/checkout")).ID, models.ChoiceFalsePositive).Finding.ID
	repeat := g.Judged(t, throwsOn("second", "/checkout/pay"))
	alerted, err := g.Store.HasAlerted(t.Context(), repeat.ID)
	ok(t, err)
	equal(t, "the same evidence on another page", []any{repeat.Reason, repeat.N, alerted}, []any{models.ReasonMemory, 1, false})

	memories, err := g.Store.Memories(t.Context(), refereetest.Project, "")
	ok(t, err)
	ok(t, g.Service.Forget(t.Context(), refereetest.Project, memories.Items[0].ID, "lead"))
	equal(t, "once forgotten", g.Verdict(t, repeat.ID).Reason, models.ReasonScore)
	equal(t, "the dismissal", g.stored(t, id).State, models.StateDismissed)

	g.Decide(t, repeat.ID, models.ChoiceWontFix)
	_, err = g.Service.Undo(t.Context(), repeat.ID, "reviewer")
	ok(t, err)
	equal(t, "after an undo", g.Judged(t, throwsOn("third", "/checkout/done")).ID, repeat.ID)
}

func TestGateFlakySelector(t *testing.T) {
	g := newGated(t)
	g.shows("BBB", "list")
	for _, page := range []string{"/x", "/y", "/z", "/w"} {
		equal(t, "a selector that is never found", g.Judged(t, freeOn("agent", page)).Reason, models.ReasonBlocked)
	}
	g.shows("RBR", "list", 0, 5)
	for _, page := range []string{"/a", "/b", "/c"} {
		equal(t, "before it is known", g.Judged(t, freeOn("agent", page)).State, models.StateSuspect)
	}
	fourth := g.Judged(t, freeOn("agent", "/d"))
	equal(t, "the fourth", []any{fourth.Reason, fourth.N}, []any{models.ReasonFlakySelector, 1})

	g.shows("RRR", "table", 0, 5)
	equal(t, "on a changed surface", g.Judged(t, freeOn("agent", "/d")).State, models.StateQueued)
	g.shows("BBB", "table")
	contains(t, g.Judged(t, freeOn("agent", "/d?page=2")).Rationale, "The selector .price used to work")
}
