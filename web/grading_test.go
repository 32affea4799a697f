package web_test

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"referee/models"
	"referee/referee/refereetest"
	"referee/web/webtest"
)

func startScriptedShop(t *testing.T, marks string) *webtest.Server {
	t.Helper()
	t.Parallel()
	replayer := &refereetest.Replayer{}
	replayer.Always(marks)
	server := webtest.Start(t, replayer)
	server.Apply(t, "shop", projectFile)
	return server
}

func mustShow(t *testing.T, got webtest.Response, status int, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if got.Status != status || !strings.Contains(got.Body, text) {
			t.Errorf("got %d, want %d with %q: %s", got.Status, status, text, got.Body)
		}
	}
}

func TestExportHasEveryFindingAndNoFormula(t *testing.T) {
	server := startShop(t)
	lead := server.Token(t, models.RoleLead, "")
	finding := server.Judged(t, "shop", `{"title": "=SUM(A1) £5;+1", "source": "@bot", "steps": ["goto /cart"], "rule": "no-js-error"}`)
	lead.Do(t, http.MethodPost, fmt.Sprintf("/api/v1/findings/%d/decision", finding.ID), `{"decision": "approve", "note": " \u001b-2,\n\"=3\""}`)
	// More than one page of them.
	for copied := finding; copied.ID < 250; {
		copied.ID = 0
		if err := server.Store.SaveFinding(t.Context(), &copied, models.Event{}); err != nil {
			t.Fatal(err)
		}
	}

	rows, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(lead.Get(t, "/api/v1/projects/shop/export?format=csv").Body, "\ufeff"))).ReadAll()
	if err != nil || len(rows) != 251 {
		t.Fatalf("got %d rows (%v), want a head and 250", len(rows), err)
	}
	for column, want := range map[string]string{
		"id": fmt.Sprint(finding.ID), "title": "'=SUM(A1) £5;'+1", "sources": "'@bot", "note": "  '-2,\n\"'=3\"",
		"decision": "approve", "precision": "0.7", "state": "filed",
	} {
		if got := rows[250][slices.Index(rows[0], column)]; got != want {
			t.Errorf("%s is %q, want %q", column, got, want)
		}
	}

	if row := strings.Join(rows[250], " "); regexp.MustCompile(`\.\d{13}`).MatchString(row) {
		t.Errorf("a number has the noise of its binary form: %s", row)
	}

	var line struct {
		models.Finding
		Bundle models.Bundle `json:"bundle"`
	}
	filed := server.Person(t, models.RoleViewer).Get(t, "/api/v1/projects/shop/export?state=filed").Body
	if err := json.Unmarshal([]byte(filed), &line); err != nil || line.Bundle.Title != finding.Title || line.Decision == nil || line.Score != finding.Score {
		t.Errorf("the filed finding was exported as %s (%v)", filed, err)
	}
	mustShow(t, lead.Get(t, "/api/v1/projects/shop/export?format=xls"), http.StatusUnprocessableEntity, "jsonl or csv")
	mustShow(t, lead.Get(t, "/api/v1/projects/nowhere/export"), http.StatusNotFound, "no project")
}

func TestASampleOfTheRejectedEstimatesTheBugsLost(t *testing.T) {
	const samples = "/api/v1/projects/shop/samples"
	server := startScriptedShop(t, "HHH")
	lead, person := server.Token(t, models.RoleLead, ""), server.Person(t, models.RoleLead)
	mustShow(t, lead.Do(t, http.MethodPost, samples, ""), http.StatusUnprocessableEntity, "no such rejected finding")
	for _, page := range "ghijklmn" {
		server.Judged(t, "shop", fmt.Sprintf("title: Page %c throws\nsteps: [goto /%[1]c]\nrule: no-js-error", page))
	}
	lead.Do(t, http.MethodPost, "/api/v1/projects/shop/findings", "title: Nothing")
	for body, want := range map[string]string{`{"size": 201}`: "1 to 200", `{"reason": "score"}`: "rejects no finding", `{"sise": 3}`: "a whole size"} {
		mustShow(t, lead.Do(t, http.MethodPost, samples, body), http.StatusUnprocessableEntity, want)
	}

	sample := webtest.Decode[models.Sample](t, lead.Do(t, http.MethodPost, samples, `{"size": 5, "reason": "not_reproduced"}`), http.StatusCreated)
	if sample.Population != 8 || len(sample.Findings) != 5 || sample.Lost != nil {
		t.Fatalf("drew %+v, want 5 of 8 and no estimate yet", sample)
	}
	for i, choice := range []string{"approve", "false_positive", "false_positive", "wont_fix"} {
		lead.Do(t, http.MethodPost, fmt.Sprintf("/api/v1/findings/%d/decision", sample.Findings[i].ID), `{"decision": "`+choice+`"}`)
	}
	mustShow(t, lead.Get(t, samples), http.StatusOK, `"reviewed":4,"real":1,"lost":{"estimate":2,"low":1,"high":5}`)

	mustShow(t, person.PostForm(t, "/projects/shop/samples", url.Values{"size": {"many"}}), http.StatusUnprocessableEntity, "whole number")
	person.PostForm(t, "/projects/shop/samples", url.Values{"size": {"30"}})
	mustShow(t, person.Get(t, "/projects/shop/samples"), http.StatusOK, "5 of 5 rejected findings", "1 to 5")
}

