package referee_test

import (
	"fmt"
	"strings"
	"testing"

	"referee/models"
	"referee/referee/jira/jiratest"
	"referee/referee/refereetest"
)

func TestTheIssueOfADismissedFindingIsClosedOnRequest(t *testing.T) {
	inBothDialects(t, func(t *testing.T, dialect jiratest.Dialect) {
		d := oneFinding(t, dialect, nil)
		d.approve()
		refused(t, d.Service.CloseTicket(t.Context(), d.id, "reviewer"), models.ErrInvalid)
		d.undo()
		d.Decide(t, d.id, models.ChoiceFalsePositive)
		d.poll()
		equal(t, "closed by the dismissal", d.finding().Ticket.Closed, false)

		for range 2 {
			d.must(d.Service.CloseTicket(t.Context(), d.id, "reviewer"))
		}
		d.poll()
		equal(t, "closed on request", d.finding().Ticket.Closed, true)
		equal(t, "comments on it", strings.Count(fmt.Sprint(d.hasIssues(1)[0].Comments), "to close this ticket"), 1)
		d.hasRecord(models.Record{FalsePositive: 1})

		d.undo()
		d.poll()
		equal(t, "closed after the undo", d.finding().Ticket.Closed, false)
		d.hasRecord(models.Record{})
	})
}

func TestAnIssueIsReopenedWhereClosedOnesTakeNoComments(t *testing.T) {
	t.Parallel()
	d := oneFinding(t, jiratest.Cloud, func(site *jiratest.Site) { site.NoCommentsWhenClosed = true })
	d.approve()
	d.jira.Resolve(d.finding().Ticket.Key, "Done")
	d.poll()
	d.note(models.TicketNote{Text: "It is fixed."})
	d.note(models.TicketNote{Text: "It is back.", Reopen: true})
	d.minutes(10)
	equal(t, "closed", d.finding().Ticket.Closed, false)
	contains(t, fmt.Sprint(d.hasIssues(1)[0].Comments), "It is back.")
}

func TestADeletedIssueCanBeSentAgain(t *testing.T) {
	t.Parallel()
	d := oneFinding(t, jiratest.Cloud, nil)
	d.approve()
	gone := d.finding().Ticket.Key
	d.jira.Delete(gone)
	d.note(models.TicketNote{Text: "It still fails."})
	d.minutes(10)
	equal(t, "delivery", d.finding().Ticket.Delivery, models.IssueUnseen)
	equal(t, "offered", d.wait().NeedsPerson, true)

	d.must(d.Service.RetryTicket(t.Context(), d.id, "reviewer", true))
	d.minutes(4)
	if ticket := d.finding().Ticket; ticket.Key == gone || ticket.Delivery != models.IssueSent {
		t.Errorf("the ticket is %+v, want it to be a new issue", ticket)
	}
}

func TestATrackersStatusIsNotTakenForADelivery(t *testing.T) {
	t.Parallel()
	d := oneFinding(t, jiratest.Cloud, nil)
	d.approve()
	d.jira.Close(d.finding().Ticket.Key, models.TicketNotSent, "Done")
	d.poll()
	d.undo()
	d.minutes(4)
	if ticket := d.finding().Ticket; ticket == nil || ticket.Delivery != models.IssueSent {
		t.Errorf("the ticket is %+v, want it to stay sent", ticket)
	}
	d.hasIssues(1)
}

func TestALinkedIssueHearsNoClaimThatTheReplaysDidNotShow(t *testing.T) {
	t.Parallel()
	h := refereetest.New(t)
	jira := jiratest.New(t, jiratest.Cloud)
	h.Change(t, func(p *models.Project) { p.Jira = jira.Settings() })
	h.Replayer.Always("HHH")
	id := h.Judged(t, refereetest.Bundle("The cart throws", universal)).ID
	h.Stop()
	orFail(h.Service.LinkTicket(t.Context(), id, jira.Add(jiratest.Issue{Summary: "Known"}), "reviewer"))(t)
	ok(t, h.Service.JiraRound(t.Context(), refereetest.Project))
	comments := fmt.Sprint(jira.Issues()[0].Comments)
	contains(t, comments, "did not reproduce it")
	equal(t, "claims", strings.Count(comments, "has reproduced"), 0)
}
