// Package refereetest runs a real service on a fresh database for tests, with scripted replays in place of a browser.
package refereetest

import (
	"context"
	"encoding/json"
	"log/slog"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"referee/models"
	"referee/models/store"
	"referee/models/storetest"
	"referee/referee"
	"referee/referee/evidence"
)

const (
	// Project is the slug of the project that a harness starts with. It has every default, for the site at BaseURL.
	Project = "shop"
	// BaseURL is never fetched.
	BaseURL = "https://shop.example"
	// Patience bounds the waits of tests. It is long because it only ends a test that has failed.
	Patience = 3 * time.Minute
)

// Harness is a service with its workers running. All of it ends with the test.
type Harness struct {
	Service  *referee.Service
	Store    *store.Store
	Replayer *Replayer
	// EvidenceDir is where the evidence is kept.
	EvidenceDir string
	// Stop ends the workers early, and waits for them.
	Stop func()

	databaseURL string
}

// New starts a harness. Each option may change the configuration of its service.
func New(t testing.TB, options ...func(*referee.Config)) *Harness {
	t.Helper()
	h := (&Harness{databaseURL: storetest.URL(t), EvidenceDir: t.TempDir()}).Beside(t, options...)
	_, err := h.Service.ApplyProject(t.Context(), Project, models.NewProject(BaseURL), "lead")
	must(t, err)
	return h
}

// NoWorkers is an option with which findings stay pending.
func NoWorkers(config *referee.Config) { config.Workers = 0 }

// Beside starts a further service that shares only the database and the evidence, as another process would.
func (h *Harness) Beside(t testing.TB, options ...func(*referee.Config)) *Harness {
	t.Helper()
	db, err := store.Open(t.Context(), h.databaseURL)
	must(t, err)
	t.Cleanup(func() { db.Close() })
	files, err := evidence.NewFolder(h.EvidenceDir)
	must(t, err)
	key, err := referee.LoadKey("", strings.Repeat("test", 8))
	must(t, err)

	other := &Harness{Replayer: &Replayer{}, EvidenceDir: h.EvidenceDir, databaseURL: h.databaseURL}
	config := referee.Config{
		Store: db, Evidence: files, Key: key, Workers: 4, Replayer: other.Replayer,
		PublicURL: "https://referee.example", Logger: slog.New(slog.NewTextHandler(t.Output(), nil)),
	}
	for _, option := range options {
		option(&config)
	}
	other.Store = config.Store
	other.Service, err = referee.New(config)
	must(t, err)

	ctx, cancel := context.WithCancel(context.Background())
	var working sync.WaitGroup
	working.Go(func() {
		if err := other.Service.Work(ctx); err != nil {
			t.Errorf("working: %v", err)
		}
	})
	other.Stop = func() {
		cancel()
		working.Wait()
	}
	t.Cleanup(other.Stop)
	return other
}

// Bundle is the smallest bundle for a built-in rule that leaves no observation open, such as no-js-error.
// Its address holds its title, so that bundles with different titles are different findings.
func Bundle(title, rule string) models.Bundle {
	address := "/cart?" + url.Values{"case": {title}}.Encode()
	return models.Bundle{Title: title, Rule: rule, Steps: []models.Step{{Action: models.ActionGoto, URL: address}}}
}

// AgentBundle is the smallest bundle with a condition of its own.
func AgentBundle(title, source string) models.Bundle {
	bundle := Bundle(title, "")
	bundle.Source, bundle.Condition = source, `title == "Cart"`
	return bundle
}

// Report is a bundle as the actor "agent" sends it to Project.
func Report(t testing.TB, bundle models.Bundle) referee.Report {
	t.Helper()
	body, err := json.Marshal(bundle)
	must(t, err)
	return referee.Report{Project: Project, Body: body, Actor: "agent"}
}

// Submit submits a bundle, and does not wait for its verdict.
func (h *Harness) Submit(t testing.TB, bundle models.Bundle) models.Finding {
	t.Helper()
	finding, err := h.Service.Submit(t.Context(), Report(t, bundle))
	must(t, err)
	return finding
}

// Judged submits a bundle and waits for its verdict.
func (h *Harness) Judged(t testing.TB, bundle models.Bundle) models.Finding {
	t.Helper()
	return h.Verdict(t, h.Submit(t, bundle).ID)
}

// Replayed has a finding replayed again and waits for the verdict.
func (h *Harness) Replayed(t testing.TB, id int64) models.Finding {
	t.Helper()
	_, err := h.Service.ReplayAgain(t.Context(), id, "reviewer")
	must(t, err)
	return h.Verdict(t, id)
}

// Verdict waits until no run of a finding is open.
func (h *Harness) Verdict(t testing.TB, id int64) models.Finding {
	t.Helper()
	finding, err := h.Service.AwaitVerdict(t.Context(), id, Patience)
	must(t, err)
	if finding.Replaying {
		t.Fatalf("finding %d got no verdict: %+v", id, finding.Verdict)
	}
	return finding
}

// Until waits for a change after which done is true of a finding.
func (h *Harness) Until(t testing.TB, id int64, done func(models.Finding) bool) models.Finding {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), Patience)
	defer cancel()
	changed := h.Store.Watch(ctx, store.Interest{Finding: id})
	for {
		finding, err := h.Store.Finding(ctx, id)
		must(t, err)
		if done(finding) {
			return finding
		}
		select {
		case <-changed:
		case <-ctx.Done():
			t.Fatalf("finding %d never got there: %+v", id, finding)
		}
	}
}

// Decide decides on a finding as the actor "reviewer".
func (h *Harness) Decide(t testing.TB, id int64, choice models.Choice) models.Decided {
	t.Helper()
	decided, err := h.Service.Decide(t.Context(), id, models.Decision{Choice: choice, By: "reviewer"})
	must(t, err)
	return decided
}

// Change edits Project as the actor "lead".
func (h *Harness) Change(t testing.TB, edit func(*models.Project)) models.ProjectVersion {
	t.Helper()
	version, err := h.Service.ChangeProject(t.Context(), Project, "lead", edit)
	must(t, err)
	return version
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// DatabaseURL is for a test that must set up what no service can.
func (h *Harness) DatabaseURL() string { return h.databaseURL }
