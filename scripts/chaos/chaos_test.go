//go:build chaos

// Package chaos kills and restarts every part of a running installation, and then checks that nothing was lost or
// done twice. `make chaos` runs it on bin/referee.
package chaos

import (
	"encoding/json"
	"net/http"
	"sync"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"referee/models"
	"referee/referee/jira/jiratest"
)

const (
	findingCount = 200
	// A fault strikes after every so many verdicts, so that a fast machine gets as many as a slow one.
	verdictsPerFault = 10
	// downtime is how long a part stays away.
	downtime    = 3 * time.Second
	resumeLimit = 90 * time.Second
	// patience outlasts the five minutes for which a ticket waits when Jira may or may not have taken a write.
	patience = 8 * time.Minute
)

type chaos struct {
	*team
	site *site
	jira *jiratest.Server
	// interrupted are the runs that were under way when a worker was killed.
	interrupted []interruption
}

type interruption struct {
	shelf string
	at    time.Time
}

func TestNothingIsLostOrDoubled(t *testing.T) {
	c := start(t, startTeam(t))
	accepted := make([]int64, findingCount)
	var submitting errgroup.Group
	// The reports keep a little ahead of the verdicts, so that faults strike submissions too.
	allowed := make(chan struct{}, findingCount)
	allow := func(count int) {
		for range min(count, cap(allowed)-len(allowed)) {
			allowed <- struct{}{}
		}
	}
	submitting.Go(func() error {
		for i := range accepted {
			select {
			case <-allowed:
			case <-t.Context().Done():
			}
			finding, err := c.submit(shelfName(i))
			if err != nil {
				return err
			}
			accepted[i] = finding.ID
		}
		return nil
	})

	allow(3 * verdictsPerFault)
	faults := c.faults()
	for i := 1; i*verdictsPerFault < findingCount; i++ {
		await(t, "further verdicts", func() bool { return c.count("SELECT count(judged_at) FROM findings") >= i*verdictsPerFault })
		fault := faults[(i-1)%len(faults)]
		t.Logf("after %d verdicts: %s", i*verdictsPerFault, fault.name)
		allow(verdictsPerFault)
		fault.strike()
	}
	must(t, submitting.Wait())
	c.awaitVerdicts()
	await(t, "the last ticket", func() bool { return c.count("SELECT count(*) FROM tickets WHERE key = ''") == 0 })

	findings := make([]models.Finding, len(accepted))
	for i, id := range accepted {
		findings[i] = c.finding(id)
	}
	c.auditVerdicts(findings)
	c.auditAttempts(findings)
	c.auditTickets(findings)
	c.auditResumptions(findings)
}

func TestSIGTERMLetsTheRunUnderWayEnd(t *testing.T) {
	c := start(t, startTeam(t))
	must(t, end(c.workers[1], syscall.SIGTERM))
	c.site.mu.Lock()
	c.site.onVisit = sync.OnceFunc(func() { _ = c.workers[0].Process.Signal(syscall.SIGTERM) })
	c.site.mu.Unlock()
	finding, err := c.submit(shelfName(1))
	must(t, err)
	must(t, c.workers[0].Wait())
	if finding = c.finding(finding.ID); finding.Outcome != models.OutcomeNotReproduced || finding.N != 3 {
		t.Errorf("the last worker has ended, and left %+v", finding.Verdict)
	}
	must(t, end(c.server, syscall.SIGTERM))
}

func TestASiteInMaintenanceFixesNothing(t *testing.T) {
	c := start(t, startTeam(t))
	filed, err := c.submit(shelfName(0))
	must(t, err)
	c.awaitVerdicts()
	c.site.inMaintenance.Store(true)
	_, err = c.send(http.MethodPost, projectPath+"/deploys", "", []byte(`{"version": "2"}`))
	must(t, err)
	await(t, "the outage to be noticed", func() bool { return c.count("SELECT count(*) FROM runs WHERE failures > 0") > 0 })
	c.site.inMaintenance.Store(false)
	c.awaitVerdicts()
	if filed = c.finding(filed.ID); filed.State != models.StateFiled || c.count("SELECT count(*) FROM finding_events WHERE state = 'fixed'") > 0 {
		t.Errorf("%s has %+v", describe(filed), filed.Recheck)
	}
}

