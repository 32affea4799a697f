package referee_test

import (
	"strings"
	"testing"
	"time"

	"referee/cmd/referee/shop"
	"referee/models"
	"referee/referee"
	"referee/referee/jira/jiratest"
	"referee/referee/judge"
	"referee/referee/refereetest"
	"referee/referee/replay"
)

func TestOnTheDemoShopAFixAndThenTheBugAgainReopenTheTicket(t *testing.T) {
	t.Parallel()
	site, err := shop.Start(shop.Config{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(site.Close)
	pool, err := replay.NewPool(replay.Config{Slots: 2})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(pool.Close)

	// One process replays in the browser. The other stands for the passing of time in Jira's rounds.
	d := newDesk(t, 0)
	_, err = d.Service.ApplyProjectFile(t.Context(), refereetest.Project, site.ProjectFile(), "lead")
	d.must(err)
	d.with(t, jiratest.Cloud, nil)
	replayed := func() models.Finding {
		worker := d.Beside(t, func(config *referee.Config) {
			config.Replayer, config.Store = judge.New(pool), config.Store.WithClock(d.now)
		})
		worker.Verdict(t, d.id)
		worker.Stop()
		d.after(time.Minute)
		return d.finding()
	}
	deploy := func(release shop.Release) models.Finding {
		d.must(site.Deploy(t.Context(), release))
		_, err := d.Service.Deploy(t.Context(), refereetest.Project, string(release), "pipeline")
		d.must(err)
		return replayed()
	}
	ticketIs := func(status string, comments int, last string) {
		t.Helper()
		issue := d.hasIssues(1)[0]
		if issue.Status != status || len(issue.Comments) != comments || !strings.Contains(issue.Comments[comments-1], last) {
			t.Fatalf("the ticket is %s with %q, want %s with %d comments that end in %q", issue.Status, issue.Comments, status, comments, last)
		}
	}

	_, err = d.Service.Submit(t.Context(), referee.Report{Project: refereetest.Project, Actor: "agent", Body: []byte(
		`{title: Seeds are free, steps: [goto /category/seeds], rule: price-above-zero, observe: {prices: {selector: "[data-testid=price]", as: numbers}}}`)})
	d.must(err)
	equal(t, "first state", replayed().State, models.StateQueued)
	d.approve()
	d.minutes(20) // No process here narrows the bug down, so the ticket goes without that.

	d.jira.Resolve(d.hasIssues(1)[0].Key, "Done")
	d.poll()
	wantRecheck(t, replayed(), models.StateFiled, models.RecheckStillThere, "3 of 3")
	ticketIs("Done", 2, "closed as done")
	deploy(shop.Buggy)
	ticketIs("Done", 2, "closed as done")

	wantRecheck(t, deploy(shop.Fixed), models.StateFixed, models.RecheckFixed, "Fixed on version fixed")
	ticketIs("Done", 3, "Fixed on version")

	wantRecheck(t, deploy(shop.Buggy), models.StateFiled, models.RecheckRegressed, "The bug is back on version buggy")
	ticketIs("To Do", 4, "The bug is back")
	d.poll()
	d.hasRecord(models.Record{Confirmed: 1})
	equal(t, "triggers", triggersOf(t, d.Harness, d.id), []models.Trigger{"submission", "ticket_done", "deploy", "deploy", "deploy"})
}
