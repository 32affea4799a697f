package main

import (
	"bytes"
	"context"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"referee/cmd/referee/internal/cli"
	"referee/models"
)

// checked is how one run of referee check ended.
type checked struct {
	code           int
	stdout, stderr string
}

func runCheck(ctx context.Context, stdin string, args ...string) checked {
	var stdout, stderr bytes.Buffer
	code := run(ctx, append([]string{"check"}, args...), strings.NewReader(stdin), &stdout, &stderr)
	return checked{code, stdout.String(), stderr.String()}
}

func (c checked) verdicts(t *testing.T) []models.Verdict {
	t.Helper()
	var verdicts []models.Verdict
	for line := range strings.Lines(c.stdout) {
		var v models.Verdict
		if err := json.Unmarshal([]byte(line), &v); err != nil {
			t.Fatalf("%q is no verdict: %v", line, err)
		}
		verdicts = append(verdicts, v)
	}
	return verdicts
}

// priceSite serves /PRICE as a page that shows that price. /hang calls hung, and never answers.
func priceSite(t *testing.T, hung func()) string {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/hang" {
			hung()
			<-r.Context().Done()
			return
		}
		fmt.Fprintf(w, `<!doctype html><p class="price">%s</p>`, r.URL.Path[1:])
	}))
	t.Cleanup(site.Close)
	return site.URL
}

func priceBundle(title, price string) string {
	quoted, _ := json.Marshal(title)
	return fmt.Sprintf(`{"title": %s, "steps": ["goto /%s"], "rule": "price-above-zero", `+
		`"observe": {"prices": {"selector": ".price", "as": "numbers"}}}`+"\n", quoted, price)
}

