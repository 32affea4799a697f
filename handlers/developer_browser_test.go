package handlers_test

import (
	"context"
	"strings"
	"testing"

	"referee/models"
	"referee/referee/access"
	"referee/referee/judge"
	"referee/referee/refereetest"
	"referee/web/browsertest"
)

func aDeveloperAsksWhyATicketExists(t *testing.T, browser *browsertest.Browser) {
	shop, tab := startShop(t), browser.NewTab(t)
	decide := func(id int64, choice models.Choice) {
		t.Helper()
		if _, err := shop.Service.Decide(t.Context(), id, models.Decision{Choice: choice, By: "Ada", Note: "Seen by hand"}); err != nil {
			t.Fatal(err)
		}
	}
	withdrawn := shop.judged(t, "search").ID
	decide(withdrawn, models.ChoiceApprove)
	if _, err := shop.Service.Deploy(t.Context(), "shop", "v41", "ci"); err != nil {
		t.Fatal(err)
	}
	shop.replayer.Follow(func(context.Context, judge.Case) models.Run {
		run := refereetest.Run("RHR")
		run.Attempts[0].Signals = []models.Signal{{Kind: models.SignalJSError, Text: "TypeError: total is undefined"}}
		return run
	})
	id := shop.Judged(t, "shop", "title: Paying throws\nsteps: [goto /cart, click text=Pay]\nrule: no-js-error").ID
	decide(id, models.ChoiceApprove)
	// The rule's record moves on after the filing.
	shop.replayer.Always("RRR")
	decide(shop.judged(t, "blog").ID, models.ChoiceFalsePositive)
	if _, err := shop.Service.Undo(t.Context(), withdrawn, "Ada"); err != nil {
		t.Fatal(err)
	}
	ticket, err := shop.Service.Ticket(t.Context(), id)
	if err != nil {
		t.Fatal(err)
	}

	developer := access.NewUser{Email: "dev@shop.example", Name: "Dev", Password: "a long enough password"}
	if _, err := shop.Access.AddUser(t.Context(), developer, models.RoleViewer); err != nil {
		t.Fatal(err)
	}
	tab.Open(ticket.Link)
	tab.Fill("email", developer.Email)
	tab.Fill("password", developer.Password)
	tab.Follow("Sign in")

	tab.Sees("#why", ticket.Why)
	tab.Sees("#score", "Score at filing")
	tab.Sees("#last-run", "On deploy v41")
	tab.Click("Oracle: universal")
	tab.Sees("#score", "wrong on any site")
	tab.Click("Reproduced in 2 of 3")
	tab.Sees("#score", "2 reproduced, 1 passed")
	tab.Click("Precision: 1 of 1 confirmed")
	tab.Sees("#score", "(1 + 5 × 0.70) / (1 + 5)")
	if basis := tab.Eval(`document.querySelector("#score .precedents").innerText`); !strings.Contains(basis, "The search throws") ||
		!strings.Contains(basis, "undone since") || strings.Contains(basis, "The blog throws") || strings.Contains(basis, "Paying") {
		t.Errorf("the decisions behind the precision are given as %q", basis)
	}

	// The attempt that passed is beside the one that reproduced, step by step.
	const lastStep = "#trace .trace-row:last-child"
	tab.Sees(lastStep+" > :first-child:has(img) [aria-label=Console]", "TypeError: total is undefined")
	tab.Sees(lastStep+" > :first-child [aria-label=Network] .tone-bad", "GET /api/step-2")
	tab.Sees(lastStep+" > :last-child [aria-label=Network] .tone-neutral", "GET /api/step-2")
	tab.Click("None")
	tab.Sees("#trace:not(.paired)", "Attempt 1")
	tab.Click("3")
	tab.Sees("#trace:not(.paired)", "Attempt 3")

	download := func(selector string) string {
		return tab.Eval(`fetch(document.querySelector('` + selector + `').href).then(answer => answer.text())`)
	}
	if got := download("#trace a[download]"); got != "the trace of attempt 3" {
		t.Errorf("the trace is %q", got)
	}
	if got := download(`a[href$="/bundle"]`); got != ticket.Bundle {
		t.Errorf("the bundle is %q, want %q", got, ticket.Bundle)
	}
	tab.Sees(".code", "referee check "+ticket.BundleName+" --base-url")
	for _, event := range []string{"Submitted", "Judged", "Decided: approved. Seen by hand"} {
		tab.Sees("#history", event)
	}
}
