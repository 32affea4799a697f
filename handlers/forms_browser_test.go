package handlers_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/proto"

	"referee/models"
	"referee/referee/access"
	"referee/views"
	"referee/web/browsertest"
	"referee/web/webtest"
)

type browserTest func(*testing.T, shop, *browsertest.Tab)

// asLead gives each test a server of its own, and a tab in which a lead is signed in.
func asLead(t *testing.T, tests map[string]browserTest) {
	t.Parallel()
	browser := browsertest.Start(t)
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			shop, tab := startShop(t), browser.NewTab(t)
			tab.Open(shop.SignInURL(t, models.RoleLead))
			test(t, shop, tab)
		})
	}
}

func TestFormsInABrowser(t *testing.T) {
	asLead(t, map[string]browserTest{
		"a double click decides once":            aDoubleClickDecidesOnce,
		"an undo of nothing says so":             anUndoOfNothingSaysSo,
		"a token and a person are made once":     aTokenAndAPersonAreMadeOnce,
		"resetting one's own password":           resettingOnesOwnPasswordLocksNobodyOut,
		"a note outlasts a conflict":             aNoteOutlastsAConflict,
		"a note outlasts the end of the session": aNoteOutlastsTheSession,
		"settings with no address are kept":      settingsWithNoAddressAreKept,
		"an error keeps the navigation":          anErrorKeepsTheNavigation,
	})
}

const shownSecret = `document.querySelector(".code code").textContent`

func aDoubleClickDecidesOnce(t *testing.T, shop shop, tab *browsertest.Tab) {
	shop.judged(t, "cart")
	tab.Open(shop.URL + views.FindingURL(shop.judged(t, "search").ID))
	tab.FollowTwice("Approve")
	tab.Sees("#notices", "Approved: #2 The search throws. The precision of no-js-error rose from 0.70 to 0.75.")
	tab.Sees("h1", "The cart throws")
}

func anUndoOfNothingSaysSo(t *testing.T, shop shop, tab *browsertest.Tab) {
	id := shop.judged(t, "cart").ID
	tab.Open(shop.URL + views.FindingURL(id))
	tab.Follow("Won’t fix")
	if _, err := shop.Service.Undo(t.Context(), id, "colleague"); err != nil {
		t.Fatal(err)
	}
	tab.Follow("Undo")
	tab.Sees("#notices", "Nothing was changed. #1: that decision has been undone already.")
}

func aTokenAndAPersonAreMadeOnce(t *testing.T, shop shop, tab *browsertest.Tab) {
	tab.Open(shop.URL + views.TokensURL)
	tab.Fill("name", "explorer")
	tab.FollowTwice("Create the token")
	token := tab.Eval(shownSecret)
	tab.Reload()
	if tokens, err := shop.Store.Tokens(t.Context()); err != nil || len(tokens) != 1 || tab.Eval(shownSecret) != token {
		t.Errorf("got the tokens %+v, and a reload shows %s in place of %s (%v)", tokens, tab.Eval(shownSecret), token, err)
	}

	tab.Follow("People")
	tab.Fill("name", "Bo")
	tab.Fill("email", "bo@shop.example")
	tab.FollowTwice("Add the person")
	tab.Reload()
	shop.signInAs(t, "bo@shop.example", tab.Eval(shownSecret), http.StatusSeeOther)
}

func resettingOnesOwnPasswordLocksNobodyOut(t *testing.T, shop shop, tab *browsertest.Tab) {
	tab.Open(shop.URL + views.PeopleURL)
	email := tab.Eval(`document.querySelector("[name=person]").value`)
	tab.Click("Reset or remove")
	tab.FollowTwice("Reset the password")
	tab.Reload()
	shop.signInAs(t, email, tab.Eval(shownSecret), http.StatusSeeOther)

	// Whoever has the browser next does not get to see it.
	endSession(t, tab)
	tab.Reload()
	tab.Sees("main", "This form has been sent already, in a session that has ended")
}

func endSession(t *testing.T, tab *browsertest.Tab) {
	t.Helper()
	if err := (proto.NetworkDeleteCookies{Name: access.CookieName, URL: tab.Eval("location.origin")}).Call(tab.Page); err != nil {
		t.Fatal(err)
	}
}

