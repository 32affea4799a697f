package handlers_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"referee/models"
	"referee/referee/refereetest"
	"referee/web/browsertest"
	"referee/web/webtest"
)

// TestALeadsWork goes from an empty server to tuned thresholds and back.
func TestALeadsWork(t *testing.T) {
	t.Parallel()
	replayer := &refereetest.Replayer{}
	shop, tab := shop{webtest.Start(t, replayer), replayer}, browsertest.Start(t).NewTab(t)
	tab.Open(shop.SignInURL(t, models.RoleLead))

	agent := leadSetsUp(t, shop, tab)
	for i, choice := range []string{"approve", "approve", "false_positive"} {
		report := fmt.Sprintf("title: No VAT on page %[1]c\nsteps: [goto /page-%[1]c]\nrule: vat-line", 'a'+i)
		finding := webtest.Decode[models.Finding](t, agent.Do(t, http.MethodPost, "/api/v1/projects/shop/findings?wait=60s", report), http.StatusOK)
		wantPage(t, shop.Token(t, models.RoleReviewer, "").Do(t, http.MethodPost, fmt.Sprintf("/api/v1/findings/%d/decision", finding.ID), `{"decision": "`+choice+`"}`), http.StatusOK)
	}
	leadReadsTheRecord(tab)
	leadTunes(t, shop, tab)
}

func leadSetsUp(t *testing.T, shop shop, tab *browsertest.Tab) (agent webtest.Client) {
	tab.Fill("name", "Shop")
	tab.Fill("base_url", refereetest.BaseURL)
	tab.Follow("Create the project")
	tab.Click("Submit the first finding")
	tab.Sees("#first-steps", "referee submit shop -")

	tab.Follow("Make the token")
	tab.Fill("name", "explorer")
	tab.Follow("Create the token")
	_, token, _ := strings.Cut(tab.Eval(`document.querySelector(".code code").textContent`), "REFEREE_TOKEN=")

	tab.Follow("People")
	tab.Fill("name", "Bo")
	tab.Fill("email", "bo@shop.example")
	tab.Follow("Add the person")
	shop.signInAs(t, "bo@shop.example", tab.Eval(`document.querySelector(".code code").textContent`), http.StatusSeeOther)

	tab.Follow("Rules")
	tab.Follow("New rule")
	tab.Fill("id", "vat-line")
	tab.Fill("observe[1].name", "vat")
	tab.Fill("observe[1].selector", "#vat")
	tab.Eval(`document.getElementsByName("observe[1].as")[0].value = "visible"`)
	tab.Fill("condition", "vta")
	tab.Follow("Save")
	tab.Sees("#condition-help .field-error", "vat")
	tab.Fill("condition", "vat")
	tab.Follow("Save")
	tab.Sees("#rule-vat-line", "Prior only")
	tab.Sees("#rule-vat-line", "13 more confirmations before it can file")
	return shop.Nobody().With("Authorization", "Bearer "+token)
}

func leadReadsTheRecord(tab *browsertest.Tab) {
	tab.Follow("Insights")
	tab.Sees(".bars", "Scored for the queue 3")
	tab.Sees("tr", "explorer")
	tab.Click("The same as a table")
	// The scores were 0.56, 0.60 and 0.628.
	tab.Sees("details tr", "0.6 to 0.7\t2\t2\t50% (9% to 90%)")

	tab.Follow("Rules")
	tab.Sees("#rule-vat-line", "2 of 3 confirmed")
	tab.Sees("#rule-vat-line", "3 findings")
	tab.Sees("#rule-vat-line", "0.687")
	tab.Sees("#rule-vat-line", "22 more confirmations before it can file")
}

func leadTunes(t *testing.T, shop shop, tab *browsertest.Tab) {
	tab.Follow("Settings")
	tab.Fill("thresholds.file", "0.95")
	tab.Follow("Preview the change")
	tab.Sees(".preview", "Filing becomes unreachable")
	// With twelve replays, the first finding would have scored 0.65 and the other two more.
	tab.Fill("thresholds.file", "0.66")
	tab.Follow("Preview again")
	tab.Sees(".preview", "2 of 3 findings would have taken another route")
	tab.Sees(".preview", "1 approved, 1 dismissed, 0 undecided")
	tab.Follow("Save this change")
	tab.Sees(".banner", "Saved.")

	tab.Follow("Rules")
	tab.Sees("#rule-vat-line", "1 more confirmation before it can file")
	tab.Follow("Switch off")
	tab.Sees("#rule-vat-line", "rejected until it is switched on")

	tab.Follow("Settings")
	tab.Follow("History")
	tab.Sees("main", "by lead, ")
	tab.Sees("ins", "0.66")
	tab.Follow("Roll back to version 2")
	tab.Sees("del", "[vat-line]")
	tab.Follow("Roll back")
	tab.Sees(".banner", "again as in version 2")
	if got := shop.settings(t); got.Version != 5 || got.Project.Thresholds.File != 0.85 || got.Project.SwitchedOff("vat-line") {
		t.Errorf("rolled back to %+v", got)
	}
}
