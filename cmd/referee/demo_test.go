package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"image/jpeg"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"referee/cmd/referee/internal/server"
	"referee/models"
)

// runningDemo is a demo that has judged its findings, and a visitor who has followed its link.
type runningDemo struct {
	t            *testing.T
	url, shopURL string
	client       *http.Client
	stop         func()
}

func startDemo(t *testing.T, data string) runningDemo {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	output, stdout := io.Pipe()
	exited := make(chan int, 1)
	go func() {
		exited <- run(ctx, []string{"demo", "--listen", "127.0.0.1:0", "--data", data}, nil, stdout, t.Output())
		stdout.Close()
	}()
	jar, _ := cookiejar.New(nil)
	d := runningDemo{t: t, client: &http.Client{Jar: jar}, stop: sync.OnceFunc(func() {
		cancel()
		if code := <-exited; code != 0 {
			t.Errorf("the demo exited with %d", code)
		}
	})}
	t.Cleanup(d.stop)

	var printed string
	for lines := bufio.NewScanner(output); !strings.Contains(printed, "Ctrl+C") && lines.Scan(); {
		printed += lines.Text() + "\n"
	}
	go func() { _, _ = io.Copy(io.Discard, output) }()
	addresses := regexp.MustCompile(`Sign in +(\S+)\n +The shop +(\S+)`).FindStringSubmatch(printed)
	if addresses == nil {
		t.Fatalf("the demo printed:\n%s", printed)
	}
	d.url, d.shopURL = models.Origin(addresses[1]), addresses[2]
	d.get(strings.TrimPrefix(addresses[1], d.url))
	return d
}

func (d runningDemo) get(path string) []byte {
	d.t.Helper()
	response, err := d.client.Get(d.url + path)
	if err != nil {
		d.t.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		d.t.Fatalf("GET %s: %s, %v: %s", path, response.Status, err, body)
	}
	return body
}

func (d runningDemo) findings() []models.Finding {
	d.t.Helper()
	var page models.Page[models.Finding]
	if err := json.Unmarshal(d.get("/api/v1/projects/"+server.DemoProject+"/findings"), &page); err != nil {
		d.t.Fatal(err)
	}
	return page.Items
}

func TestTheDemoFromItsLinkToTheFix(t *testing.T) {
	data := t.TempDir()
	d := startDemo(t, data)
	findings := d.findings()

	for _, e := range readExamples(t) {
		i := slices.IndexFunc(findings, func(f models.Finding) bool { return f.Title == e.Title })
		if e.Title == "Sum mismatch on /gift-set" { // It repeats the example before it.
			i = slices.IndexFunc(findings, func(f models.Finding) bool {
				return slices.Equal(f.Sources, []string{"explorer-agent", "nightly-crawler"})
			})
		}
		if i < 0 {
			t.Errorf("%s: not among the findings", e.Title)
			continue
		}
		f, want := findings[i], e.Expected
		if f.Rule == "vat-line" {
			want.Route = models.RouteFile // The sample decisions lift it.
		}
		if want.Outcome == "" {
			want.Outcome = f.Outcome
		}
		if diff := cmp.Diff(want, expectedVerdict{f.Route, f.Reason, f.Outcome, f.Critical}); diff != "" {
			t.Errorf("%s: %s\n%s", e.Title, f.Rationale, diff)
		}
	}

	shown := map[models.State]int{}
	for _, f := range findings {
		if f.Decision != nil && (f.Decision.By != "sample data" || !strings.HasPrefix(f.Title, "Sample data: ")) {
			t.Errorf("%s: the decision of %q is not labelled as sample data", f.Title, f.Decision.By)
		}
		if f.State == models.StateRejected {
			continue
		}
		shown[f.State]++
		screenshot := f.Attempts[f.Shown()].Evidence.Screenshot
		if picture, err := jpeg.Decode(bytes.NewReader(d.get(models.PathOf(screenshot)))); err != nil || picture.Bounds().Dx() < 390 {
			t.Errorf("%s: %s is no screenshot: %v", f.Title, screenshot, err)
		}
	}
	if diff := cmp.Diff(map[models.State]int{models.StateSuspect: 5, models.StateQueued: 13, models.StateFiled: 3}, shown); diff != "" {
		t.Error(diff)
	}

	var inPreview []string
	for _, f := range findings {
		if f.Environment != models.DefaultEnvironment {
			inPreview = append(inPreview, fmt.Sprint(f.Environment, " ", f.State, " ", f.Rule, " ", f.Compared()))
		}
	}
	slices.Sort(inPreview)
	if diff := cmp.Diff([]string{"preview queued no-js-error already_there", "preview queued same-as-baseline new"}, inPreview); diff != "" {
		t.Error(diff)
	}

	d.stop()
	d = startDemo(t, data)
	summary := func(f models.Finding) string { return fmt.Sprint(f.ID, f.State, f.JudgedAt, f.Sources, f.Decision) }
	// The preview is at another port now, and so has findings of its own.
	known := slices.DeleteFunc(d.findings(), func(f models.Finding) bool { return f.ID > findings[0].ID && f.Environment == "preview" })
	if !slices.EqualFunc(findings, known, func(a, b models.Finding) bool { return summary(a) == summary(b) }) {
		t.Errorf("a second start changed the findings: there were %d, and are %d", len(findings), len(known))
	}
	if project := d.get("/api/v1/projects/" + server.DemoProject); !bytes.Contains(project, []byte(d.shopURL)) {
		t.Errorf("the project did not follow the shop to %s: %s", d.shopURL, project)
	}

	response, err := d.client.PostForm(d.shopURL+"/release", url.Values{"release": {"fixed"}})
	if err != nil {
		t.Fatal(err)
	}
	response.Body.Close()
	if response.StatusCode != http.StatusOK || !slices.ContainsFunc(d.findings(), func(f models.Finding) bool { return f.Replaying }) {
		t.Errorf("deploying the fix answered %s, or started no replay", response.Status)
	}
}
