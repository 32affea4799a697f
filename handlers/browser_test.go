package handlers_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"referee/models"
	"referee/referee/judge"
	"referee/referee/refereetest"
	"referee/views"
	"referee/web/browsertest"
)

func TestInABrowser(t *testing.T) {
	t.Parallel()
	browser := browsertest.Start(t)
	for name, test := range map[string]func(*testing.T, shop, *browsertest.Tab){
		"decisions change the next score":         decisionsChangeTheNextScore,
		"hostile text stays text":                 hostileTextStaysText,
		"Back ticks no other findings":            backTicksNoOtherFindings,
		"a ticket is copied":                      aTicketIsCopied,
		"verdicts appear with no reload":          verdictsAppearWithNoReload,
		"a reviewer clears the queue by keyboard": aReviewerClearsTheQueueByKeyboard,
		"the row under the pointer stays put":     theRowUnderThePointerStaysPut,
	} {
		t.Run(name, func(t *testing.T) {
			shop, tab := startShop(t), browser.NewTab(t)
			tab.Open(shop.SignInURL(t, models.RoleReviewer))
			test(t, shop, tab)
		})
	}
	t.Run("a running replay is watched", func(t *testing.T) { aRunningReplayIsWatched(t, browser) })
	t.Run("a developer asks why a ticket exists", func(t *testing.T) { aDeveloperAsksWhyATicketExists(t, browser) })
}

func decisionsChangeTheNextScore(t *testing.T, shop shop, tab *browsertest.Tab) {
	shop.judged(t, "cart")
	shop.judged(t, "search")
	tab.DisableScripts()
	tab.Follow("Approval queue")
	if loaded := tab.Eval(`typeof htmx`); loaded != "undefined" {
		t.Fatal("the page's scripts still run")
	}

	tab.Follow("The cart throws")
	tab.Sees("#score", "0.56")
	// Enter on a checkbox must not press Approve, which would leave nothing to decide below.
	tab.TabTo("Won’t fix")
	tab.Press(input.Tab, input.Enter)
	tab.Follow("Won’t fix")
	tab.Sees(".empty", "Nothing waits for approval")
	tab.Follow("Undo")
	tab.Sees("h1", "The cart throws")
	tab.Sees(".banner", "Undone: #1 The cart throws. The precision of no-js-error rose from 0.583 to 0.70.")
	tab.Fill("note", "Seen by a customer too")
	tab.Follow("Approve")
	tab.Sees(".banner", "Approved: #1 The cart throws. The precision of no-js-error rose from 0.70 to 0.75.")
	tab.Sees("h1", "The search throws")
	tab.Sees("#similar", "Seen by a customer too")
	tab.Follow("False positive")
	tab.Sees(".banner", "fell from 0.75 to 0.642.")
	tab.Follow("Filed")
	tab.Follow("The cart throws")
	tab.Sees("main", "This project has no tracker")
	tab.Follow("Dismissed")
	tab.Sees(".finding-row", "The search throws")

	next := shop.judged(t, "account")
	if want := (1 + 5*0.7) / (2 + 5); math.Abs(next.Score.Precision-want) > 1e-9 {
		t.Errorf("the next finding was scored with the precision %v, want %v", next.Score.Precision, want)
	}
	tab.Follow("Approval queue")
	tab.Follow("The account throws")
	tab.Sees("#score", "0.514")
	tab.Click("Precision: 1 of 2 confirmed")
	tab.Sees("#score", "(1 + 5 × 0.70) / (2 + 5)")

	tab.Follow("Approval queue")
	tab.Eval(`document.querySelector("[name=finding]").click()`)
	tab.Follow("Won’t fix")
	tab.Sees(".banner", "Won’t fix: #3 The account throws.")
}

