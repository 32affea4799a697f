package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"referee/models"
)

// The demo's tests cover the rules that the shop breaks. These are the others, and a lead's rule with an oracle of its choice.
func TestRulesTellABrokenPageFromASoundOne(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		if r.URL.Path == "/broken" {
			fmt.Fprint(w, `<p>1</p><p>2</p><button onclick="this.before(document.querySelector('p').cloneNode(true)); console.error('no filter')">Filter</button>`)
		} else {
			fmt.Fprint(w, `<p>2</p><p>1</p><button onclick="document.querySelector('p').remove()">Filter</button>`)
		}
	}))
	defer site.Close()
	project := "base_url: " + site.URL + `
replays: {max: 3}
rules: [{id: dearest-first, oracle: business, observe: {shown: {selector: p, as: numbers}}, condition: "shown[0] == 2"}]`
	checks := []struct {
		bundle string
		weight float64
	}{
		{"rule: no-console-error\nsteps: [goto %s, click button]", 1},
		{"rule: sorted-descending\nsteps: [goto %s]\nobserve: {values: {selector: p, as: numbers}}", 0.8},
		{"rule: filter-narrows\nsteps: [goto %s, observe before, click button]\nobserve: {before: {selector: p, as: count}, after: {selector: p, as: count}}", 0.8},
		{"rule: dearest-first\nsteps: [goto %s]", 0.95},
	}

	var bundles []string
	for _, c := range checks {
		bundles = append(bundles, "title: Broken\n"+fmt.Sprintf(c.bundle, "/broken"), "title: Sound\n"+fmt.Sprintf(c.bundle, "/sound"))
	}
	file := filepath.Join(t.TempDir(), "project.yaml")
	writeInput(t, file, project)
	got := runCheck(t.Context(), strings.Join(bundles, "\n---\n"), "-", "--project", file, "--json")
	verdicts := got.verdicts(t)
	if len(verdicts) != len(bundles) {
		t.Fatalf("got %d verdicts, want %d: %s", len(verdicts), len(bundles), got.stderr)
	}
	for i, v := range verdicts {
		want := []models.Outcome{models.OutcomeReproduced, models.OutcomeNotReproduced}[i%2]
		if v.Outcome != want || v.Score.Weight != checks[i/2].weight {
			t.Errorf("%s, %s: %s at a weight of %g, want %s at %g", v.Rule, v.Title, v.Outcome, v.Score.Weight, want, checks[i/2].weight)
		}
	}
}
