package referee_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"referee/models"
	"referee/models/store"
	"referee/referee"
	"referee/referee/jira/jiratest"
	"referee/referee/refereetest"
)

func TestAnApprovalBecomesOneIssue(t *testing.T) {
	inBothDialects(t, func(t *testing.T, dialect jiratest.Dialect) {
		d := oneFinding(t, dialect, nil)
		d.Change(t, func(p *models.Project) {
			p.Jira.Priorities = map[models.Severity]string{models.SeverityMajor: "high"}
			p.Jira.Fields = map[string]string{"labels": "qa, web"}
		})
		d.approve()
		issue := d.filedOnce(0)
		if issue.Summary != "The cart throws" || issue.Priority != "High" || !slices.Equal(issue.Labels[:3], []string{"qa", "web", "referee"}) {
			t.Errorf("the issue is %q, of priority %q, with the labels %q", issue.Summary, issue.Priority, issue.Labels)
		}
		screenshot, bundle := issue.Attachments[0], issue.Attachments[1]
		for _, want := range []string{"*Approved by:*", "1. goto /cart", "referee check " + bundle.Name, "|https://referee.example/findings/1]"} {
			if !strings.Contains(issue.Description, want) {
				t.Errorf("the description lacks %q:\n%s", want, issue.Description)
			}
		}
		if !strings.Contains(issue.Comments[0], "\n!"+screenshot.Name+"|thumbnail!\n") || !strings.Contains(string(bundle.Content), "no-js-error") {
			t.Errorf("the evidence is shown as %q, and the bundle is %s", issue.Comments[0], bundle.Content)
		}
		d.after(48 * time.Hour)
		d.filedOnce(0)
	})
}

func TestTheTraceAndThePicturesOfTheLastStepsAreAttached(t *testing.T) {
	t.Parallel()
	h := refereetest.New(t, func(config *referee.Config) { config.Replayer = refereetest.Traced{Replayer: &refereetest.Replayer{}} })
	bundle := refereetest.Bundle("The cart throws", "no-js-error")
	bundle.Steps = append(bundle.Steps, slices.Repeat([]models.Step{{Action: models.ActionReload}}, 13)...)
	d := &desk{t: t, Harness: h, began: time.Now()}
	h.Judged(t, bundle)
	h.Stop()
	d.Harness = h.Beside(t, func(config *referee.Config) { config.Store = config.Store.WithClock(d.now) })
	d.Stop()
	d.with(t, jiratest.Cloud, nil)
	d.approve()

	var stems []string
	for _, file := range d.hasIssues(1)[0].Attachments {
		stem := file.Name[:strings.LastIndex(file.Name, "-")]
		if stems = append(stems, stem); stem == "trace" {
			equal(t, "the trace", string(file.Content), "the trace of attempt 1")
		}
	}
	equal(t, "the evidence", strings.Join(stems[:14], " "),
		"screenshot step-03 step-04 step-05 step-06 step-07 step-08 step-09 step-10 step-11 step-12 step-13 step-14 trace")
}

func TestATokenNamedJiraCastsNoResolution(t *testing.T) {
	t.Parallel()
	d := oneFinding(t, jiratest.Cloud, nil)
	_, err := d.Service.Decide(t.Context(), d.id, models.Decision{Choice: models.ChoiceApprove, By: "Jira"})
	ok(t, err)
	d.after(models.UndoWindow)
	d.jira.Resolve(d.filedOnce(0).Key, "Duplicate")
	d.poll()
	equal(t, "closed", d.finding().Ticket.Closed, true)
	d.hasRecord(models.Record{Confirmed: 1})
}

func TestTwoProcessesSendTheTicketsThatWereKeptHere(t *testing.T) {
	t.Parallel()
	h, jira := refereetest.New(t), jiratest.New(t, jiratest.Cloud)
	h.Beside(t, refereetest.NoWorkers)
	h.Change(t, func(p *models.Project) {
		p.Rules = []models.Rule{{ID: "sure", Title: "The cart is titled", Oracle: models.OracleSpecified, Condition: `title == "Cart"`, Severity: models.SeverityMajor, Prior: 0.9}}
		p.Thresholds = models.Thresholds{Queue: 0.3, File: 0.5}
	})
	dismissed, kept := h.Judged(t, refereetest.Bundle("Dismissed", "sure")), h.Judged(t, refereetest.Bundle("Kept", "sure"))
	if dismissed.Ticket == nil || kept.Ticket == nil {
		t.Fatalf("the findings were not filed: %s", kept.Why)
	}
	h.Decide(t, dismissed.ID, models.ChoiceFalsePositive)
	h.Change(t, func(p *models.Project) { p.Jira = jira.Settings() })
	sent := func(f models.Finding) bool { return f.Ticket.Status == "To Do" }
	h.Until(t, kept.ID, sent)
	if issues := jira.Issues(); len(issues) != 1 || !strings.HasPrefix(issues[0].Summary, "The cart is titled: fails on /cart") {
		t.Fatalf("Jira has %+v", issues)
	}
	if _, err := h.Service.Undo(t.Context(), dismissed.ID, "reviewer"); err != nil {
		t.Fatal(err)
	}
	h.Until(t, dismissed.ID, sent)
	if issues := jira.Issues(); len(issues) != 2 {
		t.Errorf("Jira has %d issues, want 2", len(issues))
	}
}

