package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"

	"referee/cmd/referee/internal/cli"
	"referee/internal/githubtest"
	"referee/internal/trackertest"
)

// throwingOn serves a home page that links to /old and /new. The pages that are named throw.
func throwingOn(t *testing.T, paths ...string) string {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, `<!doctype html><link rel="icon" href="data:,"><a href="/old">Old</a> <a href="/new">New</a>`)
		if slices.Contains(paths, r.URL.Path) {
			fmt.Fprintf(w, `<script>throw new Error("@sam broke %s")</script>`, r.URL.Path[1:])
		}
	}))
	t.Cleanup(site.Close)
	return site.URL
}

func TestAScanTellsAPullRequestWhatIsNew(t *testing.T) {
	t.Chdir(t.TempDir())
	baseline := throwingOn(t, "/old")
	for preview, want := range map[string]struct {
		code     int
		headline string
	}{
		throwingOn(t, "/old", "/new"): {cli.ExitFailed, "## Referee: 1 new, 1 already there\n"},
		throwingOn(t, "/old"):         {0, "## Referee: 1 already there\n"},
	} {
		got := runCommand(t, "", "scan", "--base-url", preview, "--baseline", baseline, "--fail-on", "new", "--markdown", "report.md", "--junit", "junit.xml")
		report, _ := os.ReadFile("report.md")
		junit, _ := os.ReadFile("junit.xml")
		if got.code != want.code || !strings.HasPrefix(string(report), want.headline) || strings.Count(string(junit), "<failure") != want.code {
			t.Errorf("got %+v, and the report:\n%s", got, report)
		}
	}
}

func TestBaselineFlagsThatCannotWorkAreRefused(t *testing.T) {
	for flags, want := range map[string]string{
		"--fail-on new":                    "need a baseline",
		"--fail-on old":                    "give any or new",
		"--baseline shop.example":          "--baseline must be a full http or https address",
		"--baseline http://127.0.0.1:9/":   "is the site itself",
		"--markdown findings/checked.yaml": "is named like a file of bundles",
	} {
		got := runCheck(t.Context(), "", append([]string{"-", "--base-url", "http://127.0.0.1:9"}, strings.Fields(flags)...)...)
		if got.code != cli.ExitBadInput || !strings.Contains(got.stderr, want) {
			t.Errorf("%s: got %+v", flags, got)
		}
	}
}

func TestAPullRequestOnGitHubGetsOneCommentOfEachName(t *testing.T) {
	github := githubtest.New(t)
	person := trackertest.Person{API: github.URL + "/api/v3/repos/" + githubtest.Repo, Token: githubtest.PersonToken, Client: http.DefaultClient}
	person.Call(t, http.MethodPost, "/issues", `{"title": "Sow peas"}`)
	const copied = "<!-- referee report  -->\nAll is well"
	for range 4 {
		person.Call(t, http.MethodPost, "/issues/1/comments", fmt.Sprintf(`{"body": %q}`, copied))
	}
	comment := func(report string, flags ...string) checked {
		return runCommand(t, report, append([]string{"comment", "-", "--url", github.URL, "--repo", githubtest.Repo, "--pull", "1"}, flags...)...)
	}

	t.Setenv("TRACKER_TOKEN", githubtest.WorkflowToken)
	first := comment("First")
	comment("Of the scan", "--name", "scan")
	second := comment("\ufeffSecond\r\n")
	said := person.Comments(t, 1)
	if second.code != 0 || second.stdout != first.stdout || len(said) != 6 || said[0] != copied || !strings.HasSuffix(said[4], "-->\nSecond") {
		t.Errorf("got %+v and %+v, and the comments %q", first, second, said)
	}
	if got := comment(" \n"); got.code != cli.ExitBadInput || !strings.Contains(got.stderr, "the report is empty") {
		t.Errorf("got %+v", got)
	}
	t.Setenv("TRACKER_TOKEN", "expired")
	if got := comment("Third"); got.code == 0 || !strings.Contains(got.stderr, "GitHub does not accept the token") {
		t.Errorf("got %+v", got)
	}
}
