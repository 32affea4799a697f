//go:build gitea

// Package gitea judges the findings of docs/examples.md on a real Gitea, with the built program.
package gitea

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"referee/internal/giteatest"
	"referee/models"
)

// The exit codes of check.
const (
	noBug     = 0
	foundBug  = 1
	undecided = 3
)

func TestCheckingOnGitea(t *testing.T) {
	t.Parallel()
	files, gitea := readExample(t), giteatest.New(t)
	here := newWorkplace(t, gitea, files.project)
	if lines := strings.Count(files.project, "\n"); lines >= 20 {
		t.Errorf("the project file has %d lines", lines)
	}

	t.Run("doctor gets in", func(t *testing.T) {
		said := here.run(t, 0, "", "doctor", "--project", "project.yaml")
		if !regexp.MustCompile(`(?m)^ok +account .*gardener`).MatchString(said) {
			t.Errorf("got %s", said)
		}
	})
	t.Run("a real 500 reproduces", func(t *testing.T) {
		got := here.check(t, foundBug, files.search)
		if got.Route != models.RouteQueue || got.K != 3 || got.N != 3 {
			t.Errorf("got %+v", got)
		}
	})
	t.Run("a fresh name passes three times", func(t *testing.T) {
		before := gitea.Repositories(t)
		got := here.check(t, noBug, files.freshName)
		if made := gitea.Repositories(t) - before; got.Outcome != models.OutcomeNotReproduced || got.N != 3 || made != 3 {
			t.Errorf("made %d repositories, and got %+v", made, got)
		}
	})
	t.Run("a used name is no bug", func(t *testing.T) {
		got := here.check(t, undecided, files.usedName)
		if got.Route != models.RouteSuspect || got.Reason != models.ReasonState || !slices.Contains(got.Hints, models.HintUsedValue) {
			t.Errorf("got %+v", got)
		}
	})
	t.Run("a second Gitea is a baseline that is only read", func(t *testing.T) {
		baseline := giteatest.New(t)
		must(t, os.WriteFile(filepath.Join(here.folder, "baseline.pem"), baseline.Certificate, 0o600))
		project := strings.Replace(files.project, "https://localhost:3000", gitea.URL, 1) +
			fmt.Sprintf("baseline: production\nenvironments: {production: {base_url: %q, tls: {ca: baseline.pem}}}\n", baseline.URL)
		must(t, os.WriteFile(filepath.Join(here.folder, "compared.yaml"), []byte(project), 0o600))
		compared := func(bundle string) (verdict models.Verdict) {
			must(t, json.Unmarshal([]byte(here.run(t, foundBug, bundle, "check", "-", "--project", "compared.yaml", "--json")), &verdict))
			return verdict
		}
		if got := compared(files.search); got.Compared() != models.BaselineAlreadyThere {
			t.Errorf("the 500 is %+v", got.Baseline)
		}
		steps, _, _ := strings.Cut(files.freshName, "rule:")
		got := compared(steps + "condition: title == 'No such title'")
		if got.Compared() != models.BaselineUnknown || !strings.Contains(got.Baseline.Why, "/repo/create") || baseline.Repositories(t) != 1 {
			t.Errorf("with %d repositories on the baseline, got %+v", baseline.Repositories(t), got.Baseline)
		}
	})
	t.Run("a wrong password gives no verdict", func(t *testing.T) {
		wantNoVerdict(t, here.withPassword("wrong").check(t, undecided, files.freshName), models.CauseLogin, models.CausePaused)
	})
	t.Run("a stopped site gives no verdict", func(t *testing.T) {
		gitea.Stop()
		wantNoVerdict(t, here.check(t, undecided, files.freshName), models.CauseSiteDown)
	})
}

func wantNoVerdict(t *testing.T, got models.Verdict, causes ...models.Cause) {
	t.Helper()
	if got.Outcome != models.OutcomeError || got.Route != "" || got.N != 0 || !slices.Contains(causes, got.Attempts[0].Cause) {
		t.Errorf("want an error of %s, got %+v", causes, got)
	}
}

func TestAServerWaitsUntilGiteaIsReachedAgain(t *testing.T) {
	t.Parallel()
	files, gitea := readExample(t), giteatest.New(t)
	server := newWorkplace(t, gitea, files.project).serve(t)
	isJudged := func(f models.Finding) bool { return f.State != models.StatePending && !f.Replaying }
	bug := server.submit(t, files.search)
	server.until(t, bug, "the bug's verdict", isJudged)
	server.call(t, http.MethodPost, fmt.Sprintf("/findings/%d/decision", bug), `{"decision": "approve"}`)

	for _, trouble := range []struct {
		name        string
		begin, mend func()
		causes      []models.Cause
		// shown is what the project's outage says of it.
		shown string
		// report is sent meanwhile, and ends in the state.
		report string
		state  models.State
	}{
		{
			name: "a stopped site", begin: gitea.Stop, mend: func() { gitea.Start(t) },
			causes: []models.Cause{models.CauseSiteDown}, shown: `"down":true`, report: files.freshName, state: models.StateRejected,
		},
		{
			name: "a wrong password", begin: func() { server.withPassword("wrong").apply(t) }, mend: func() { server.apply(t) },
			causes: []models.Cause{models.CauseLogin, models.CausePaused}, shown: `"account":"gardener"`, report: files.usedName, state: models.StateSuspect,
		},
	} {
		t.Log(trouble.name)
		trouble.begin()
		deployed := time.Now()
		server.call(t, http.MethodPost, "/projects/gitea/deploys", "{}")
		giteatest.Await(t, "the bug's attempts", func() (bool, string) {
			outage := string(server.call(t, http.MethodGet, "/projects/gitea/outage", ""))
			return strings.Contains(outage, trouble.shown), outage
		})
		report := server.submit(t, trouble.report)
		waiting := server.until(t, report, "the new finding's attempts", func(f models.Finding) bool { return len(f.Attempts) > 0 })
		wantNoVerdict(t, waiting.Verdict, trouble.causes...)
		filed := server.until(t, bug, "the bug", func(models.Finding) bool { return true })
		if waiting.State != models.StatePending || filed.State != models.StateFiled || !filed.Replaying {
			t.Fatalf("the new finding is %s, and the bug is %s: %+v", waiting.State, filed.State, filed.Recheck)
		}

		trouble.mend()
		judged := server.until(t, report, "the new finding's verdict", isJudged)
		filed = server.until(t, bug, "the bug's next check", func(f models.Finding) bool { return f.Recheck != nil && f.Recheck.At.After(deployed) })
		if judged.State != trouble.state || filed.State != models.StateFiled || filed.Recheck.Result != models.RecheckStillThere {
			t.Fatalf("once mended, the new finding is %s, and the bug is %s: %+v", judged.State, filed.State, filed.Recheck)
		}
	}
}
