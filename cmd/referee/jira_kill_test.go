package main

import (
	"database/sql"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"referee/models"
	"referee/models/store"
	"referee/models/storetest"
	"referee/referee"
	"referee/referee/evidence"
	"referee/referee/jira/jiratest"
	"referee/referee/refereetest"
)

// TestKillingTheServerAtEachStageOfFilingLeavesOneTicket kills the built program before and after each request that
// files one ticket, and starts it again each time.
func TestKillingTheServerAtEachStageOfFilingLeavesOneTicket(t *testing.T) {
	t.Parallel()
	program := filepath.Join(t.TempDir(), "referee")
	if output, err := exec.CommandContext(t.Context(), "go", "build", "-ldflags=-s -w", "-o", program, ".").CombinedOutput(); err != nil {
		t.Fatalf("building: %v: %s", err, output)
	}
	for _, dialect := range []jiratest.Dialect{jiratest.Cloud, jiratest.DataCenter} {
		t.Run(string(dialect), func(t *testing.T) {
			t.Parallel()
			k := newKilling(t, program, dialect)
			k.killAt(jiratest.Search, false)
			for _, operation := range []jiratest.Operation{jiratest.Create, jiratest.Get, jiratest.Upload, jiratest.Comment} {
				k.killAt(operation, false)
				k.killAt(operation, true)
			}
			k.jira.Resolve("SHOP-1", "Done")
			k.must(k.Store.AddTicketNote(t.Context(), k.finding, models.TicketNote{Text: "The bug is back.", Reopen: true}))
			for _, operation := range []jiratest.Operation{jiratest.Transition, jiratest.Comment} {
				k.killAt(operation, false)
				k.killAt(operation, true)
			}

			k.start()
			finding := k.Until(t, k.finding, func(models.Finding) bool {
				notes, err := k.Store.TicketNotes(t.Context(), k.finding)
				return err == nil && len(notes) == 0
			})
			content, err := k.Service.Ticket(t.Context(), k.finding)
			k.must(err)
			issues := k.jira.Issues()
			if len(issues) != 1 || finding.Ticket.Key != issues[0].Key || issues[0].Status != "To Do" {
				t.Fatalf("Jira has %d issues, and the ticket is %+v", len(issues), finding.Ticket)
			}
			names := map[string]bool{}
			for _, file := range issues[0].Attachments {
				names[file.Name] = true
			}
			const screenshotBundleAndProject, evidenceAndNote = 3, 2
			if want := screenshotBundleAndProject + len(content.Files); len(names) != want || len(issues[0].Attachments) != want {
				t.Errorf("the issue has %d attachments, named %v; want %d", len(issues[0].Attachments), names, want)
			}
			if len(issues[0].Comments) != evidenceAndNote {
				t.Errorf("the comments are %q", issues[0].Comments)
			}
		})
	}
}

// killing is a database with one automatic ticket to send, and a server that is started on it again and again.
type killing struct {
	*refereetest.Harness
	t                          *testing.T
	program, data, databaseURL string
	jira                       *jiratest.Server
	finding                    int64
}

func newKilling(t *testing.T, program string, dialect jiratest.Dialect) *killing {
	k := &killing{t: t, program: program, data: t.TempDir(), databaseURL: storetest.URL(t), jira: jiratest.New(t, dialect)}
	db, err := store.Open(t.Context(), k.databaseURL)
	k.must(err)
	t.Cleanup(func() { db.Close() })
	files, err := evidence.NewFolder(filepath.Join(k.data, "evidence"))
	k.must(err)
	key, err := referee.LoadKey(k.data, "")
	k.must(err)
	k.Harness = refereetest.New(t, func(config *referee.Config) { config.Store, config.Evidence, config.Key = db, files, key })
	k.Change(t, func(p *models.Project) {
		p.Rules = []models.Rule{{ID: "titled", Title: "The cart is titled", Oracle: models.OracleSpecified, Condition: `title == "Cart"`, Severity: models.SeverityMajor, Prior: 0.9}}
		p.Thresholds = models.Thresholds{Queue: 0.3, File: 0.5}
	})
	k.finding = k.Judged(t, refereetest.Bundle("The cart has no title", "titled")).ID
	k.Stop()
	k.Change(t, func(p *models.Project) { p.Jira = k.jira.Settings() })
	return k
}

func (k *killing) must(err error) {
	k.t.Helper()
	if err != nil {
		k.t.Fatal(err)
	}
}

// start runs the server as if an hour had passed since the last write, so that it need not wait out its doubts.
func (k *killing) start() (kill func()) {
	db, err := sql.Open("pgx", k.databaseURL)
	k.must(err)
	defer db.Close()
	_, err = db.ExecContext(k.t.Context(), "UPDATE filings SET unsure_since = unsure_since - interval '1 hour'")
	k.must(err)

	server := exec.Command(k.program, "serve", "--listen", "127.0.0.1:0", "--workers", "0", "--data", k.data, "--database-url", k.databaseURL)
	for _, variable := range os.Environ() {
		if !strings.HasPrefix(variable, "REFEREE_") {
			server.Env = append(server.Env, variable)
		}
	}
	server.Stderr = k.t.Output()
	k.must(server.Start())
	kill = sync.OnceFunc(func() {
		_ = server.Process.Kill()
		_ = server.Wait()
	})
	k.t.Cleanup(kill)
	return kill
}

// killAt runs the server until it makes a request, and kills it before Jira has seen that or after Jira has done it.
func (k *killing) killAt(operation jiratest.Operation, done bool) {
	k.t.Helper()
	if !done {
		k.jira.Fail(operation, jiratest.Dropped)
	}
	reached, killed := make(chan struct{}), make(chan struct{})
	defer close(killed)
	reach := sync.OnceFunc(func() { close(reached) })
	k.jira.During(operation, func(now bool) {
		if now == done {
			reach()
			<-killed
		}
	})
	defer k.jira.During(operation, nil)
	defer k.start()()
	select {
	case <-reached:
	case <-time.After(refereetest.Patience):
		k.t.Fatalf("the server never came to the %s", operation)
	}
}
