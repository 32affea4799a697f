package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"referee/cmd/referee/internal/cli"
	"referee/cmd/referee/internal/offline"
	"referee/models"
)

func codeVerdicts(t *testing.T, stdout string) (said []string) {
	t.Helper()
	for line := range strings.Lines(stdout) {
		var v models.CodeVerdict
		if err := json.Unmarshal([]byte(line), &v); err != nil {
			t.Fatal(err)
		}
		said = append(said, fmt.Sprint(v.Place(), " ", v.Score, " ", v.Band, " ", v.Reported))
	}
	return said
}

func TestReviewScoresWhatARealLinterFound(t *testing.T) {
	sample := filepath.Join("..", "..", "referee", "review", "testdata", "faulty")
	got := runCommand(t, "", "review", sample+".sarif", "--repo", sample, "--json", "--fail-on", "high")
	want := "store.go:10 0.9 HIGH true; store.go:14 0.95 HIGH true; store.go:20 0.5 LOW true; store.go:19 0.3 SUPPRESSED false"
	if said := strings.Join(codeVerdicts(t, got.stdout), "; "); said != want || got.code != cli.ExitFailed ||
		got.stderr != "3 reported, 1 suppressed below the threshold, 0 rejected\n" {
		t.Errorf("got %s, from %+v", said, got)
	}
}

const twoInCode = "- {title: \"@all \\e[2J <img src=x>\", path: a.go, line: 1, pattern: select-star, snippet: \"```\"}\n- {title: Style, path: a.go, line: 2, pattern: minor-style}\n"

func TestReviewFlags(t *testing.T) {
	t.Setenv(offline.ThresholdVariable, "0.3")
	for flags, want := range map[string]struct {
		code int
		says string
	}{
		"":                                 {0, "Speculative: below 0.50\n  0.30  a.go:2  Style\n        0.30 minor-style\n"},
		"--threshold 0.8 --fail-on low":    {0, "0 reported, 2 suppressed"},
		"--fail-on medium":                 {cli.ExitFailed, `@all \u001b[2J`},
		"--fail-on HIGH":                   {0, "MEDIUM: should address"},
		"--format markdown":                {0, "`a.go:1`: `@all  [2J <img src=x>`\n\n````text\n```\n````"},
		"--format sarif":                   {0, `"level": "warning"`},
		"--repo .":                         {0, "2 rejected (2 not_found)"},
		"--threshold 70 --fail-on all":     {cli.ExitBadInput, "not a number from 0 to 1"},
		"--repo no-such-folder":            {cli.ExitBadInput, "cannot open the repository"},
		"no-such-file.sarif --fail-on low": {cli.ExitBadInput, "2 reported"},
	} {
		got := runCommand(t, twoInCode, append([]string{"review", "-"}, strings.Fields(flags)...)...)
		if got.code != want.code || !strings.Contains(got.stdout+got.stderr, want.says) {
			t.Errorf("%q gave %+v, want %+v", flags, got, want)
		}
	}
}

func TestReviewSubmits(t *testing.T) {
	server, _ := pointAtServer(t)
	got := runCommand(t, twoInCode+"- {title: Bad, path: a.go, factors: [theoretic]}", "review", "-", "--submit", "shop", "--json")
	if said := strings.Join(codeVerdicts(t, got.stdout), "; "); said != "a.go:1 0.7 MEDIUM true; a.go:2 0.3 SUPPRESSED false" ||
		got.code != cli.ExitBadInput || !strings.Contains(got.stdout, server.URL+"/findings/") {
		t.Errorf("got %+v", got)
	}
	if counts, err := server.Store.CountFindings(t.Context(), "shop"); err != nil || counts[models.StateQueued] != 1 || counts[models.StateSuspect] != 1 {
		t.Errorf("the server has %v (%v)", counts, err)
	}
}
