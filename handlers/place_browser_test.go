package handlers_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"referee/models"
	"referee/referee/refereetest"
	"referee/views"
	"referee/web/browsertest"
)

func TestAPersonsPlaceIsKept(t *testing.T) {
	asLead(t, map[string]browserTest{
		"in a list of two pages":         inAListOfTwoPages,
		"in the queue after a rescoring": inTheQueueAfterARescoring,
		"in a sample":                    inASample,
		"in a project":                   inAProject,
		"at an attempt":                  atAnAttempt,
		"a list says that it is stale":   aListSaysThatItIsStale,
		"on a phone":                     onAPhone,
	})
}

const focusedRow = ".finding-row:focus-within"

func (s shop) decide(t *testing.T, id int64, choice models.Choice) {
	t.Helper()
	if _, err := s.Service.Decide(t.Context(), id, models.Decision{Choice: choice, By: "colleague"}); err != nil {
		t.Fatal(err)
	}
}

// judgedMany gives each finding a page of its own, which has letters for its number.
func (s shop) judgedMany(t *testing.T, count int) {
	t.Helper()
	for i := range count {
		s.judged(t, fmt.Sprintf("page %c%c", 'a'+i/26, 'a'+i%26))
	}
}

func inAListOfTwoPages(t *testing.T, shop shop, tab *browsertest.Tab) {
	shop.judgedMany(t, 56)
	focus := func(id int) {
		tab.Eval(fmt.Sprintf(`document.querySelector("#finding-%d .finding-title").focus()`, id))
	}
	tab.Open(shop.URL + "/projects/shop/queue")
	tab.Press('j')

	// A row that has left is struck out, and neither keys nor Select all take it.
	focus(20)
	shop.decide(t, 20, models.ChoiceApprove)
	tab.Sees(".finding-row.gone", "#20")
	tab.Eval(`document.querySelector("[data-select-all]").click()`)
	tab.Sees(".bulk", "49 selected")
	tab.Press(input.Escape, 'j')
	tab.Sees(focusedRow, "#19")
	if held := tab.Eval(`document.getElementById("held-back").textContent`); held != "" {
		t.Errorf("a row from the next page counts as %s", held)
	}

	// Far down the list, the notice is in view, and its undoing brings the focus back.
	tab.FollowKey('a')
	tab.Sees(focusedRow, "#18")
	tab.SeesInWindow("#notices .banner", "Approved: #19")
	tab.FollowKey('u')
	tab.SeesInWindow(focusedRow, "#19")

	// The selection and the focus go on to the next page.
	focus(6)
	tab.Press('x')
	tab.FollowKey('j')
	tab.Sees(focusedRow, "#5")
	tab.Sees(".bulk", "1 selected, 1 on other pages")

	// The way back leads to the page that has the finding.
	tab.FollowKey(input.Enter)
	tab.FollowKey('j')
	tab.FollowKey('l')
	tab.Sees(focusedRow, "#4")
	tab.Press('x')
	tab.FollowKey('a')
	tab.Sees("#notices", "Approved: 2 findings (#6, #4)")
	tab.Open(shop.URL + views.FindingURL(1))
	tab.FollowKey('l')
	tab.Sees(focusedRow, "#1")
}

func inTheQueueAfterARescoring(t *testing.T, shop shop, tab *browsertest.Tab) {
	shop.Judged(t, "shop", "title: The order fails\nsteps: [goto /order]\nrule: no-server-error")
	shop.judgedMany(t, 4)
	tab.Open(shop.URL + views.FindingURL(5))
	tab.Follow("False positive")
	tab.Sees("#notices", "That took 3 findings from the queue to the suspects.")
	tab.Sees("h1", "The order fails")
	tab.Follow("Undo")
	tab.Sees("#notices", "That took 3 findings from the suspects to the queue.")
}