func (c *chaos) awaitVerdicts() {
	await(c.t, "the last verdict", func() bool { return c.count("SELECT count(*) FROM runs WHERE finished_at IS NULL") == 0 })
}

func start(t *testing.T, running *team) *chaos {
	c := &chaos{team: running, site: startSite(t), jira: jiratest.New(t, jiratest.Cloud)}
	c.jira.Configure(func(site *jiratest.Site) { site.SearchLag = 5 * time.Second })

	project := models.NewProject("http://" + c.site.address)
	project.Jira, project.Thresholds.File, project.MaxPerDay = c.jira.Settings(), 0.7, findingCount
	project.Rules = []models.Rule{{
		ID: "in-stock", Title: "Stock is not below zero", Oracle: models.OracleSpecified, Severity: models.SeverityMajor, Prior: 0.9,
		Observe:   models.Observations{"stock": {Selector: "#stock", As: models.AsNumber}, "serial": {Selector: "#serial", As: models.AsNumber}},
		Condition: "stock >= 0 && serial > 0",
	}}
	body, err := json.Marshal(project)
	must(t, err)
	_, err = c.send(http.MethodPut, projectPath, "", body)
	must(t, err)
	return c
}

type fault struct {
	name   string
	strike func()
}

func (c *chaos) faults() []fault {
	return []fault{
		{"kill -9 of the first worker", func() { c.killWorker(0) }},
		{"kill -9 of a browser", func() { await(c.t, "a browser to kill", func() bool { return c.killBrowser(1) }) }},
		{"kill -9 of the server, as Jira creates an issue", c.killServerWhileFiling},
		{"restart of the site", func() { c.site.stop(); time.Sleep(downtime); c.site.start() }},
		{"maintenance of the site", func() { c.site.inMaintenance.Store(true); time.Sleep(downtime); c.site.inMaintenance.Store(false) }},
		{"restart of PostgreSQL", func() { must(c.t, c.postgres.Stop()); time.Sleep(downtime); c.startPostgres() }},
		{"kill -9 of the second worker", func() { c.killWorker(1) }},
		{"kill -9 of the server", func() { _ = end(c.server, syscall.SIGKILL); time.Sleep(downtime); c.startServer() }},
		{"kill -9 of a PostgreSQL process", c.crashPostgres},
	}
}

func (c *chaos) killWorker(i int) {
	_ = end(c.workers[i], syscall.SIGKILL)
	// Nothing tells whose runs these are, so those of the other worker are timed too.
	rows, err := c.db.QueryContext(c.t.Context(), "SELECT title FROM runs JOIN findings ON findings.id = finding_id WHERE progress IS NOT NULL AND finished_at IS NULL")
	must(c.t, err)
	defer rows.Close()
	for rows.Next() {
		held := interruption{at: time.Now()}
		must(c.t, rows.Scan(&held.shelf))
		c.interrupted = append(c.interrupted, held)
	}
	must(c.t, rows.Err())
	time.Sleep(downtime)
	c.startWorker(i)
}

// killServerWhileFiling strikes at the moment that could double a ticket: Jira has it, and the server does not know.
func (c *chaos) killServerWhileFiling() {
	server, killed := c.server, make(chan struct{})
	kill := sync.OnceFunc(func() {
		_ = end(server, syscall.SIGKILL)
		close(killed)
	})
	c.jira.During(jiratest.Create, func(done bool) {
		if done {
			kill()
		}
	})
	defer c.jira.During(jiratest.Create, nil)
	select {
	case <-killed:
	case <-time.After(patience):
		c.t.Fatal("the server sent no further ticket")
	}
	time.Sleep(downtime)
	c.startServer()
}

// await polls, since no connection that could carry an event lasts through the faults.
func await(t *testing.T, what string, done func() bool) {
	t.Helper()
	for began := time.Now(); !done(); time.Sleep(100 * time.Millisecond) {
		if time.Since(began) > patience {
			t.Fatalf("waited %s for %s", patience, what)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
