package referee_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"referee/models"
	"referee/referee/refereetest"
)

func TestApprovalFilesAndUndoTakesItBack(t *testing.T) {
	h := refereetest.New(t)
	queued := h.Judged(t, refereetest.Bundle("The cart throws", universal))

	approved := h.Decide(t, queued.ID, models.ChoiceApprove)
	equal(t, "ticket", approved.Finding.Ticket.Status, models.TicketNotSent)
	equal(t, "precision", []float64{approved.Before.Precision, approved.After.Precision}, []float64{0.7, 0.75})
	equal(t, "verdict", approved.Finding.Verdict, queued.Verdict)
	equal(t, "stored finding", h.Verdict(t, queued.ID), approved.Finding)
	equal(t, "next finding's precision", h.Judged(t, refereetest.Bundle("Next", universal)).Score.Precision, 0.75)

	repeated := h.Decide(t, queued.ID, models.ChoiceApprove)
	equal(t, "repeated approval", repeated, models.Decided{Finding: approved.Finding, Before: approved.After, After: approved.After, Unchanged: true})
	_, err := h.Service.Decide(t.Context(), queued.ID, models.Decision{Choice: models.ChoiceWontFix, By: "colleague"})
	refused(t, err, models.ErrConflict)
	contains(t, err.Error(), "reviewer", "approved")

	for range 2 {
		undone, err := h.Service.Undo(t.Context(), queued.ID, "colleague")
		ok(t, err)
		equal(t, "finding after the undo", undone.Finding, queued)
		equal(t, "precision after the undo", undone.After.Precision, 0.7)
	}
	equal(t, "record", h.Decide(t, queued.ID, models.ChoiceWontFix).After.Record, models.Record{WontFix: 1})
	equal(t, "history", history(t, h, queued.ID)[2:],
		[]string{"decided reviewer > filed", "undone colleague > queued", "decided reviewer > dismissed"})
}

func TestWhatCountsForTheRuleAndWhatOnlyForTheSource(t *testing.T) {
	h := refereetest.New(t)
	for _, c := range []struct {
		marks    string
		decision models.Decision
		counts   bool
	}{
		{"RRR", models.Decision{Choice: models.ChoiceFalsePositive}, true},
		{"RHH", models.Decision{Choice: models.ChoiceApprove}, true},
		{"RRR", models.Decision{Choice: models.ChoiceFalsePositive, Cause: models.BlameSteps}, false},
		{"HHH", models.Decision{Choice: models.ChoiceApprove}, false},
		{"BBB", models.Decision{Choice: models.ChoiceWontFix}, false},
	} {
		h.Replayer.Always(c.marks)
		name := fmt.Sprint(c.marks, " ", c.decision.Choice, " ", c.decision.Cause)
		decided, err := h.Service.Decide(t.Context(), h.Judged(t, refereetest.Bundle(name, universal)).ID, c.decision)
		ok(t, err)
		equal(t, name, decided.After.Record != decided.Before.Record, c.counts)
	}
	equal(t, "rule", standing(t, h, universal).Record, models.Record{Confirmed: 1, FalsePositive: 1})
	tallies, err := h.Store.Tallies(t.Context(), refereetest.Project, time.Time{})
	ok(t, err)
	sources := map[string]models.Record{}
	for _, tally := range tallies {
		sources[tally.Source] = sources[tally.Source].Add(tally.Choice, tally.Count)
	}
	equal(t, "sources", sources, map[string]models.Record{"agent": {Confirmed: 2, FalsePositive: 2, WontFix: 1}})
}

func TestRecordsAreKeptPerProjectAndPerAgent(t *testing.T) {
	h := refereetest.New(t)
	h.Judged(t, refereetest.AgentBundle("A hunch", "quiet"))
	h.Decide(t, h.Judged(t, refereetest.AgentBundle("Another hunch", "loud")).ID, models.ChoiceFalsePositive)
	equal(t, "loud", standing(t, h, "agent:loud").Precision, 3.5/6)
	equal(t, "quiet", standing(t, h, "agent:quiet").Precision, 0.7)

	_, err := h.Service.ApplyProject(t.Context(), "blog", models.NewProject("https://blog.example"), "lead")
	ok(t, err)
	report := refereetest.Report(t, refereetest.Bundle("Elsewhere", universal))
	report.Project = "blog"
	finding, err := h.Service.Submit(t.Context(), report)
	ok(t, err)
	equal(t, "the blog's rule", h.Decide(t, h.Verdict(t, finding.ID).ID, models.ChoiceApprove).After.Record, models.Record{Confirmed: 1})
	equal(t, "the shop's rule", standing(t, h, universal).Record, models.Record{})
}

