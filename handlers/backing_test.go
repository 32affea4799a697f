package handlers_test

import (
	"context"
	"net/http"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"

	"referee/models"
	"referee/referee/judge"
	"referee/referee/refereetest"
	"referee/views"
	"referee/web/browsertest"
)

func (s shop) claimed(t *testing.T, title string) models.Finding {
	t.Helper()
	return s.Judged(t, "shop", "title: "+title+"\nsource: explorer\nsteps: [goto /cart]\ncondition: title == '"+title+"'")
}

func TestABackedFindingShowsItsClaimBesideTheEvidence(t *testing.T) {
	t.Parallel()
	replayer := &refereetest.Replayer{}
	shop := shop{startShopWith(t, replayer), replayer}
	replayer.Follow(func(context.Context, judge.Case) models.Run {
		run := refereetest.Run("RRR")
		for i := range run.Attempts {
			run.Attempts[i].Witnessed.Signals = []models.Signal{{Kind: models.SignalGarbledText, Text: "the page shows “<b>$NaN</b>”", Subject: "$NaN"}}
		}
		return run
	})
	page := shop.Person(t, models.RoleReviewer).Get(t, views.FindingURL(shop.claimed(t, "Cart").ID))
	wantPage(t, page, http.StatusOK, "No value on the page is garbled", "the page shows “<b>$NaN</b>”", "The finder expected", "title == 'Cart'")
	if strings.Contains(page.Body, "<b>$NaN") {
		t.Error("the page's text became markup")
	}
}

func TestALeadClearsWhatHasNoRuleByKeyboard(t *testing.T) {
	shop := startShop(t)
	older, newer := shop.claimed(t, "Older"), shop.claimed(t, "Newer")
	tab := browsertest.Start(t).NewTab(t)
	tab.Open(shop.SignInURL(t, models.RoleLead))
	tab.Open(shop.URL + views.ListURL("shop", models.StateSuspect))
	tab.Sees("#reasons [aria-current]", "Reproduced, no rule")
	tab.Sees("#nav .nested", "2")

	tab.Follow(newer.Title)
	tab.FollowKey(input.KeyA)
	tab.Sees("h1", older.Title)
	tab.Sees("#nav .nested", "1")
	tab.Follow("Promote it to a rule")
	tab.Sees("#promote", "title == 'Newer'")
}
