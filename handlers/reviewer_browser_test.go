package handlers_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"referee/models"
	"referee/referee"
	"referee/referee/judge"
	"referee/referee/refereetest"
	"referee/web/browsertest"
)

// aReviewerClearsTheQueueByKeyboard never uses the mouse.
func aReviewerClearsTheQueueByKeyboard(t *testing.T, shop shop, tab *browsertest.Tab) {
	// Low enough for a false positive to leave the others in the queue.
	shop.Apply(t, "shop", "base_url: "+refereetest.BaseURL+"\nthresholds: {queue: 0.4}")
	ids := map[string]int64{}
	for _, name := range []string{"account", "blog", "pot list", "pot page", "delivery", "footer", "gallery"} {
		ids[name] = shop.judged(t, name).ID
	}
	const focused = ".finding-row:focus-within"
	tab.TabTo("Approval queue")
	tab.FollowKey(input.Enter)
	tab.Press('?')
	tab.Sees("#keys:popover-open", "False positive")
	tab.Press('a', input.Escape, 'j', 'j', 'j', 'k')
	tab.Sees(focused, "The footer throws")

	// A decision moves on, and its undoing comes back.
	tab.FollowKey(input.Enter)
	tab.FollowKey('f')
	tab.Sees("h1", "The delivery throws")
	tab.Sees(".banner", "False positive: #6 The footer throws. The precision of no-js-error fell from 0.70 to 0.583.")
	tab.FollowKey('u')
	tab.Sees("h1", "The footer throws")
	tab.Type("nawful for users")
	tab.Press(input.Escape)
	tab.FollowKey('a')
	tab.Sees("#similar", "“awful for users”")

	// A colleague is quicker.
	if _, err := shop.Service.Decide(t.Context(), ids["delivery"], models.Decision{Choice: models.ChoiceApprove, By: "Ada"}); err != nil {
		t.Fatal(err)
	}
	tab.FollowKey('w')
	tab.Sees(".banner", "Nothing was changed. Ada has already decided on this finding (approved)")

	// A search holds from the list to its findings, and back.
	tab.TabTo("Approval queue")
	tab.FollowKey(input.Enter)
	tab.Type("/po")
	tab.FollowKey(input.Enter)
	tab.Sees(".list-head", "2 found")
	tab.Press('j')
	tab.FollowKey(input.Enter)
	tab.FollowKey('j')
	tab.Sees("h1", "The pot list throws")
	tab.FollowKey('l')
	tab.Sees(focused, "The pot list throws")

	tab.Press('x', 'k', 'x')
	tab.Sees(".bulk", "2 selected")
	tab.FollowKey('a')
	tab.Sees(".banner", "Approved: 2 findings (#4, #3). The precision of no-js-error rose from 0.785 to 0.833.")
	tab.TabTo("Clear the filters")
	tab.FollowKey(input.Enter)

	// With nothing selected, a key decides the row with the focus, which passes to the next.
	tab.Press('j', 'j')
	tab.FollowKey('w')
	tab.Sees(focused, "The account throws")
	tab.FollowKey('a')
	tab.Sees(focused, "The gallery throws")
	tab.FollowKey(input.Enter)
	tab.FollowKey('a')
	tab.Sees(".empty", "Nothing waits for approval")

	for name, id := range ids {
		choice, by := models.ChoiceApprove, "reviewer"
		if name == "blog" {
			choice = models.ChoiceWontFix
		}
		if name == "delivery" {
			by = "Ada"
		}
		if decision := shop.finding(t, id).Decision; decision == nil || decision.Choice != choice || decision.By != by {
			t.Errorf("the %s ended with %+v, want %s by %s", name, decision, choice, by)
		}
	}
}

func theRowUnderThePointerStaysPut(t *testing.T, shop shop, tab *browsertest.Tab) {
	shop.judged(t, "cart")
	taken := shop.judged(t, "search")
	tab.Follow("Approval queue")
	point := func(x, y float64) {
		t.Helper()
		if err := tab.Page.Mouse.MoveTo(proto.Point{X: x, Y: y}); err != nil {
			t.Fatal(err)
		}
	}
	const place = `document.getElementById("finding-1").getBoundingClientRect().top`
	before := tab.Eval(place)
	var top float64
	if _, err := fmt.Sscan(before, &top); err != nil {
		t.Fatal(err)
	}
	point(600, top+10)

	if _, err := shop.Service.Decide(t.Context(), taken.ID, models.Decision{Choice: models.ChoiceApprove, By: "Ada"}); err != nil {
		t.Fatal(err)
	}
	shop.judged(t, "account")
	shop.judged(t, "blog")
	tab.Sees("#held-back", "2 new")
	tab.Sees(".finding-row.gone", "The search throws")
	tab.Sees("#nav [aria-current] .number", "3")
	if after := tab.Eval(place); after != before {
		t.Errorf("the row moved from %s to %s", before, after)
	}

	point(5, 5)
	tab.Sees(".finding-row:first-child", "The blog throws")

	// A selection outlasts a refresh.
	tab.Press('j', 'x')
	shop.judged(t, "footer")
	tab.Sees("#held-back", "1 new")
	tab.Sees(".bulk", "1 selected")
	tab.Sees(".finding-row:has(:checked):focus-within", "The blog throws")
}

// paused reports one attempt, and ends its run once it is let go.
type paused struct {
	*refereetest.Replayer
	letGo chan struct{}
}

func (p paused) Replay(ctx context.Context, c judge.Case, options judge.Options) (models.Run, error) {
	options.Progress(refereetest.Run("R"))
	select {
	case <-p.letGo:
	case <-ctx.Done():
	}
	return p.Replayer.Replay(ctx, c, options)
}

func aRunningReplayIsWatched(t *testing.T, browser *browsertest.Browser) {
	replayer := paused{&refereetest.Replayer{}, make(chan struct{})}
	shop, tab := startShopWith(t, replayer), browser.NewTab(t)
	tab.Open(shop.SignInURL(t, models.RoleReviewer))
	tab.Follow("Pending")
	report := referee.Report{Project: "shop", Actor: "test", Body: []byte("title: The cart throws\nsteps: [goto /cart]\nrule: no-js-error")}
	if _, err := shop.Service.Submit(t.Context(), report); err != nil {
		t.Fatal(err)
	}
	tab.Sees(".finding-row:has(.mark.reproduced)", "Replaying")
	tab.Follow("The cart throws")
	tab.Sees("#last-run:has(.mark.reproduced)", "Replaying")
	close(replayer.letGo)
	tab.Sees("#score", "0.56")
	tab.Sees("#last-run", "Last ran just now")
}