func TestOfPeopleWhoClickAtOnceOneWins(t *testing.T) {
	h := refereetest.New(t)
	finding := h.Judged(t, refereetest.Bundle("Contested", universal))
	choices := []models.Choice{models.ChoiceApprove, models.ChoiceFalsePositive, models.ChoiceWontFix}
	errs := make([]error, 12)
	atOnce(len(errs), func(i int) {
		_, errs[i] = h.Service.Decide(t.Context(), finding.ID, models.Decision{Choice: choices[i%3], By: fmt.Sprint("reviewer ", i)})
	})
	winner := h.Verdict(t, finding.ID).Decision.Choice
	for i, err := range errs {
		if choices[i%3] == winner {
			ok(t, err)
		} else {
			refused(t, err, models.ErrConflict)
		}
	}
	equal(t, "decisions", standing(t, h, universal).Decided(), 1)
	equal(t, "events", len(history(t, h, finding.ID)), 3)
}

func TestDecisionsAtOnceEachReportTheirOwnEffect(t *testing.T) {
	h := refereetest.New(t)
	ids := make([]int64, 8)
	for i := range ids {
		ids[i] = h.Judged(t, refereetest.Bundle(fmt.Sprint("Finding ", i), universal)).ID
	}
	decided, errs := make([]models.Decided, len(ids)), make([]error, len(ids))
	atOnce(len(ids), func(i int) {
		decided[i], errs[i] = h.Service.Decide(t.Context(), ids[i], models.Decision{Choice: models.ChoiceApprove, By: "reviewer"})
	})
	steps := map[int]bool{}
	for i, d := range decided {
		ok(t, errs[i])
		equal(t, "confirmed", d.After.Confirmed, d.Before.Confirmed+1)
		steps[d.Before.Confirmed] = true
	}
	equal(t, "distinct steps", len(steps), len(ids))
}

func TestAutomaticFilingConfirmsNothingUntilAPersonDoes(t *testing.T) {
	h := refereetest.New(t)
	h.Change(t, fileAtOnce)
	filed := h.Judged(t, refereetest.Bundle("Filed by its score", universal))
	equal(t, "state", filed.State, models.StateFiled)
	equal(t, "record", standing(t, h, universal).Record, models.Record{})

	for choice, state := range map[models.Choice]models.State{
		models.ChoiceApprove: models.StateFiled, models.ChoiceFalsePositive: models.StateDismissed,
	} {
		decided := h.Decide(t, filed.ID, choice)
		equal(t, "state", decided.Finding.State, state)
		equal(t, "decisions", decided.After.Decided(), 1)
		undone, err := h.Service.Undo(t.Context(), filed.ID, "reviewer")
		ok(t, err)
		equal(t, "finding after the undo", undone.Finding, filed)
	}
}

func TestDismissalBeforeTheFirstVerdictStandsAndItsUndoFilesNothing(t *testing.T) {
	h := refereetest.New(t, refereetest.NoWorkers)
	h.Change(t, fileAtOnce)
	id := h.Submit(t, refereetest.Bundle("Dismissed early", universal)).ID
	equal(t, "record while pending", h.Decide(t, id, models.ChoiceWontFix).After.Record, models.Record{})

	finding := h.Beside(t).Verdict(t, id)
	equal(t, "route", finding.Route, models.RouteFile)
	equal(t, "ticket", finding.Ticket, nil)
	equal(t, "record once it has reproduced", standing(t, h, universal).Record, models.Record{WontFix: 1})

	undone, err := h.Service.Undo(t.Context(), id, "reviewer")
	ok(t, err)
	equal(t, "state", undone.Finding.State, models.StateQueued)
}

func TestBadDecisionNamesEveryFault(t *testing.T) {
	h := refereetest.New(t, refereetest.NoWorkers)
	_, err := h.Service.Decide(t.Context(), 1, models.Decision{Choice: "yes", Cause: models.BlameSteps, Note: strings.Repeat("n", 10_001)})
	refused(t, err, models.ErrInvalid, "decision", "cause", "note")
	_, err = h.Service.Decide(t.Context(), 1, models.Decision{Choice: models.ChoiceApprove})
	refused(t, err, models.ErrNotFound)
}
