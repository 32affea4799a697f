package handlers_test

import (
	"net/http"
	"testing"

	"referee/models"
	"referee/referee"
	"referee/views"
)

func (s shop) reviewed(t *testing.T) models.Finding {
	t.Helper()
	findings, err := s.Service.SubmitReview(t.Context(), referee.Report{Project: "shop", Actor: "linter", Body: []byte(
		`{title: Every column, path: store.go, line: 3, snippet: "SELECT * FROM <b>", pattern: select-star, factors: [theoretical]}`)})
	if err != nil {
		t.Fatal(err)
	}
	return findings[0]
}

func TestACodeFindingShowsItsCodeAndFollowsItsSettings(t *testing.T) {
	t.Parallel()
	s := startShop(t)
	lead, address := s.Person(t, models.RoleLead), views.FindingURL(s.reviewed(t).ID)
	wantPage(t, lead.Get(t, address), http.StatusOK, "store.go:3", "SELECT * FROM <b>", "0.70 select-star − 0.10 theoretical = 0.60", "Awaiting approval")

	const tab = "/projects/shop/settings/review"
	wantPage(t, lead.PostForm(t, tab, fieldsOn(t, lead.Get(t, tab), "review.bases.select-star", "7")), http.StatusUnprocessableEntity)
	wantPage(t, lead.PostForm(t, tab, fieldsOn(t, lead.Get(t, tab), "review.bases.select-star", "0.4")), http.StatusSeeOther)
	wantPage(t, lead.Get(t, address), http.StatusOK, "0.40 select-star − 0.10 theoretical = 0.30: below the threshold")
}

func TestTheFunnelTakesNoCodeFindingForADuplicate(t *testing.T) {
	t.Parallel()
	s := startShop(t)
	s.reviewed(t)
	s.judged(t, "cart")
	s.judged(t, "cart")
	wantPage(t, s.Person(t, models.RoleViewer).Get(t, "/projects/shop/insights"), http.StatusOK, "1 reported before")
}
