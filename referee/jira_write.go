package referee

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	"referee/models"
	"referee/models/store"
	"referee/referee/jira"
	"referee/referee/ticket"
)

const (
	// writeLag is how long a comment or an upload whose answer was lost may take to appear on its issue.
	writeLag = 5 * time.Minute
	// reopenTries bounds the tries of a transition that keeps failing, so that its comment is made all the same.
	reopenTries = 3
)

// writeOnce makes a write that is not on the issue, unless an earlier try of it may still be on its way there.
// The caller saves the filing afterwards.
func (v *visit) writeOnce(ctx context.Context, name string, write func(context.Context) error) error {
	now := v.store.Now()
	// One write is in doubt at a time, so another waits for that doubt too.
	if waited := now.Sub(v.filing.UnsureSince); waited < writeLag {
		return notYet{now.Add(min(max(waited, 2*time.Second), time.Minute)),
			"Jira's answer to a comment or an upload was lost; it is sent again if it has not appeared after 5 minutes"}
	}
	v.filing.Writing, v.filing.UnsureSince = name, now
	if err := v.save(ctx, nil); err != nil {
		return err
	}
	posting, cancel := withGrace(ctx)
	defer cancel()
	err := write(posting)
	if err == nil || jira.NotDone(err) {
		v.written(name)
	}
	return err
}

// written ends the doubt about a write.
func (v *visit) written(name string) {
	if v.filing.Writing == name {
		v.filing.Writing, v.filing.UnsureSince = "", time.Time{}
	}
}

// comment puts a comment on an issue unless one of this name is there.
func (v *visit) comment(ctx context.Context, issueID, name, body string) error {
	bodies, err := v.jira.Comments(ctx, issueID)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(bodies, func(body string) bool { return v.attemptIn(body) == name }) {
		v.written(name)
		return nil
	}
	return v.writeOnce(ctx, name, func(ctx context.Context) error { return v.jira.Comment(ctx, issueID, v.signed(body, name)) })
}

func (v *visit) sendNotes(ctx context.Context) error {
	notes, err := v.store.TicketNotes(ctx, v.finding.ID)
	if err != nil {
		return err
	}
	for _, note := range notes {
		if note.Reopen && v.filing.Reopened < note.ID {
			if err := v.reopen(ctx); err != nil {
				return err
			}
			v.filing.Reopened = note.ID
		}
		if note.Reopen && v.finding.Ticket.Closed {
			note.Text += " Referee has not reopened this ticket: please do, if it should be."
		}
		name := fmt.Sprintf("note%d", note.ID)
		if err := v.comment(ctx, v.filing.IssueID, name, ticket.WikiNote(note.Text, v.FindingURL(v.finding.ID))); err != nil {
			return err
		}
		if err := v.save(ctx, func(tx *store.Store, _ *models.Finding) error { return tx.MarkNoteSent(ctx, note.ID) }); err != nil {
			return err
		}
	}
	return nil
}

// reopen opens a closed issue again, where the workflow allows it. It leaves alone one that was closed to dismiss
// the finding. So it never changes a vote: only the reopening of such an issue takes one back.
func (v *visit) reopen(ctx context.Context) error {
	if !v.finding.Ticket.Closed || v.finding.State == models.StateDismissed {
		return nil
	}
	moved, err := v.jira.Reopen(ctx, v.filing.IssueID)
	status := jira.StatusOf(err)
	mayPass := status == http.StatusConflict || status == http.StatusInternalServerError
	if mayPass && v.filing.Failures < reopenTries || err != nil && !mayPass && !jira.Refused(err) {
		return err
	}
	if !moved {
		return nil
	}
	_, err = v.read(ctx)
	return err
}
