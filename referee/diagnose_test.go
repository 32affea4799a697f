package referee_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"referee/cmd/referee/shop"
	"referee/models"
	"referee/referee"
	"referee/referee/bundle"
	"referee/referee/judge"
	"referee/referee/refereetest"
	"referee/referee/replay"
)

type diagnoserFunc func(context.Context) (models.Diagnosis, error)

func (f diagnoserFunc) Diagnose(ctx context.Context, _ judge.Case, _ models.Run, _ judge.Budget) (models.Diagnosis, error) {
	return f(ctx)
}

func diagnosedBy(f diagnoserFunc) func(*referee.Config) {
	return func(config *referee.Config) { config.Diagnoser = f }
}

func awaitDiagnosis(t *testing.T, h *refereetest.Harness, id int64) (diagnosed models.Finding, diagnosis *models.Diagnosis) {
	t.Helper()
	diagnosed = h.Until(t, id, func(models.Finding) bool {
		request, err := h.Store.Diagnosis(t.Context(), id)
		diagnosis = request.Result
		return err == nil && diagnosis != nil
	})
	return diagnosed, diagnosis
}

func TestTheTicketTellsTheDiagnosisAndTheVerdictStays(t *testing.T) {
	t.Parallel()
	h := refereetest.New(t, diagnosedBy(func(context.Context) (models.Diagnosis, error) {
		controls := []models.Control{{Varied: "Viewport", Result: models.ResultHeld, Text: "only at 390 px wide"}}
		return models.Diagnosis{Shortest: []int{2}, Note: "One is enough.", Controls: controls}, nil
	}))
	b := refereetest.Bundle("It throws", "no-js-error")
	b.Steps = append(b.Steps, models.Step{Action: models.ActionGoto, URL: "/needed"})
	judged := h.Judged(t, b)
	h.Decide(t, judged.ID, models.ChoiceApprove)

	diagnosed, _ := awaitDiagnosis(t, h, judged.ID)
	if diff := cmp.Diff(judged.Verdict, diagnosed.Verdict) + cmp.Diff(judged.Check, diagnosed.Check); diff != "" {
		t.Error(diff)
	}
	text, err := h.Service.TicketMarkdown(t.Context(), judged.ID)
	for _, want := range []string{"## Shortest steps\n\nOne is enough.\n\n1. `goto /needed`\n", "2. `goto /needed`", "**Viewport:** only at 390 px wide"} {
		if !strings.Contains(text, want) {
			t.Errorf("the ticket lacks %q (%v):\n%s", want, err, text)
		}
	}
}

func TestAFailedDiagnosisLeavesTheTicketWhole(t *testing.T) {
	t.Parallel()
	h := refereetest.New(t, diagnosedBy(func(context.Context) (models.Diagnosis, error) { return models.Diagnosis{}, errors.New("no luck") }))
	id := h.Judged(t, refereetest.Bundle("It throws", "no-js-error")).ID
	h.Decide(t, id, models.ChoiceApprove)

	finding, diagnosis := awaitDiagnosis(t, h, id)
	text, err := h.Service.TicketMarkdown(t.Context(), id)
	if err != nil || finding.State != models.StateFiled || strings.Contains(text, "Shortest") || !strings.Contains(diagnosis.Note, "No further replay") {
		t.Errorf("%s with %+v (%v):\n%s", finding.State, diagnosis, err, text)
	}
}

func TestAWanderToTheCheckoutShrinksToTheStepsThatItNeeds(t *testing.T) {
	t.Parallel()
	const wander = `title: Checkout answers 500
rule: no-server-error
steps:
  - goto /
  - click text=Start browsing
  - select [data-testid=sort] "Name"
  - scroll footer
  - goto /category/tools
  - click [data-testid=in-stock]
  - fill [name=q] "hose"
  - press Enter
  - back
  - goto /calculator
  - fill [name=area] "3"
  - reload
  - goto /product/101
  - hover .product img
  - click .brand
  - back
  - scroll footer
  - click [data-testid=add-to-cart]
  - click nav >> text=Gift set
  - click nav >> text=Tomato kit
  - hover .brand
  - click [data-testid=cart-link]
  - reload
  - hover [data-testid=checkout]
  - click [data-testid=checkout]`
	site, err := shop.Start(shop.Config{})
	if err != nil {
		t.Fatal(err)
	}
	defer site.Close()
	pool, err := replay.NewPool(replay.Config{Slots: 1})
	if err != nil {
		t.Fatal(err)
	}
	defer pool.Close()
	project, err := bundle.ReadProject(site.ProjectFile())
	if err != nil {
		t.Fatal(err)
	}
	entries, err := bundle.ReadFor([]byte(wander), project, "explorer")
	if err != nil || entries[0].Err != nil {
		t.Fatal(err, entries)
	}
	j, c := judge.New(pool), judge.Case{Project: project, Check: entries[0].Check}
	run, err := j.Replay(t.Context(), c, judge.Options{Pace: func(sofar models.Run) judge.Pace {
		if len(sofar.Attempts) == 0 {
			return judge.Another
		}
		return judge.Stop
	}})
	if err != nil {
		t.Fatal(err)
	}

	diagnosis, err := j.Diagnose(t.Context(), c, run, judge.Budget{Replays: 60, Time: 3 * refereetest.Patience})
	var got []string
	for _, step := range diagnosis.ShortestOf(c.Check.Bundle.Steps) {
		got = append(got, step.String())
	}
	// The checkout fails for an empty cart too, so a page, either way to the cart, and the last click are enough.
	if len(got) != 3 || got[2] != "click [data-testid=checkout]" || len(diagnosis.Controls) != 3 || err != nil {
		t.Errorf("got %q from %+v (%v), after %+v", got, diagnosis, err, run)
	}
	t.Logf("%q: %+v", got, diagnosis)
}