func TestAnUndoLeavesNoTraceAtFirstAndIsCommentedLater(t *testing.T) {
	t.Parallel()
	d := oneFinding(t, jiratest.Cloud, nil)
	d.Decide(t, d.id, models.ChoiceApprove)
	d.after(models.UndoWindow - time.Second)
	d.waitsBecause("can be undone")
	d.undo()
	d.minutes(4)
	d.hasIssues(0)

	// An undo that comes at the last moment before the create.
	d.jira.During(jiratest.Search, func(done bool) { d.undo() })
	d.approve()
	d.hasIssues(0)
	d.jira.During(jiratest.Search, nil)

	// One that comes while a create is under way, which Jira then refuses.
	d.jira.During(jiratest.Create, func(bool) { d.undo() })
	d.jira.Fail(jiratest.Create, jiratest.RateLimit)
	d.approve()
	d.minutes(4)
	if d.hasIssues(0); d.finding().State != models.StateQueued {
		t.Fatalf("the finding is %s", d.finding().State)
	}
	d.jira.During(jiratest.Create, nil)

	d.approve()
	d.undo()
	d.after(0)
	if comment := d.filedOnce(1).Comments[1]; !strings.Contains(comment, "reviewer undid the decision") {
		t.Errorf("the comment is %q", comment)
	}
	d.hasRecord(models.Record{})
	d.approve()
	d.filedOnce(2)
}

func TestARestoredDatabaseFindsItsTicketAgain(t *testing.T) {
	t.Parallel()
	d := oneFinding(t, jiratest.DataCenter, nil)
	d.approve()
	d.must(d.Store.InTx(t.Context(), func(tx *store.Store) error {
		finding := d.finding()
		d.must(tx.RemoveTicket(t.Context(), &finding))
		return tx.AddTicket(t.Context(), &finding, false)
	}))
	d.after(models.UndoWindow)
	d.filedOnce(0)
}

func TestLinkingAnIssueTakesThePlaceOfANewOne(t *testing.T) {
	inBothDialects(t, func(t *testing.T, dialect jiratest.Dialect) {
		d := oneFinding(t, dialect, nil)
		key := d.jira.Add(jiratest.Issue{Summary: "Known"})
		d.jira.Resolve(key, "Cannot Reproduce")
		for given, want := range map[string]string{
			"": "give the issue's key", "../myself": "give the issue's key", "SHOP-9": "no issue SHOP-9", "https://other.example/browse/SHOP-1": "is not on",
		} {
			if _, err := d.Service.LinkTicket(t.Context(), d.id, given, "reviewer"); models.KindOf(err) != models.ErrInvalid || !strings.Contains(err.Error(), want) {
				t.Errorf("linking %q: %v, want %q", given, err, want)
			}
		}
		_, err := d.Service.LinkTicket(t.Context(), d.id, " "+d.jira.URL+"/browse/shop-1?focus=1 ", "reviewer")
		d.must(err)
		d.poll()
		if comment := d.filedOnce(0).Comments[0]; !strings.Contains(comment, "1. goto /cart") {
			t.Errorf("the comment is %q", comment)
		}
		d.hasRecord(models.Record{Confirmed: 1})

		d.jira.Resolve(key, "Won't Do")
		d.poll()
		d.hasRecord(models.Record{WontFix: 1})
		if _, err := d.Service.LinkTicket(t.Context(), d.id, d.jira.Add(jiratest.Issue{}), "reviewer"); models.KindOf(err) != models.ErrConflict {
			t.Errorf("linking a second issue: %v", err)
		}
	})
}

func TestATicketIsFiledInAGermanJiraWithApps(t *testing.T) {
	inBothDialects(t, func(t *testing.T, dialect jiratest.Dialect) {
		d := newDesk(t, 2)
		for want, fields := range map[string]map[string]string{"  ": nil, `7 "South" 42`: {"Account": "Support", "Region": "south", "Sprint": "42"}} {
			d.with(t, dialect, func(s *jiratest.Site) { s.Apps, s.German = true, true })
			d.Change(t, func(p *models.Project) { p.Jira.Fields = fields })
			d.approve()
			equal(t, "the apps' fields", d.filedOnce(0).Apps, want)
		}
	})
}
