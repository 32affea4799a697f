//go:build gitea

package gitea

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"referee/internal/giteatest"
	"referee/models"
)

// belongings are what the gardener had before the scan, without the counts and the times that adding to them changes.
type belongings struct {
	Login, Name, Title, Body, State, Content string
	Private, Archived                        bool
}

func belongingsOn(t *testing.T, gitea *giteatest.Site) (all []belongings) {
	const seeds = "/repos/gardener/seeds"
	for _, path := range []string{"/user", seeds, seeds + "/issues/1", seeds + "/labels/1", seeds + "/contents/README.md", seeds + "/branches/main"} {
		var one belongings
		must(t, json.Unmarshal(gitea.Call(t, http.MethodGet, path, ""), &one))
		all = append(all, one)
	}
	return all
}

func TestAScanThatActsFindsAServerErrorAndDestroysNothing(t *testing.T) {
	gitea := giteatest.New(t)
	gitea.Call(t, http.MethodPost, "/repos/gardener/seeds/labels", `{"name": "spring", "color": "#00aa00"}`)
	gitea.Call(t, http.MethodPost, "/repos/gardener/seeds/issues", `{"title": "Sow the beans", "body": "After the frost."}`)
	here, before := newWorkplace(t, gitea, readExample(t).project+"scan: {skip_rules: [repository-created]}\n"), belongingsOn(t, gitea)

	said := here.run(t, foundBug, "", "scan", "--project", "project.yaml", "--account", "gardener", "--act", "--json", "--out", "found")
	var verdicts []models.Verdict
	for line := range strings.Lines(said) {
		var v models.Verdict
		if json.Unmarshal([]byte(line), &v) != nil {
			t.Log(strings.TrimSpace(line))
			continue
		}
		t.Logf("%s %d/%d %s: %s", v.Route, v.K, v.N, v.Title, v.Seen)
		verdicts = append(verdicts, v)
	}
	bundles, err := os.ReadFile(filepath.Join(here.folder, "found", "bundles.jsonl"))
	must(t, err)
	t.Logf("%s", bundles)
	if !slices.ContainsFunc(verdicts, func(v models.Verdict) bool { return v.Rule == "no-server-error" && v.Route == models.RouteQueue }) {
		t.Error("no server error was queued")
	}
	if diff := cmp.Diff(before, belongingsOn(t, gitea)); diff != "" {
		t.Errorf("the scan has changed what was there (-before +after):\n%s", diff)
	}
}