func writeInput(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestCheckJudgesAFolderAndKeepsItsReports(t *testing.T) {
	t.Chdir(t.TempDir())
	writeInput(t, "found/a.jsonl", priceBundle("../../Free rake", "0")+`{"title": "Looks odd"}`+"\n"+
		strings.Replace(priceBundle("A slip", "0"), `"rule"`, `"descripton": "", "rule"`, 1))
	writeInput(t, "found/more/b.yaml", priceBundle("Hose", "12"))
	writeInput(t, "found/project.yaml", "name: Shop\nbase_url: "+priceSite(t, nil))
	writeInput(t, "found/notes.txt", "not a bundle")
	writeInput(t, "found/old/001-rake/verdict.json", "{}")

	got := runCheck(t.Context(), priceBundle("No number", "soon"),
		"found", "-", "--project", "found/project.yaml", "--json", "--out", "kept", "--junit", "reports/junit.xml")

	verdicts := got.verdicts(t)
	var routes []string
	for _, v := range verdicts {
		routes = append(routes, fmt.Sprintf("%s: %s %s %d/%d", v.Title, v.Route, v.Reason, v.K, v.N))
	}
	want := []string{
		"../../Free rake: queue score 3/3", "Looks odd: rejected empty 0/0", "Hose: rejected not_reproduced 0/3", "No number: suspect blocked 0/3",
	}
	if diff := cmp.Diff(want, routes); diff != "" || got.code != cli.ExitBadInput {
		t.Fatalf("exit %d, %s\n%s", got.code, got.stderr, diff)
	}
	for line := range strings.Lines(got.stderr) {
		if !strings.HasPrefix(line, "found/a.jsonl:2: ") && !strings.HasPrefix(line, "found/a.jsonl:3: descripton: ") {
			t.Errorf("unexpected fault: %s", line)
		}
	}

	var kept models.Verdict
	if data, err := os.ReadFile("kept/001-free-rake/verdict.json"); err != nil || json.Unmarshal(data, &kept) != nil || !cmp.Equal(kept, verdicts[0]) {
		t.Errorf("kept %s, %v", data, err)
	}
	for _, attempt := range verdicts[0].Attempts {
		if image, err := os.ReadFile(attempt.Evidence.Screenshot); err != nil || http.DetectContentType(image) != "image/jpeg" {
			t.Errorf("no screenshot at %q: %v", attempt.Evidence.Screenshot, err)
		}
	}
	if counts := junitCounts(t, "reports/junit.xml"); counts != "5 tests, 1 failures, 3 errors" {
		t.Errorf("the JUnit report has %s", counts)
	}
}

func junitCounts(t *testing.T, path string) string {
	t.Helper()
	var report struct {
		Suite struct {
			Tests    int `xml:"tests,attr"`
			Failures int `xml:"failures,attr"`
			Errors   int `xml:"errors,attr"`
		} `xml:"testsuite"`
	}
	if data, err := os.ReadFile(path); err != nil || xml.Unmarshal(data, &report) != nil {
		t.Fatalf("reading %s: %v\n%s", path, err, data)
	}
	return fmt.Sprintf("%d tests, %d failures, %d errors", report.Suite.Tests, report.Suite.Failures, report.Suite.Errors)
}

func TestCheckExitCodes(t *testing.T) {
	site := priceSite(t, nil)
	for _, test := range []struct {
		input   string
		code    int
		summary string
	}{
		{priceBundle("Sound", "12"), 0, "1 finding: 1 rejected (3 replays in "},
		{priceBundle("Blocked", "soon"), cli.ExitUndecided, "1 finding: 1 suspect (3 replays in "},
		{priceBundle("Blocked", "soon") + priceBundle("Real", "0"), cli.ExitFailed, "2 findings: 1 for approval, 1 suspect (6 replays in "},
	} {
		got := runCheck(t.Context(), test.input, "-", "--base-url", site, "--workers", "3")
		if got.code != test.code || got.stderr != "" || !strings.Contains(got.stdout, test.summary) {
			t.Errorf("got %+v, want exit %d and %q", got, test.code, test.summary)
		}
	}
}

func TestCheckSaysWhatIsWrongInOneLine(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("REFEREE_BROWSER", filepath.Join(t.TempDir(), "no-such-browser"))
	sound := priceBundle("Sound", "12")
	writeInput(t, "sound.json", sound)
	writeInput(t, "broken.json", `{"title": `)
	writeInput(t, "nothing/notes.txt", "")
	writeInput(t, "project.yaml", "name: Shop\nthreshold: {file: 0.9}\n")
	for _, test := range []struct {
		args string
		code int
		says string
	}{
		{"", cli.ExitBadInput, "name a file"},
		{"gone.yaml", cli.ExitBadInput, "gone.yaml: cannot be read: no such file"},
		{"broken.json", cli.ExitBadInput, "broken.json:1: "},
		{"nothing", cli.ExitBadInput, "nothing: this folder has no"},
		{"sound.json --project project.yaml", cli.ExitBadInput, "project.yaml:2: threshold: "},
		{"sound.json --project gone.yaml", cli.ExitBadInput, "gone.yaml"},
		{"sound.json --workers -1", cli.ExitBadInput, "--workers"},
		{"sound.json --out sound.json", cli.ExitBadInput, "--out"},
		{"--junit sound.json broken.json", cli.ExitBadInput, "--junit"},
		{"sound.json sound.json", cli.ExitUndecided, "no-such-browser"},
	} {
		got := runCheck(t.Context(), "", append(strings.Fields(test.args), "--base-url", "http://127.0.0.1:1")...)
		if got.code != test.code || got.stdout != "" || strings.Count(got.stderr, "\n") != 1 || !strings.Contains(got.stderr, test.says) {
			t.Errorf("%s: got %+v, want exit %d and %q", test.args, got, test.code, test.says)
		}
	}
	if left, _ := os.ReadFile("sound.json"); string(left) != sound {
		t.Errorf("the input was overwritten with %q", left)
	}
}

func TestAnInterruptedCheckReportsNoVerdictThatItDidNotReach(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	junit := filepath.Join(t.TempDir(), "junit.xml")
	got := runCheck(ctx, strings.Repeat(priceBundle("Slow", "hang"), 5), "-", "--base-url", priceSite(t, interrupt), "--junit", junit)
	if want := (checked{cli.ExitInterrupted, "", "referee: interrupted\n"}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if counts := junitCounts(t, junit); counts != "5 tests, 0 failures, 5 errors" {
		t.Errorf("the JUnit report has %s", counts)
	}
}