func TestTheFirstAccountIsCreatedOnce(t *testing.T) {
	t.Parallel()
	server, tab := webtest.Start(t, nil), browsertest.Start(t).NewTab(t)
	link, err := server.Access.FirstLeadLink(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	tab.Open(server.URL + link)
	tab.Fill("name", "Lead")
	tab.Fill("email", "lead@shop.example")
	tab.Fill("password", "a long enough password")
	tab.FollowTwice("Create the account")
	tab.Sees("h1", "Welcome to Referee")
}

func aNoteOutlastsAConflict(t *testing.T, shop shop, tab *browsertest.Tab) {
	other, id := shop.judged(t, "search").ID, shop.judged(t, "cart").ID
	tab.Open(shop.URL + views.FindingURL(id))
	tab.Fill("note", "Only with an empty cart")
	if _, err := shop.Service.Merge(t.Context(), id, other, "colleague"); err != nil {
		t.Fatal(err)
	}
	tab.Follow("Approve")
	tab.Sees("#notices", "Nothing was changed.")
	tab.Sees(".code", "Only with an empty cart")
}

func aNoteOutlastsTheSession(t *testing.T, shop shop, tab *browsertest.Tab) {
	const password = "a long enough password"
	if _, err := shop.Access.AddUser(t.Context(), access.NewUser{Email: "bo@shop.example", Name: "Bo", Password: password}, models.RoleReviewer); err != nil {
		t.Fatal(err)
	}
	id := shop.judged(t, "cart").ID
	tab.Open(shop.URL + views.FindingURL(id))
	tab.Fill("note", "Seen & heard\ntwice")
	endSession(t, tab)
	tab.Follow("Approve")
	tab.Sees(".banner", "Your session has ended, so nothing was changed.")
	for _, typed := range []string{"a wrong password", password} {
		tab.Fill("email", "bo@shop.example")
		tab.Fill("password", typed)
		tab.Follow("Sign in")
	}
	tab.Follow("Send it now")
	tab.Sees("#notices", "Approved: #1")
	if got := shop.finding(t, id).Decision; got == nil || got.By != "Bo" || strings.Join(strings.Fields(got.Note), " ") != "Seen & heard twice" {
		t.Errorf("got the decision %+v", got)
	}
}

func settingsWithNoAddressAreKept(t *testing.T, shop shop, tab *browsertest.Tab) {
	for _, tried := range []struct{ tab, field, fault string }{
		{"jira", "jira.email", "Give Jira's address"},
		{"alerts", "notify[2].secret", "Give an address"},
		{"tracker", "tracker.url", "github"},
	} {
		tab.Open(shop.URL + "/projects/shop/settings/" + tried.tab)
		tab.Follow("Save")
		tab.Sees("#notices", "Nothing to save.")
		tab.Fill(tried.field, "https://typed.example")
		tab.Follow("Save")
		tab.Sees(".field-error", tried.fault)
		if got := tab.Eval(`document.getElementsByName("` + tried.field + `")[0].value`); got != "https://typed.example" {
			t.Errorf("%s holds %q", tried.field, got)
		}
	}
}

func anErrorKeepsTheNavigation(t *testing.T, shop shop, tab *browsertest.Tab) {
	tab.Open(shop.URL + "/findings/404")
	tab.Sees("main", "There is no finding 404.")
	tab.Follow("Rules")
	tab.Follow("New rule")
	tab.Eval(`document.getElementsByName("title")[0].value = "x".repeat(1_050_000)`)
	tab.Follow("Save")
	tab.Sees("h1", "That is too large")
	tab.Follow("Back to the page before")
	tab.Sees("h1", "New rule")

	if _, err := shop.Access.AddUser(t.Context(), access.NewUser{Email: "bo@shop.example", Name: "Bo", Password: "a long enough password"}, models.RoleViewer); err != nil {
		t.Fatal(err)
	}
	for range 10 {
		shop.signInAs(t, "bo@shop.example", "a guess", http.StatusUnauthorized)
	}
	tab.Follow("Sign out")
	tab.Fill("email", "bo@shop.example")
	tab.Fill("password", "another guess")
	tab.Follow("Sign in")
	tab.Sees("form .banner", "Too many failed sign-ins")
}
