package referee_test

import (
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"referee/models"
	"referee/referee"
	"referee/referee/jira/jiratest"
	"referee/referee/refereetest"
)

// desk is a project with a fake Jira. Its clock and its rounds move only when the test says so.
type desk struct {
	*refereetest.Harness
	t    *testing.T
	jira *jiratest.Server
	// id is a judged finding that nobody has decided on.
	id      int64
	elapsed atomic.Int64
	began   time.Time
}

func inBothDialects(t *testing.T, test func(*testing.T, jiratest.Dialect)) {
	t.Parallel()
	for _, dialect := range []jiratest.Dialect{jiratest.Cloud, jiratest.DataCenter} {
		t.Run(string(dialect), func(t *testing.T) {
			t.Parallel()
			test(t, dialect)
		})
	}
}

// newDesk judges some findings, which with takes up in turn, and then stops the background work.
func newDesk(t *testing.T, findings int) *desk {
	d := &desk{t: t, began: time.Now()}
	d.Harness = refereetest.New(t)
	for i := range findings {
		d.Judged(t, refereetest.Bundle("The cart throws "+strings.Repeat("again ", i), "no-js-error"))
	}
	d.Stop()
	d.Harness = d.Beside(t, func(config *referee.Config) { config.Store = config.Store.WithClock(d.now) })
	d.Stop()
	d.began = time.Now()
	return d
}

// with takes up the next finding, with a Jira of its own.
func (d *desk) with(t *testing.T, dialect jiratest.Dialect, site func(*jiratest.Site)) {
	d.t, d.jira = t, jiratest.New(t, dialect)
	d.id++
	d.jira.Configure(func(s *jiratest.Site) {
		if s.Now = d.now; site != nil {
			site(s)
		}
	})
	d.Change(t, func(p *models.Project) { p.Jira = d.jira.Settings() })
}

func oneFinding(t *testing.T, dialect jiratest.Dialect, site func(*jiratest.Site)) *desk {
	d := newDesk(t, 1)
	d.with(t, dialect, site)
	return d
}

func (d *desk) now() time.Time { return d.began.Add(time.Duration(d.elapsed.Load())) }

// after lets time pass, and does a round.
func (d *desk) after(pause time.Duration) {
	d.t.Helper()
	d.elapsed.Add(int64(pause))
	d.must(d.Service.JiraRound(d.t.Context(), refereetest.Project))
}

// minutes does a round every two minutes.
func (d *desk) minutes(count int) {
	d.t.Helper()
	for range count / 2 {
		d.after(2 * time.Minute)
	}
}

// poll lets a poll happen, and the reading that follows from it.
func (d *desk) poll() {
	d.t.Helper()
	d.after(3 * time.Minute)
	d.after(0)
}

// approve approves the finding, and lets its undo window pass.
func (d *desk) approve() {
	d.t.Helper()
	d.Decide(d.t, d.id, models.ChoiceApprove)
	d.after(models.UndoWindow)
}

func (d *desk) undo() {
	d.t.Helper()
	_, err := d.Service.Undo(d.t.Context(), d.id, "reviewer")
	d.must(err)
}

func (d *desk) note(note models.TicketNote) {
	d.t.Helper()
	d.must(d.Store.AddTicketNote(d.t.Context(), d.id, note))
}

func (d *desk) must(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatal(err)
	}
}

func (d *desk) finding() models.Finding {
	d.t.Helper()
	finding, err := d.Store.Finding(d.t.Context(), d.id)
	d.must(err)
	return finding
}

func (d *desk) wait() models.TicketWait {
	d.t.Helper()
	wait, err := d.Service.TicketWait(d.t.Context(), d.finding())
	d.must(err)
	return wait
}

func (d *desk) waitsBecause(why string) {
	d.t.Helper()
	if got := d.wait().Why; !strings.Contains(got, why) {
		d.t.Fatalf("the ticket waits because %q, want %q", got, why)
	}
}

func (d *desk) hasIssues(want int) []jiratest.Issue {
	d.t.Helper()
	issues := d.jira.Issues()
	if len(issues) != want {
		d.t.Fatalf("Jira has %d issues, want %d; the ticket is %+v", len(issues), want, d.finding().Ticket)
	}
	return issues
}

// filedOnce wants exactly one issue, whole, with one of each file and with so many comments beside that on the evidence.
func (d *desk) filedOnce(notes int) jiratest.Issue {
	d.t.Helper()
	issue := d.hasIssues(1)[0]
	d.isWhole(issue, notes)
	return issue
}

func (d *desk) isWhole(issue jiratest.Issue, notes int) {
	d.t.Helper()
	content, err := d.Service.Ticket(d.t.Context(), d.id)
	d.must(err)
	names := map[string]bool{}
	for _, file := range issue.Attachments {
		names[file.Name] = true
	}
	const screenshotAndBundle = 2
	if want := screenshotAndBundle + len(content.Files); len(issue.Attachments) != want || len(names) != want {
		d.t.Errorf("the issue has %d attachments, named %v; want %d different ones", len(issue.Attachments), names, want)
	}
	if len(issue.Comments) != 1+notes {
		d.t.Errorf("the issue has the comments %q, want %d", issue.Comments, 1+notes)
	}
	if ticket := d.finding().Ticket; ticket.Key != issue.Key || ticket.Status != issue.Status || ticket.URL != d.jira.URL+"/browse/"+issue.Key {
		d.t.Errorf("the ticket is %+v, want it to be %s in %s", ticket, issue.Key, issue.Status)
	}
	if wait := d.wait(); wait.Why != "" {
		d.t.Errorf("the ticket still waits: %s", wait.Why)
	}
}

func (d *desk) hasRecord(want models.Record) {
	d.t.Helper()
	record, err := d.Store.Record(d.t.Context(), refereetest.Project, d.finding().Check.Rule)
	d.must(err)
	if record != want {
		d.t.Errorf("the rule's record is %+v, want %+v", record, want)
	}
}
