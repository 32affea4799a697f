package referee_test

import (
	"fmt"
	"testing"
	"time"

	"referee/models"
	"referee/referee"
	"referee/referee/refereetest"
)

// onPage is a bundle that is no duplicate of one with another number. An empty selector leaves nothing to the bundle.
func onPage(number int, rule, name, selector string) models.Bundle {
	bundle := refereetest.Bundle(fmt.Sprint(rule, " ", selector, " ", number), rule)
	bundle.Steps = []models.Step{{Action: models.ActionGoto, URL: fmt.Sprintf("/cart?shelf=%c%c", 'g'+number/20, 'g'+number%20)}}
	if selector != "" {
		bundle.Observe = models.Observations{name: {Selector: selector, As: models.AsNumbers}}
	}
	return bundle
}

func throwing(number int) models.Bundle { return onPage(number, universal, "", "") }

func placeOf(finding models.Finding) string {
	return string(finding.State) + " " + string(finding.Reason)
}

func placeNow(t *testing.T, h *refereetest.Harness, id int64) string {
	t.Helper()
	return placeOf(h.Verdict(t, id))
}

func TestDailyCapHoldsAcrossWorkersAndRules(t *testing.T) {
	t.Parallel()
	h := refereetest.New(t, refereetest.NoWorkers)
	h.Change(t, func(p *models.Project) { p.Thresholds.File, p.MaxPerDay = 0.55, 3 })
	rules := []string{"no-js-error", "no-server-error", "no-console-error", "no-broken-image"}
	var ids []int64
	for i := range 16 {
		ids = append(ids, h.Submit(t, onPage(i, rules[i%len(rules)], "", "")).ID)
	}
	h.Beside(t)
	h.Beside(t)
	places := map[string]int{}
	for _, id := range ids {
		places[placeNow(t, h, id)]++
	}
	equal(t, "places", places, map[string]int{"filed score": 3, "queued daily_cap": 13})
}

func TestDailyCapCountsOnlyTheAutomaticTicketsOfTheLastDay(t *testing.T) {
	t.Parallel()
	h := refereetest.New(t, refereetest.NoWorkers)
	h.Change(t, func(p *models.Project) { p.Thresholds.File, p.MaxPerDay = 0.55, 1 })
	yesterday := h.Beside(t, func(config *referee.Config) {
		config.Store = config.Store.WithClock(func() time.Time { return time.Now().Add(-25 * time.Hour) })
	})
	equal(t, "yesterday's", placeOf(h.Judged(t, throwing(0))), "filed score")
	yesterday.Stop()

	h.Decide(t, h.Submit(t, throwing(1)).ID, models.ChoiceApprove)
	h.Beside(t)
	equal(t, "today's first", placeOf(h.Judged(t, throwing(2))), "filed score")
	equal(t, "today's second", placeOf(h.Judged(t, throwing(3))), "queued daily_cap")
}

func TestProbationLastsWhileTwoOfTheLastFiveDecisionsAreDismissals(t *testing.T) {
	t.Parallel()
	h := refereetest.New(t)
	h.Change(t, func(p *models.Project) { p.Thresholds = models.Thresholds{File: 0.2, Queue: 0.1} })
	const approve = models.ChoiceApprove
	for i, step := range []struct {
		arrives string
		then    models.Choice
	}{
		{"filed score", models.ChoiceFalsePositive},
		{"filed score", models.ChoiceWontFix},
		{"queued probation", approve}, {"queued probation", approve}, {"queued probation", approve}, {"queued probation", approve},
		{"filed score", approve},
	} {
		equal(t, "the rule's probation", standing(t, h, universal).Probation, step.arrives == "queued probation")
		finding := h.Judged(t, throwing(i))
		equal(t, fmt.Sprint("finding ", i+1), placeOf(finding), step.arrives)
		h.Decide(t, finding.ID, step.then)
	}
}

func TestSelectorsFileOnlyOnceApprovedForTheirRule(t *testing.T) {
	t.Parallel()
	h := refereetest.New(t)
	h.Change(t, func(p *models.Project) { p.Thresholds = models.Thresholds{File: 0.3, Queue: 0.1} })
	arrives := func(number int, rule, name, selector string) string {
		return placeOf(h.Judged(t, onPage(number, rule, name, selector)))
	}
	first := h.Judged(t, onPage(0, "price-above-zero", "prices", ".price"))
	equal(t, "new selectors", placeOf(first), "queued unproven")
	h.Decide(t, first.ID, models.ChoiceApprove)
	equal(t, "the approved ones", arrives(1, "price-above-zero", "prices", ".price"), "filed score")
	equal(t, "others", arrives(2, "price-above-zero", "prices", ".stock"), "queued unproven")
	equal(t, "the same for another rule", arrives(3, "sorted-ascending", "values", ".price"), "queued unproven")

	_, err := h.Service.Undo(t.Context(), first.ID, "reviewer")
	ok(t, err)
	equal(t, "after an undo, whatever was filed by itself", arrives(4, "price-above-zero", "prices", ".price"), "queued unproven")

	h.Change(t, func(p *models.Project) { p.Observe = onPage(0, "", "prices", ".cost").Observe })
	equal(t, "the project's own", arrives(5, "price-above-zero", "", ""), "filed score")
}

func TestSpotChecksThinOutOnceARuleHasTenDecisions(t *testing.T) {
	t.Parallel()
	h := refereetest.New(t)
	h.Change(t, func(p *models.Project) { p.Thresholds.Queue = 0.85 })
	var ids []int64
	for i := range 30 {
		ids = append(ids, h.Judged(t, throwing(i)).ID)
	}
	offered := func() (count int) {
		for _, id := range ids {
			if h.Verdict(t, id).SpotCheck {
				count++
			}
		}
		return count
	}
	equal(t, "agent judgment", h.Judged(t, refereetest.AgentBundle("An opinion", "explorer")).SpotCheck, true)
	h.Replayer.Always("RHH")
	equal(t, "below the bar", h.Judged(t, throwing(30)).SpotCheck, false)

	for _, id := range ids[:9] {
		h.Decide(t, id, models.ChoiceApprove)
	}
	equal(t, "offered after nine decisions", offered(), 21)
	h.Decide(t, ids[9], models.ChoiceApprove)
	equal(t, "offered after ten", offered(), 2)
}
