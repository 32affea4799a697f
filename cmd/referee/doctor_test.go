package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"referee/cmd/referee/internal/cli"
	"referee/referee/jira/jiratest"
)

// wantDiagnosis runs doctor, and looks for a line that matches each of the patterns.
func wantDiagnosis(t *testing.T, args []string, code int, patterns ...string) {
	t.Helper()
	got := runCommand(t, "", append([]string{"doctor"}, args...)...)
	if strings.Contains(got.stdout+got.stderr, "hush") {
		t.Errorf("a secret can be read in %s%s", got.stdout, got.stderr)
	}
	for _, pattern := range patterns {
		if got.code != code || !regexp.MustCompile("(?m)^"+pattern).MatchString(got.stdout) {
			t.Errorf("want %d and %q, got %d:\n%s%s", code, pattern, got.code, got.stdout, got.stderr)
		}
	}
}

func TestDoctorLeavesNothingOnANewMachine(t *testing.T) {
	data := filepath.Join(t.TempDir(), "new")
	wantDiagnosis(t, []string{"--data", data}, 0, "ok +browser .*replayed a page", "ok +database +PostgreSQL runs", "ok +store ", "skipped +projects ")
	if left, err := os.ReadDir(filepath.Dir(data)); err != nil || len(left) > 0 {
		t.Errorf("it left %v (%v)", left, err)
	}
}

func TestDoctorSaysHowToMendEachPart(t *testing.T) {
	storage := append(ownStorage(t), "--workers", "0")
	s, lead := startServe(t, storage...), createToken(t, append(storage[:4:4], "--role", "lead")...)
	down := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) }))
	defer down.Close()
	jira := jiratest.New(t, jiratest.Cloud).Settings()
	apply := func(slug, site, token string) {
		file := fmt.Sprintf("{base_url: %q, jira: {url: %q, project: %s, email: %q, token: %q}}", site, jira.URL, jira.Project, jira.Email, token)
		if response, body := ask(t, http.DefaultClient, http.MethodPut, s.url+"/api/v1/projects/"+slug, file, "Authorization", "Bearer "+lead); response.StatusCode > http.StatusCreated {
			t.Fatal(body)
		}
	}
	apply("good", priceSite(t, nil), jira.Token)
	wantDiagnosis(t, storage, 0, "skipped +browser ", "ok +database .*projects: 1", "ok +store ", "ok +site +good: ", "ok +jira +good: signed in")

	apply("bad", down.URL, "expired")
	wantDiagnosis(t, storage, cli.ExitFailed, "FAILED +site +bad: .*502.*base_url", "FAILED +jira +bad: .*on its tab", "ok +site +good: ")
	wantDiagnosis(t, append(storage, "--data", t.TempDir()), cli.ExitFailed, "FAILED +store +there is no key: set REFEREE_SECRET_KEY", "skipped +jira +good")
	t.Setenv("REFEREE_SECRET_KEY", strings.Repeat("another", 5))
	wantDiagnosis(t, append(storage, "--data", t.TempDir()), cli.ExitFailed, "FAILED +store +the key is not the one.*--evidence-url")
	t.Setenv("REFEREE_BROWSER", "false")
	wantDiagnosis(t, []string{"--data", t.TempDir(), "--database-url", "postgres:///referee?host=" + t.TempDir()}, cli.ExitFailed,
		"FAILED +browser .*REFEREE_BROWSER", "FAILED +database .*check that it runs")
}
