package handlers_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"referee/models"
	"referee/views"
	"referee/web/webtest"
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

func TestAColleagueOfTheSameNameIsAnotherPerson(t *testing.T) {
	t.Parallel()
	shop := startShop(t)
	id := shop.judged(t, "cart").ID
	first := models.Decision{Choice: models.ChoiceApprove, By: "reviewer"}
	if _, err := shop.Service.Decide(t.Context(), id, first); err != nil {
		t.Fatal(err)
	}
	late := shop.Person(t, models.RoleReviewer).PostForm(t, views.FindingURL(id)+"/decision", url.Values{"decision": {"approve"}, "note": {"Mine too"}})
	wantPage(t, late, http.StatusConflict, "has already decided", "Mine too")
}

func TestApprovingWhatHasBeenFixedMeanwhileWarnsFirst(t *testing.T) {
	t.Parallel()
	shop := startShop(t)
	id, reviewer := shop.judged(t, "cart").ID, shop.Person(t, models.RoleReviewer)
	wantPage(t, reviewer.Get(t, views.FindingURL(id)), http.StatusOK, `name="seen" value="queued"`)
	shop.replayer.Always("HHHHHHHHHHHH")
	if _, err := shop.Service.Deploy(t.Context(), "shop", "v2", "ci"); err != nil {
		t.Fatal(err)
	}
	if _, err := shop.Service.AwaitVerdict(t.Context(), id, time.Minute); err != nil {
		t.Fatal(err)
	}

	approve := func(seen string) webtest.Response {
		return reviewer.PostForm(t, views.FindingURL(id)+"/decision", url.Values{"decision": {"approve"}, "seen": {seen}})
	}
	wantPage(t, approve("queued"), http.StatusConflict, "has been fixed since you opened it", `name="seen" value="fixed"`)
	if ticket := shop.finding(t, id).Ticket; ticket != nil {
		t.Errorf("a ticket was filed: %+v", ticket)
	}
	wantPage(t, approve("fixed"), http.StatusSeeOther)
}
