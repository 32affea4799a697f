package handlers_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"referee/models"
	"referee/web/browsertest"
)

func TestALeadScansFromTheButtonAndSeesTheResultArrive(t *testing.T) {
	s := startShop(t)
	if page := s.Person(t, models.RoleViewer).Get(t, "/projects/shop/scans"); page.Status != http.StatusOK || strings.Contains(page.Body, "Scan now") {
		t.Errorf("a viewer got %d, or the button", page.Status)
	}
	tab := browsertest.Start(t).NewTab(t)
	tab.Open(s.SignInURL(t, models.RoleLead))
	tab.Open(s.URL + "/projects/shop/scans")
	tab.Follow("Scan now")
	tab.Sees("main", "Waiting for a worker")

	scan, taken, err := s.Store.TakeScan(t.Context(), time.Hour)
	if err != nil || !taken {
		t.Fatal(taken, err)
	}
	scan.FinishedAt, scan.Findings = new(s.Store.Now()), []int64{s.judged(t, "cart").ID}
	scan.Coverage = models.ScanCoverage{Pages: 12, Avoided: 1, Applied: map[string]int{"no-js-error": 12}}
	scan.Coverage.AddGap("/<b>admin", "it answers 403 Forbidden")
	if err := s.Store.SaveScan(t.Context(), scan); err != nil {
		t.Fatal(err)
	}
	tab.Sees("main", "12 scanned, 0 not reached, 1 excluded or unsafe")
	tab.Eval(`document.querySelectorAll("main details").forEach(details => details.open = true)`)
	tab.Sees("main", "/<b>admin")
	for _, fault := range tab.AccessibilityFaults() {
		t.Error(fault)
	}
}

func TestAnEmptyProjectOffersAScanAndShowsItsProgress(t *testing.T) {
	s := startShop(t)
	tab := browsertest.Start(t).NewTab(t)
	tab.Open(s.SignInURL(t, models.RoleLead))
	tab.Follow("Choose an account, or let it send forms")
	tab.Click("Press buttons, choose options and send forms")
	tab.Follow("Save")
	tab.Open(s.URL + "/projects/shop/queue")
	tab.Follow("Scan now")
	tab.Sees("main", "300 actions, which write to it")

	scan, taken, err := s.Store.TakeScan(t.Context(), time.Hour)
	if err != nil || !taken {
		t.Fatal(taken, err)
	}
	save := func() {
		if err := s.Store.SaveScan(t.Context(), scan); err != nil {
			t.Fatal(err)
		}
	}
	scan.Coverage = models.ScanCoverage{Pages: 12, Kinds: 5, Acted: true, Actions: 40, UntriedControls: 7, AvoidedControls: 2, Failures: 1}
	save()
	tab.Sees("main", "Actions done: 40. Not tried: 7.")
	tab.Sees("main", "1 failure so far")

	scan.FinishedAt, scan.Failure = new(s.Store.Now()), "the scan saw only a sign-in page"
	save()
	tab.Sees("main", "None before it broke off.")
}
