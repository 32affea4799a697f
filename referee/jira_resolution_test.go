package referee_test

import (
	"strings"
	"testing"
	"time"

	"referee/models"
	"referee/referee"
	"referee/referee/jira/jiratest"
	"referee/referee/refereetest"
)

func TestAResolutionIsTheFindingsOneVote(t *testing.T) {
	confirmed, wontFix, falsePositive := models.Record{Confirmed: 1}, models.Record{WontFix: 1}, models.Record{FalsePositive: 1}
	inBothDialects(t, func(t *testing.T, dialect jiratest.Dialect) {
		d := oneFinding(t, dialect, nil)
		d.Change(t, func(p *models.Project) {
			p.Jira.Resolutions = map[string]models.Choice{"Kein Fehler": models.ChoiceFalsePositive, "fixed": models.CountsAsNothing}
		})
		d.approve()
		for _, c := range []struct {
			status, resolution, by string
			want                   models.Record
		}{
			{"Done", "Won’t do", "Jira", wontFix},
			{"Done", "Cannot Reproduce", "Jira", falsePositive},
			{"Done", "Duplicate", "reviewer", confirmed},
			{"Closed", "Not a Bug", "Jira", falsePositive},
			{"Done", "Incomplete", "reviewer", confirmed},
			{"Won't Do", "Done", "Jira", wontFix},
			{"Cancelled", "Done", "Jira", wontFix},
			{"Invalid", "Done", "Jira", falsePositive},
			{"Declined", "Done", "Jira", wontFix},
			{"Rejected", "Done", "Jira", falsePositive},
			{"Closed", "", "reviewer", confirmed},
			{"Closed", "KEIN FEHLER", "Jira", falsePositive},
			{"Closed", "Fixed", "reviewer", confirmed},
			{"Done", "Done", "Jira", confirmed},
		} {
			if d.finding().Replaying {
				t.Fatal("a run was started before the ticket was done")
			}
			d.jira.Reopen("SHOP-1")
			d.jira.Close("SHOP-1", c.status, c.resolution)
			d.poll()
			d.hasRecord(c.want)
			if finding := d.finding(); finding.Decision.By != c.by || !finding.Ticket.Closed || finding.Ticket.Resolution != c.resolution {
				t.Errorf("after %s and %q the decision is %+v, and the ticket %+v", c.status, c.resolution, finding.Decision, finding.Ticket)
			}
		}
		if run, _, err := d.Store.OpenRun(t.Context(), d.id); err != nil || run.Trigger != models.TriggerTicketDone {
			t.Errorf("the move to Done started the run %+v: %v", run, err)
		}
		d.filedOnce(0)
	})
}

func TestAResolutionLeftOverFromBeforeCountsNoMore(t *testing.T) {
	inBothDialects(t, func(t *testing.T, dialect jiratest.Dialect) {
		d := oneFinding(t, dialect, func(s *jiratest.Site) { s.KeepsResolution = true })
		d.approve()
		d.jira.Resolve("SHOP-1", "Cannot Reproduce")
		d.poll()
		d.hasRecord(models.Record{FalsePositive: 1})
		d.jira.Reopen("SHOP-1")
		d.poll()
		d.hasRecord(models.Record{Confirmed: 1})
		d.jira.Close("SHOP-1", "Closed", "")
		d.poll()
		d.hasRecord(models.Record{Confirmed: 1})
	})
}

func TestReopeningChangesNoVote(t *testing.T) {
	cases := []struct {
		name, resolution, want string
		site                   func(*jiratest.Site)
		faults                 []jiratest.Fault
	}{
		{name: "plainly", resolution: "Done", want: "To Do"},
		{name: "keeping the resolution", resolution: "Done", want: "To Do", site: func(s *jiratest.Site) { s.KeepsResolution = true }},
		{name: "with faults", resolution: "Done", want: "To Do", faults: []jiratest.Fault{jiratest.Conflict, jiratest.LoginPage, jiratest.Reset}},
		{name: "without a transition", resolution: "Done", want: "Done", site: func(s *jiratest.Site) { s.NoReopen = true }},
		{name: "dismissed", resolution: "Won't Do", want: "Done"},
	}
	inBothDialects(t, func(t *testing.T, dialect jiratest.Dialect) {
		d := newDesk(t, len(cases))
		for _, c := range cases {
			t.Run(c.name, func(t *testing.T) {
				d.with(t, dialect, c.site)
				d.approve()
				d.jira.Resolve("SHOP-1", c.resolution)
				d.poll()
				before := *d.finding().Decision
				d.jira.Fail(jiratest.Transition, c.faults...)
				d.note(models.TicketNote{Text: "The bug is back.", Reopen: true})
				d.minutes(10)
				issue := d.filedOnce(1)
				if issue.Status != c.want || strings.Contains(issue.Comments[1], "has not reopened") != (c.want == "Done") {
					t.Errorf("the issue is in %s, with the comment %q", issue.Status, issue.Comments[1])
				}
				if after := *d.finding().Decision; after != before || before.By != "Jira" {
					t.Errorf("the decision went from %+v to %+v", before, after)
				}
			})
		}
	})
}

