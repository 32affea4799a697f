package referee_test

import (
	"testing"

	"referee/models"
	"referee/referee/refereetest"
)

// criticalCart returns a finding that has raised an alert.
func criticalCart(t *testing.T) (gated, int64) {
	g := newGated(t)
	withCriticalCart(t, g.Harness)
	g.shows("RRR", "cart is undefined")
	return g, g.Judged(t, throwsOn("agent", "/cart")).ID
}

func (g gated) banners(t *testing.T) (summaries []string) {
	for _, alert := range orFail(g.Store.Alerts(t.Context(), models.AlertQuery{Project: refereetest.Project, Open: true}))(t).Items {
		summaries = append(summaries, alert.Summary)
	}
	return summaries
}

func TestACriticalBugThatComesBackAlertsAgain(t *testing.T) {
	g, id := criticalCart(t)
	for _, site := range []struct {
		marks   string
		state   models.State
		banners int
	}{{"HHHHHHHHHHHH", models.StateFixed, 0}, {"RRR", models.StateQueued, 1}} {
		g.shows(site.marks, "cart is undefined")
		orFail(g.Service.Deploy(t.Context(), refereetest.Project, site.marks, "ci"))(t)
		equal(t, "state", g.Verdict(t, id).State, site.state)
		equal(t, "banners", len(g.banners(t)), site.banners)
	}
	equal(t, "alerts", len(alertsOf(t, g.Harness)), 2)
}

func TestAnAcknowledgedAlertDoesNotSwallowAnotherBug(t *testing.T) {
	g, _ := criticalCart(t)
	orFail(g.Service.Acknowledge(t.Context(), refereetest.Project, alertsOf(t, g.Harness)[0].ID, "reviewer"))(t)
	g.shows("RRR", "coupon is not a function")
	g.Judged(t, throwsOn("agent", "/cart/coupon"))
	banners := g.banners(t)
	if len(banners) != 1 {
		t.Fatalf("the banners are %q, want one", banners)
	}
	contains(t, banners[0], "/cart/coupon")
}

func TestTheBannerFollowsADismissalAndItsUndo(t *testing.T) {
	g, id := criticalCart(t)
	g.Decide(t, id, models.ChoiceFalsePositive)
	equal(t, "banners once dismissed", len(g.banners(t)), 0)
	g.undo(t, id)
	equal(t, "banners once undone", len(g.banners(t)), 1)
}
