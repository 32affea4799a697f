package web_test

import (
	"fmt"
	"math"
	"net/http"
	"slices"
	"strings"
	"testing"

	"referee/models"
	"referee/web/webtest"
)

const findingsPath = "/api/v1/projects/shop/findings"

type list[Item any] struct {
	Items []Item
	Next  *string
}

func TestRefusals(t *testing.T) {
	server := startShop(t)
	lead := server.Token(t, models.RoleLead, "")
	finding := fmt.Sprint("/api/v1/findings/", server.Judged(t, "shop", goodBundle).ID)
	huge := goodBundle + "description: " + strings.Repeat("x", 1<<20)

	for _, test := range []struct {
		name          string
		client        webtest.Client
		request, body string
		status        int
		fields        []string
		says          string
	}{
		{"no token", server.Nobody(), "GET " + finding, "", 401, nil, "referee token create"},
		{"the wrong role", server.Token(t, models.RoleAgent, ""), "POST " + finding + "/decision", "", 403, nil, "reviewer or lead"},
		{"no such route", lead, "GET /api/v1/nothing", "", 404, nil, "nothing at this address"},
		{"the wrong method", lead, "DELETE " + finding, "", 405, nil, "Allow"},
		{"no such finding", lead, "GET /api/v1/findings/999", "", 404, nil, "no finding 999"},
		{"an ID out of range", lead, "GET /api/v1/findings/99999999999999999999", "", 404, nil, "no finding"},
		{"the list of no project", lead, "GET /api/v1/projects/shpo/findings", "", 404, nil, "shpo"},
		{"the rules of no project", lead, "GET /api/v1/projects/shpo/rules", "", 404, nil, "shpo"},
		{"a bundle for no project", lead, "POST /api/v1/projects/shpo/findings", goodBundle, 404, nil, "shpo"},
		{"bytes that are no text as a slug", lead, "GET /api/v1/projects/a%00%ff", "", 404, nil, "no project"},
		{"a bad slug", lead, "PUT /api/v1/projects/Garden%20Shop", projectFile, 422, nil, "lower-case"},
		{"a bad project", lead, "PUT /api/v1/projects/shop", projectFile + "tresholds: {}\n", 422, []string{"tresholds"}, "thresholds"},
		{"a bad query", lead, "GET " + findingsPath + "?state=open&limit=0", "", 422, []string{"state", "limit"}, "queued"},
		{"a bad cursor", lead, "GET " + findingsPath + "?cursor=%00", "", 422, []string{"cursor"}, ""},
		{"a bad wait", lead, "POST " + findingsPath + "?wait=soon", goodBundle, 422, []string{"wait"}, "60s"},
		{"two faults in a bundle", lead, "POST " + findingsPath, "title: x\nsteps: [goto /, clik a]\nrule: no-js-eror\n", 422, []string{"steps[2]", "rule"}, "no-js-error"},
		{"two bundles", lead, "POST " + findingsPath, goodBundle + "---\n" + goodBundle, 422, nil, ""},
		{"broken JSON", lead, "POST " + findingsPath, `{"title": `, 422, nil, ""},
		{"a body over the limit", lead, "POST " + findingsPath, huge, 413, nil, "1 MiB"},
		{"a stream over the limit", lead.With("Transfer-Encoding", "chunked"), "POST " + findingsPath, huge, 413, nil, "1 MiB"},
		{"no decision", lead, "POST " + finding + "/decision", "", 422, nil, "approve"},
		{"an unknown decision", lead, "POST " + finding + "/decision", `{"decision": "yes"}`, 422, []string{"decision"}, "wont_fix"},
		{"a decision in another's name", lead, "POST " + finding + "/decision", `{"decision": "approve", "by": "x", "note": 1}`, 422, []string{"by", "note"}, ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			method, path, _ := strings.Cut(test.request, " ")
			response := test.client.Do(t, method, path, test.body)
			problem := webtest.Decode[models.Problem](t, response, test.status)
			if kind := response.Header.Get("Content-Type"); kind != "application/problem+json" || problem.Status != test.status {
				t.Errorf("got %s with %s, want a problem document", response.Body, kind)
			}
			if problem.Detail == "" || !strings.Contains(problem.Detail, test.says) {
				t.Errorf("the detail %q lacks %q", problem.Detail, test.says)
			}
			for _, field := range test.fields {
				if !slices.ContainsFunc(problem.Errors, func(f models.Fault) bool { return f.Field == field }) {
					t.Errorf("no fault names %s: %v", field, problem.Errors)
				}
			}
		})
	}
	if stored := webtest.Decode[list[models.Finding]](t, lead.Get(t, findingsPath), 200).Items; len(stored) != 1 || stored[0].Decision != nil {
		t.Errorf("the refusals left a trace: %+v", stored)
	}
}

