package handlers_test

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"referee/models"
	"referee/referee/judge"
	"referee/referee/refereetest"
)

const withAccount = "name: Garden shop\nbase_url: " + refereetest.BaseURL + "\naccounts: {sam: {headers: {x-user: sam}}}"

func (s shop) pause(t *testing.T) {
	t.Helper()
	s.Apply(t, "shop", withAccount)
	for range models.RefusalsToPause {
		if err := s.Store.AddRefusedLogin(t.Context(), "shop", 2, "sam", "the login of account sam ended on /login, which answered 401"); err != nil {
			t.Fatal(err)
		}
	}
}

func TestAPausedAccountIsABannerThatALeadEnds(t *testing.T) {
	t.Parallel()
	shop := startShop(t)
	shop.pause(t)
	lead, token := shop.Person(t, models.RoleLead), shop.Token(t, models.RoleLead, "")
	page := shop.Person(t, models.RoleViewer).Get(t, "/projects/shop/queue")
	wantPage(t, page, http.StatusOK, "The account sam is paused.", "answered 401")
	if strings.Contains(page.Body, "Try again") {
		t.Error("a viewer is offered Try again")
	}
	wantPage(t, lead.Get(t, "/projects/shop/filed"), http.StatusOK, "Try again")
	wantPage(t, token.Get(t, "/api/v1/projects/shop/outage"), http.StatusOK, `"paused_accounts":[{"account":"sam"`)

	lead.PostForm(t, "/projects/shop/accounts/resume", url.Values{"account": {"sam"}})
	wantPage(t, token.Get(t, "/api/v1/projects/shop/outage"), http.StatusOK, `{"down":false}`)

	shop.pause(t)
	wantPage(t, token.Do(t, http.MethodPost, "/api/v1/projects/shop/accounts/resume", `{"account": "max"}`), http.StatusUnprocessableEntity, "no account called")
	wantPage(t, token.Do(t, http.MethodPost, "/api/v1/projects/shop/accounts/resume", `{"account": "sam"}`), http.StatusOK, `{"down":false}`)
}

// withSiteData is a finding that has all that a bundle and an attempt can say about the site's data.
func (s shop) withSiteData(t *testing.T) models.Finding {
	t.Helper()
	s.replayer.Follow(func(context.Context, judge.Case) models.Run {
		run := refereetest.Run("RRR")
		first := &run.Attempts[0]
		first.Fresh, first.Skipped, first.CleanupFailure = models.Values{"mail": models.Text("k3x9@example.com")}, []int{2}, "no element matches text=Delete"
		run.WithUniqueTexts = &models.Attempt{Result: models.ResultHeld, Evidence: models.Evidence{Trace: "1/unique/trace.zip"}}
		return run
	})
	finding := s.Judged(t, "shop", `
title: Signing up shows no welcome
setup: {time: "2031-03-04T10:00:00Z"}
fresh: {mail: email}
steps: [goto /join, {action: click, selector: text=Accept, optional: true}, 'fill #mail "{{mail}}"']
cleanup: [click text=Delete]
rule: no-js-error`)
	finding.Hints = []models.Hint{models.HintUsedValue}
	if err := s.Store.SaveFinding(t.Context(), &finding, models.Event{}); err != nil {
		t.Fatal(err)
	}
	return finding
}

func TestAFindingShowsItsHintsAndWhatItDidWithTheSitesData(t *testing.T) {
	t.Parallel()
	shop := startShop(t)
	id, advice := shop.withSiteData(t).ID, models.HintUsedValue.Advice()
	viewer := shop.Person(t, models.RoleViewer)
	wantPage(t, viewer.Get(t, fmt.Sprint("/findings/", id)), http.StatusOK, advice, "2031-03-04T10:00:00Z", "Fresh email", "k3x9@example.com",
		"Cleanup, after each attempt", "The cleanup failed", "Skipped: it is optional", "With unique texts (not counted)")
	wantPage(t, viewer.Get(t, fmt.Sprint("/api/v1/findings/", id)), http.StatusOK, `"advice":["`+advice, "/evidence/1/unique/trace.zip")
}