func inASample(t *testing.T, shop shop, tab *browsertest.Tab) {
	shop.replayer.Always("HHH")
	shop.judgedMany(t, 8)
	tab.Open(shop.URL + "/projects/shop/samples")
	tab.Fill("size", "0")
	tab.Follow("Draw")
	tab.Sees(".field-error", "Give 1 or more")
	tab.Fill("size", "3")
	tab.Follow("Draw")
	samples, err := shop.Service.Samples(t.Context(), "shop")
	if err != nil {
		t.Fatal(err)
	}
	tab.Follow(samples[0].Findings[0].Title)
	for _, drawn := range samples[0].Findings {
		tab.Sees("h1", drawn.Title)
		tab.Follow("False positive")
	}
	tab.Sees(".stat", "3 of 3")
}

func inAProject(t *testing.T, shop shop, tab *browsertest.Tab) {
	tab.Follow("Administration")
	tab.Fill("name", "Tief im Süden")
	tab.Fill("base_url", refereetest.BaseURL)
	tab.Follow("Create the project")
	tab.Sees("#notices", "tief-im-suden")
	tab.Follow("Administration")
	tab.Sees(".switcher summary", "Tief im Süden")
	tab.Follow("Sign out")
	tab.Open(shop.SignInURL(t, models.RoleLead))
	tab.Sees(".switcher summary", "Tief im Süden")

	tab.Follow("Administration")
	tab.Click("Archive")
	tab.Follow("Yes, archive it")
	if listed := tab.Eval(`document.querySelectorAll(".switcher li").length`); listed != "1" {
		t.Errorf("the switcher lists %s projects", listed)
	}
	if _, err := shop.Service.Submit(t.Context(), refereetest.Report(t, refereetest.Bundle("cart", "no-js-error"))); models.KindOf(err) != models.ErrConflict {
		t.Errorf("an archived project answers a report with %v", err)
	}
	tab.Follow("Garden shop")
	tab.Sees("#banners", "This project is archived.")
	tab.Follow("Administration")
	tab.Follow("Restore")
	shop.judged(t, "cart")
}

func atAnAttempt(t *testing.T, shop shop, tab *browsertest.Tab) {
	id := shop.judged(t, "cart").ID
	release := shop.holdReplays(t)
	tab.Open(shop.URL + views.FindingURL(id))
	tab.Follow("Replay again")
	tab.Eval(`document.getElementById("show-3").click()`)
	tab.Sees("#trace strong", "Attempt 3")
	release()
	tab.Sees("#last-run", "Last ran")
	tab.Sees("#trace strong", "Attempt 3")
	tab.Reload()
	tab.Sees("#trace strong", "Attempt 3")
}

func aListSaysThatItIsStale(t *testing.T, shop shop, tab *browsertest.Tab) {
	shop.judged(t, "cart")
	tab.Follow("Approval queue")
	block := func(patterns ...string) {
		if err := errors.Join(proto.NetworkEnable{}.Call(tab.Page), proto.NetworkSetBlockedURLs{Urls: append([]string{}, patterns...)}.Call(tab.Page)); err != nil {
			t.Fatal(err)
		}
	}
	block("*/queue")
	tab.SeesInWindow("#stale", "This page is out of date.")
	block()
	tab.Sees("main:has(#stale[hidden])", "The cart throws")
}

func onAPhone(t *testing.T, shop shop, tab *browsertest.Tab) {
	shop.decide(t, shop.judged(t, "search").ID, models.ChoiceWontFix)
	shop.decide(t, shop.judged(t, "blog").ID, models.ChoiceApprove)
	tab.Resize(390, 844)
	tab.Open(shop.URL + views.FindingURL(shop.judged(t, "cart").ID))
	tab.SeesInWindow("button", "Approve")
	tab.SeesInWindow("button", "Won’t fix")
	tab.Open(shop.URL + "/projects/shop/queue")
	tab.Press('j', 'x')
	tab.SeesInWindow("#selected", "1 selected")
	tab.SeesInWindow("button", "Won’t fix")
}