func hostileTextStaysText(t *testing.T, shop shop, tab *browsertest.Tab) {
	hostile := func(place string) string {
		return `</title></textarea></code>"'><b data-injected hx-get="/">` + place + `</b><script>window.injected = 1</script>`
	}
	shop.replayer.Follow(func(context.Context, judge.Case) models.Run {
		run := refereetest.Run("RRB")
		run.Attempts[0].URL = refereetest.BaseURL + "/" + hostile("address")
		run.Attempts[0].Observed = models.Values{"items": models.Texts(hostile("value"), hostile("value"))}
		run.Attempts[0].Signals = []models.Signal{{Kind: models.SignalConsoleError, Text: hostile("console")}}
		run.Attempts[2].Message = hostile("message")
		return run
	})
	bundle, err := json.Marshal(models.Bundle{
		Title: hostile("title"), Description: hostile("description"), Source: "<i data-injected>finder", Rule: "no-duplicates",
		Steps:   []models.Step{{Action: models.ActionGoto, URL: "/"}, {Action: models.ActionFill, Selector: "input", Value: hostile("step")}},
		Observe: models.Observations{"items": {Selector: ".name", As: models.AsTexts}},
	})
	if err != nil {
		t.Fatal(err)
	}
	finding := shop.Judged(t, "shop", string(bundle))
	wantOnlyText := func() {
		t.Helper()
		if injected := tab.Eval(`document.querySelectorAll("[data-injected], body script").length + (window.injected ?? 0)`); injected != "0" {
			t.Errorf("text became markup on %s", tab.Eval("location.pathname"))
		}
	}

	tab.Follow("Suspects")
	tab.Sees(".finding-title", hostile("title"))
	wantOnlyText()

	tab.Fill("q", hostile("title"))
	tab.Follow("Filter")
	tab.Sees(".list-head", "1 found")
	wantOnlyText()

	tab.Open(shop.URL + views.FindingURL(finding.ID))
	tab.Fill("note", hostile("note"))
	tab.Follow("Approve")
	tab.Sees(".banner", "<b data-injected")
	wantOnlyText()
	tab.Open(shop.URL + views.FindingURL(finding.ID))
	for _, place := range []string{"title", "description", "address", "console", "message", "note"} {
		tab.Sees("main", hostile(place))
	}
	tab.Sees("#seen mark", fmt.Sprintf("%q", hostile("value")))
	tab.Sees("#trace [aria-label=Console]", hostile("console"))
	tab.Sees("#history", hostile("note"))
	tab.Sees(".steps", fmt.Sprintf("%q", hostile("step")))
	wantOnlyText()
}

func verdictsAppearWithNoReload(t *testing.T, shop shop, tab *browsertest.Tab) {
	tab.Sees("#first-steps", "Reach the site")
	shop.judged(t, "cart")
	tab.Sees(".finding-row", "The cart throws")
	tab.Sees("#nav [aria-current] .number", "1")
	shop.judged(t, "search")
	tab.Sees(".finding-row", "The search throws")
}

func aTicketIsCopied(t *testing.T, shop shop, tab *browsertest.Tab) {
	browser := tab.Page.Browser()
	err := proto.BrowserGrantPermissions{BrowserContextID: browser.BrowserContextID, Permissions: []proto.BrowserPermissionType{
		proto.BrowserPermissionTypeClipboardReadWrite, proto.BrowserPermissionTypeClipboardSanitizedWrite,
	}}.Call(browser)
	if err != nil {
		t.Fatal(err)
	}
	id := shop.judged(t, "cart").ID
	tab.Open(shop.URL + views.FindingURL(id))
	tab.Follow("Approve")
	tab.Open(shop.URL + views.FindingURL(id))
	tab.Click("Copy as Markdown")
	tab.Sees("[data-copy]", "Copied")
	want, err := shop.Service.TicketMarkdown(t.Context(), id)
	if got := tab.Eval(`navigator.clipboard.readText()`); err != nil || got != strings.TrimSpace(want) {
		t.Errorf("the clipboard holds %q, want %q (%v)", got, want, err)
	}
}

func backTicksNoOtherFindings(t *testing.T, shop shop, tab *browsertest.Tab) {
	for _, name := range []string{"cart", "search", "account", "blog"} {
		shop.judged(t, name)
	}
	tab.Open(shop.URL + "/projects/shop/queue")
	const ticks = `[...document.querySelectorAll("[name=finding]")]`
	const ticked = ticks + `.filter(tick => tick.checked).map(tick => tick.value).join()`
	top, err := models.ParseFindingID(tab.Eval(ticks + `[0].value`))
	if err != nil {
		t.Fatal(err)
	}
	tab.Eval(ticks + `.slice(1, 3).forEach(tick => tick.click())`)
	chosen := tab.Eval(ticked)
	tab.Follow(tab.Eval(`document.querySelectorAll(".finding-title")[1].textContent`))
	if _, err := shop.Service.Decide(t.Context(), top, models.Decision{Choice: models.ChoiceApprove, By: "colleague"}); err != nil {
		t.Fatal(err)
	}
	tab.Back()
	if now := tab.Eval(ticked); now != "" && now != chosen {
		t.Errorf("findings %s were ticked, and after Back %s are", chosen, now)
	}
}