func TestAMovedIssueIsFollowedAndADeletedOneIsNoVerdict(t *testing.T) {
	inBothDialects(t, func(t *testing.T, dialect jiratest.Dialect) {
		d := oneFinding(t, dialect, nil)
		d.approve()
		d.jira.Move("SHOP-1", "WEB-7")
		d.after(25 * time.Hour)
		d.filedOnce(0)

		d.jira.Delete("WEB-7")
		d.after(25 * time.Hour)
		d.waitsBecause("does not show WEB-7")
		d.hasIssues(0)
		d.hasRecord(models.Record{Confirmed: 1})

		// Another site has an issue of the same ID.
		d.id--
		d.with(t, dialect, nil)
		d.jira.Resolve(d.jira.Add(jiratest.Issue{}), "Won't Do")
		d.poll()
		d.waitsBecause("no longer this project's Jira")
		d.hasRecord(models.Record{Confirmed: 1})
	})
}

func TestAWebhookIsOnlyAHint(t *testing.T) {
	inBothDialects(t, func(t *testing.T, dialect jiratest.Dialect) {
		d := oneFinding(t, dialect, func(s *jiratest.Site) { s.SearchLag = time.Hour })
		d.approve()
		d.jira.Resolve("SHOP-1", "Cannot Reproduce")
		first, firstSignature := d.jira.Delivery("SHOP-1")
		d.jira.Resolve("SHOP-1", "Won't Do")
		second, secondSignature := d.jira.Delivery("SHOP-1")

		for slug, signature := range map[string]string{refereetest.Project: secondSignature, "other": firstSignature} {
			for _, signature := range []string{signature, ""} {
				if err := d.Service.HearFromJira(t.Context(), slug, signature, first); models.KindOf(err) != models.ErrUnauthorized {
					t.Errorf("a delivery to %s signed %q: %v", slug, signature, err)
				}
			}
		}
		d.after(0)
		d.hasRecord(models.Record{Confirmed: 1})

		d.must(d.Service.HearFromJira(t.Context(), refereetest.Project, secondSignature, second))
		d.after(0)
		decision := *d.finding().Decision
		for range 2 {
			d.must(d.Service.HearFromJira(t.Context(), refereetest.Project, firstSignature, first))
			d.after(time.Second)
		}
		if d.hasRecord(models.Record{WontFix: 1}); *d.finding().Decision != decision {
			t.Errorf("a repeated delivery changed the decision to %+v", d.finding().Decision)
		}
	})
}

func TestASecondResolutionDoesNotLetAnUndoMakeTwoLiveTickets(t *testing.T) {
	d := oneFinding(t, jiratest.Cloud, nil)
	d.approve()
	d.jira.Resolve("SHOP-1", "Won't Do")
	d.poll()
	for _, memory := range orFail(d.Store.Memories(t.Context(), refereetest.Project, ""))(t).Items {
		d.must(d.Service.Forget(t.Context(), refereetest.Project, memory.ID, "lead"))
	}
	working := d.Beside(t, func(config *referee.Config) { config.Store = config.Store.WithClock(d.now) })
	again := working.Judged(t, refereetest.Bundle("The cart throws ", "no-js-error"))
	working.Stop()
	d.Decide(t, again.ID, models.ChoiceApprove)
	d.after(time.Minute)

	d.jira.Resolve("SHOP-1", "Cannot Reproduce")
	d.poll()
	_, err := d.Service.Undo(t.Context(), d.id, "reviewer")
	refused(t, err, models.ErrConflict)
	if !strings.Contains(err.Error(), "has a ticket too") {
		t.Errorf("got %v", err)
	}
}
