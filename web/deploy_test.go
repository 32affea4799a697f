package web_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"referee/models"
	"referee/referee/refereetest"
)

func TestDeployHook(t *testing.T) {
	server := startShop(t)
	finding := server.Judged(t, "shop", goodBundle)
	pipeline := server.Token(t, models.RoleAgent, "shop")
	const hook = "/api/v1/projects/shop/deploys"

	for _, good := range []struct{ query, body, version string }{
		{"", "", ""},
		{"", "{}", ""},
		{"?version=a1b2c3", "", "a1b2c3"},
		{"", "\ufeff{\"version\": \" 1.4.2 \"}\r\n", "1.4.2"},
	} {
		response := pipeline.Do(t, http.MethodPost, hook+good.query, good.body)
		var deployed models.Deployed
		if err := json.Unmarshal([]byte(response.Body), &deployed); err != nil || response.Status != http.StatusAccepted {
			t.Fatalf("%+v: %d %s", good, response.Status, response.Body)
		}
		if deployed.Version != good.version || deployed.Checking != 1 || deployed.By != "agent" {
			t.Errorf("%+v gave %+v", good, deployed)
		}
		if _, err := server.Service.AwaitVerdict(t.Context(), finding.ID, refereetest.Patience); err != nil {
			t.Fatal(err)
		}
		runs, err := server.Store.Runs(t.Context(), finding.ID)
		if err != nil || runs[0].Trigger != models.TriggerDeploy || runs[0].DeployID != deployed.ID || runs[0].Deploy != good.version {
			t.Errorf("%+v started the run %+v: %v", good, runs[0], err)
		}
	}

	for body, want := range map[string]string{
		"version=1":           "no JSON object",
		`{"verison": "1"}`:    "unknown key; use base_url, version",
		`{"version": 1}`:      "must be a string",
		`{"version": "a\nb"}`: "one line",
	} {
		if got := pipeline.Do(t, http.MethodPost, hook, body); got.Status != http.StatusUnprocessableEntity || !strings.Contains(got.Body, want) {
			t.Errorf("%s: %d %s", body, got.Status, got.Body)
		}
	}
	if got := server.Token(t, models.RoleLead, "").Do(t, http.MethodPost, "/api/v1/projects/none/deploys", ""); got.Status != http.StatusNotFound {
		t.Errorf("an unknown project: %d", got.Status)
	}
}