func TestOnlyALeadIsOfferedPromotion(t *testing.T) {
	server := startShop(t)
	finding := server.Judged(t, "shop", "title: No title\nsteps: [goto /cart]\ncondition: title != ''")
	page, lead := fmt.Sprint("/findings/", finding.ID), server.Person(t, models.RoleLead)
	if strings.Contains(server.Person(t, models.RoleReviewer).Get(t, page).Body, "Promote") {
		t.Error("a reviewer is offered promotion")
	}
	mustShow(t, lead.Get(t, page), http.StatusOK, "Promote to rule")
	mustShow(t, lead.PostForm(t, page+"/promote", url.Values{"id": {"has title"}, "title": {"Kept"}}), http.StatusUnprocessableEntity, "aria-invalid", `value="Kept"`)
	mustShow(t, lead.Do(t, http.MethodPost, "/api/v1"+page+"/promote", `{"id": "has-title"}`), http.StatusCreated, `"rejudged":1`)
	mustShow(t, lead.Get(t, "/api/v1"+page+"?wait=3m"), http.StatusOK, `"state":"queued"`, `"rule":"has-title"`)
}

func TestASourceGetsBackWhatNeedsAnotherLook(t *testing.T) {
	server := startScriptedShop(t, "RRH")
	agent := server.Token(t, models.RoleAgent, "")
	own := server.Judged(t, "shop", "title: Own\nsource: explorer\nsteps: [goto /cart]\ncondition: title != ''")
	joined := server.Judged(t, "shop", "title: First\nsource: crawler\nsteps: [goto /help]\ncondition: title != ''")
	server.Judged(t, "shop", "title: Second\nsource: explorer\nsteps: [goto /help]\ncondition: title != ''")
	server.Judged(t, "shop", "title: Another's\nsource: crawler\nsteps: [goto /home]\ncondition: title != ''")
	server.Judged(t, "shop", "title: By rule\nsource: explorer\nsteps: [goto /cart]\nrule: no-js-error")

	var got []int64
	for _, finding := range webtest.Decode[struct{ Items []models.Finding }](t, agent.Get(t, "/api/v1/projects/shop/findings?source=explorer&reason=another_look"), http.StatusOK).Items {
		got = append(got, finding.ID)
	}
	if want := []int64{joined.ID, own.ID}; !slices.Equal(got, want) {
		t.Errorf("listed %v, want %v", got, want)
	}
	mustShow(t, agent.Get(t, "/api/v1/projects/shop/findings?reason=another-look"), http.StatusUnprocessableEntity, "another_look")

	agent.Do(t, http.MethodPost, "/api/v1/projects/shop/deploys", "{}")
	if runs, err := server.Store.Runs(t.Context(), own.ID); err != nil || len(runs) != 2 {
		t.Errorf("after a deploy it has %d runs (%v), want 2", len(runs), err)
	}
}

func TestAnOutageIsOneBanner(t *testing.T) {
	server := startShop(t)
	viewer := server.Person(t, models.RoleViewer)
	mustShow(t, viewer.Get(t, "/api/v1/projects/shop/outage"), http.StatusOK, `{"down":false}`)
	if err := server.Store.BeginOutage(t.Context(), "shop", "the site is down"); err != nil {
		t.Fatal(err)
	}
	mustShow(t, viewer.Get(t, "/api/v1/projects/shop/outage"), http.StatusOK, `"down":true`)
	if banners := strings.Count(viewer.Get(t, "/projects/shop/pending").Body, "The site is down."); banners != 1 {
		t.Errorf("the page has %d banners", banners)
	}
}