func TestAFindingFromSubmissionToUndo(t *testing.T) {
	server := startShop(t)
	agent, reviewer := server.Token(t, models.RoleAgent, "shop"), server.Token(t, models.RoleReviewer, "shop")
	precision := func() float64 {
		rules := webtest.Decode[list[models.RuleStanding]](t, agent.Get(t, "/api/v1/projects/shop/rules"), 200).Items
		return rules[slices.IndexFunc(rules, func(r models.RuleStanding) bool { return r.ID == "no-js-error" })].Precision
	}

	response := agent.Do(t, http.MethodPost, findingsPath+"?wait=5m", goodBundle)
	finding, address := webtest.Decode[models.Finding](t, response, 200), response.Header.Get("Location")
	if finding.State != models.StateQueued || math.Abs(finding.Score.Value-0.56) > 1e-9 || !slices.Equal(finding.Sources, []string{"agent"}) {
		t.Errorf("got %s, want it queued at 0.56 from the token's name", response.Body)
	}
	if want := fmt.Sprint(server.URL, "/findings/", finding.ID); finding.URL != want {
		t.Errorf("its URL is %q, want %q", finding.URL, want)
	}
	if screenshot := finding.Attempts[0].Evidence.Screenshot; !strings.HasPrefix(screenshot, server.URL) || agent.Get(t, screenshot).Status != 200 {
		t.Errorf("its screenshot %q is no absolute URL that answers", screenshot)
	}
	webtest.Decode[models.Finding](t, agent.Do(t, http.MethodPost, address+"/replay?wait=300", ""), 200)

	approved := webtest.Decode[models.Finding](t, reviewer.Do(t, http.MethodPost, address+"/decision", `{"decision": "approve", "note": "seen"}`), 200)
	if approved.State != models.StateFiled || approved.Decision.By != "reviewer" || approved.Decision.Note != "seen" || precision() != 0.75 {
		t.Errorf("approved, it is %s by %+v at the precision %v; want filed by the reviewer at 0.75", approved.State, approved.Decision, precision())
	}
	webtest.Decode[models.Problem](t, reviewer.Do(t, http.MethodPost, address+"/decision", `{"decision": "wont_fix"}`), 409)
	webtest.Decode[models.Finding](t, reviewer.Do(t, http.MethodDelete, address+"/decision", ""), 200)
	if undone := webtest.Decode[models.Finding](t, agent.Get(t, address), 200); undone.State != models.StateQueued || precision() != 0.7 {
		t.Errorf("undone, it is %s at the precision %v; want queued at 0.7", undone.State, precision())
	}
}

func TestSubmissionsWithNoWorker(t *testing.T) {
	t.Parallel()
	server := webtest.Start(t, nil)
	server.Apply(t, "shop", projectFile)
	agent := server.Token(t, models.RoleAgent, "")
	submit := func(client webtest.Client, query, body string) int64 {
		t.Helper()
		finding := webtest.Decode[models.Finding](t, client.Do(t, http.MethodPost, findingsPath+query, body), 202)
		if finding.State != models.StatePending || finding.Attempts == nil {
			t.Errorf("got %+v, want it pending with an empty list of attempts", finding)
		}
		return finding.ID
	}
	if body := agent.Get(t, findingsPath).Body; body != `{"items":[],"next":null}`+"\n" {
		t.Errorf("an empty list is %s", body)
	}

	keyed := agent.With("Idempotency-Key", "one")
	first := submit(keyed, "", goodBundle)
	if again := submit(keyed, "", goodBundle); again != first {
		t.Errorf("the same key made finding %d after %d", again, first)
	}
	webtest.Decode[models.Problem](t, keyed.Do(t, http.MethodPost, findingsPath, goodBundle+"source: other"), 409)
	second := submit(agent, "?wait=10ms", `{"title": "As JSON", "steps": ["goto /a"], "rule": "no-broken-image"}`)
	third := submit(agent, "", "\ufefftitle: From Windows\r\nsteps: [goto /b]\r\nrule: no-server-error\r\n")
	webtest.Decode[models.Problem](t, agent.Do(t, http.MethodPost, findingsPath, `{"title": "Nothing to replay"}`), 422)
	if rejected := webtest.Decode[list[models.Finding]](t, agent.Get(t, findingsPath+"?state=rejected"), 200).Items; len(rejected) != 1 {
		t.Errorf("%d findings are rejected, want the empty one", len(rejected))
	}

	var paged []int64
	for cursor := new(""); cursor != nil && len(paged) < 10; {
		page := webtest.Decode[list[models.Finding]](t, agent.Get(t, findingsPath+"?state=pending&limit=2&cursor="+*cursor), 200)
		for _, finding := range page.Items {
			paged = append(paged, finding.ID)
		}
		cursor = page.Next
	}
	if want := []int64{third, second, first}; !slices.Equal(paged, want) {
		t.Errorf("paged through %v, want %v", paged, want)
	}
}

func TestProjectGoesRoundWithoutItsSecrets(t *testing.T) {
	const path, secret = "/api/v1/projects/new", "hunter2-hunter2"
	lead := startShop(t).Token(t, models.RoleLead, "new")
	put := lead.Do(t, http.MethodPut, path, projectFile+"accounts: {shopper: {basic_auth: {username: sam, password: "+secret+"}}}")
	got := lead.Get(t, path)
	for _, response := range []webtest.Response{put, got, lead.Do(t, http.MethodPut, path, got.Body)} {
		project := webtest.Decode[models.Project](t, response, 200)
		if project.Name != "Garden shop" || len(project.Accounts) != 1 || strings.Contains(response.Body, secret) {
			t.Errorf("got %s, want the project without its secret", response.Body)
		}
	}
}
