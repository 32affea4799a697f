package handlers_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"referee/internal/githubtest"
	"referee/models"
	"referee/referee/judge"
	"referee/referee/refereetest"
	"referee/web/browsertest"
)

func TestALeadAddsPreviewsAndGitHubAndAReviewerSeesTheBaseline(t *testing.T) {
	t.Parallel()
	s, github := startShop(t), githubtest.New(t)
	tab := browsertest.Start(t).NewTab(t)
	tab.Open(s.SignInURL(t, models.RoleLead))

	tab.Open(s.URL + "/projects/shop/settings/environments")
	for name, text := range map[string]string{"name": "preview", "base_url": "https://pr-*.com", "baseline": "default"} {
		tab.Fill("environments[1]."+name, text)
	}
	tab.Click("Save")
	tab.Sees(".form-row", "Would match hosts that are not yours")
	tab.Fill("environments[1].base_url", "https://pr-*.shop.example")
	tab.Click("Save")
	tab.Sees(".banner", "Saved.")

	tab.Open(s.URL + "/projects/shop/settings/tracker")
	tab.Eval(`document.getElementById("tracker.kind").value = "github"`)
	for name, text := range map[string]string{"url": github.URL, "repo": "shop/wbe", "token": githubtest.Token} {
		tab.Fill("tracker."+name, text)
	}
	tab.Click("Test connection")
	tab.Sees("table", "The token cannot see the repository shop/wbe")
	tab.Fill("tracker.repo", githubtest.Repo)
	tab.Click("Test connection")
	tab.Sees("table", "GitHub takes none")
	if strings.Contains(tab.Eval("document.documentElement.outerHTML"), githubtest.Token) {
		t.Error("the page holds the token")
	}

	s.judged(t, "home page")
	s.replayer.Follow(func(context.Context, judge.Case) models.Run {
		run := refereetest.Run("RRR")
		run.Baseline = &models.Baseline{Result: models.BaselineNew, Environment: "default", Why: "it passed", Attempts: refereetest.Run("HHH").Attempts}
		run.Attempts[0].Observed, run.Baseline.Attempts[0].Observed = models.Values{"fee": models.Text("$4.00")}, models.Values{"fee": models.Text("Free")}
		return run
	})
	finding := s.Judged(t, "shop", "title: A fee\nsteps: [goto /cart]\nrule: no-js-error\nsetup: {base_url: 'https://pr-7.shop.example'}")
	tab.Open(s.URL + "/projects/shop/queue?environment=preview")
	tab.Sees("#findings", "1 found")
	tab.Follow("A fee")
	tab.Sees("#baseline .comparison > :first-child", "$4.00")
	tab.Sees("#baseline .comparison > :last-child", "Free")
	if faults := tab.AccessibilityFaults(); len(faults) > 0 {
		t.Error(faults)
	}

	agent := s.Token(t, models.RoleAgent, "shop")
	wantPage(t, agent.Get(t, "/api/v1/projects/shop/report?base_url=https://pr-7.shop.example"), http.StatusOK, "1 new", fmt.Sprint("/findings/", finding.ID))
	wantPage(t, agent.Do(t, http.MethodPost, "/api/v1/projects/shop/findings?base_url=https://evil.example", "title: t\nsteps: [goto /]\nrule: no-js-error"),
		http.StatusUnprocessableEntity, "is not the address of one of the project's environments")
}
