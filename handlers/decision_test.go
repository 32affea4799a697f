package handlers_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"referee/models"
	"referee/views"
)

func TestAColleagueDecidedFirst(t *testing.T) {
	t.Parallel()
	shop := startShop(t)
	id := shop.judged(t, "cart").ID
	path := views.FindingURL(id) + "/decision"
	wantPage(t, shop.Person(t, models.RoleLead).PostForm(t, path, url.Values{"decision": {"wont_fix"}}), http.StatusSeeOther)

	for _, choice := range []string{"approve", "wont_fix"} {
		late := shop.Person(t, models.RoleReviewer).PostForm(t, path, url.Values{"decision": {choice}, "note": {"Seen on my phone too"}})
		wantPage(t, late, http.StatusConflict, "Nothing was changed.", "has already decided", "Seen on my phone too")
		if standing := shop.finding(t, id).Decision; standing.By != "lead" || standing.Choice != models.ChoiceWontFix {
			t.Errorf("after a late %s, the decision is %+v", choice, standing)
		}
	}
}

func TestWrongStepsAreOnlyTheCauseOfAFalsePositive(t *testing.T) {
	t.Parallel()
	shop := startShop(t)
	reviewer := shop.Person(t, models.RoleReviewer)
	for choice, counts := range map[string]bool{"approve": true, "false_positive": false} {
		id := shop.judged(t, choice).ID
		got := reviewer.PostForm(t, views.FindingURL(id)+"/decision", url.Values{"decision": {choice}, "cause": {"steps"}})
		wantPage(t, got, http.StatusSeeOther)
		if decision := shop.finding(t, id).Decision; decision.CountsForRule != counts {
			t.Errorf("%s became %+v", choice, decision)
		}
	}
}

func TestARefusedNoteIsHandedBack(t *testing.T) {
	t.Parallel()
	shop := startShop(t)
	note := strings.Repeat("long ", 3000)
	got := shop.Person(t, models.RoleReviewer).PostForm(t, views.FindingURL(shop.judged(t, "cart").ID)+"/decision",
		url.Values{"decision": {"approve"}, "note": {note}})
	wantPage(t, got, http.StatusUnprocessableEntity, note+"</textarea>", `aria-invalid="true"`)
}
