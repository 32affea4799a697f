package filing

import (
	"context"
	"fmt"
	"slices"
	"time"

	"referee/models"
	"referee/referee/internal/lifecycle"
	"referee/referee/internal/tick"
	"referee/referee/internal/tracker"
)

const (
	// writeLag is how long a comment or an upload whose answer was lost may take to appear on its issue.
	writeLag = 5 * time.Minute
	// moveTries bounds the tries of a reopening or a closing that keeps failing, so that its comment is made all the same.
	moveTries = 3
)

// writeOnce makes a write that is not on the issue, unless an earlier try of it may still be on its way there.
// The caller saves the filing afterwards.
func (t *ticketSync) writeOnce(ctx context.Context, name string, write func(context.Context) error) error {
	now := t.Store.Now()
	// One write is in doubt at a time, so another waits for that doubt too.
	if waited := now.Sub(t.filing.UnsureSince); waited < writeLag {
		return notYet{now.Add(min(max(waited, 2*time.Second), time.Minute)),
			t.tracker.Name() + "'s answer to a comment or an upload was lost; it is sent again if it has not appeared after 5 minutes"}
	}
	t.filing.Writing, t.filing.UnsureSince = name, now
	if err := t.save(ctx, nil); err != nil {
		return err
	}
	posting, cancel := tick.WithGrace(ctx)
	defer cancel()
	err := write(posting)
	if err == nil || tracker.NotDone(err) {
		t.written(name)
	}
	return err
}

// written ends the doubt about a write.
func (t *ticketSync) written(name string) {
	if t.filing.Writing == name {
		t.filing.Writing, t.filing.UnsureSince = "", time.Time{}
	}
}

// comment puts a comment on an issue unless one of this name is there.
func (t *ticketSync) comment(ctx context.Context, issueID, name, body string) error {
	bodies, err := t.client.Comments(ctx, issueID)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(bodies, func(body string) bool { return t.attemptIn(body) == name }) {
		t.written(name)
		return nil
	}
	return t.writeOnce(ctx, name, func(ctx context.Context) error { return t.client.Comment(ctx, issueID, t.signed(body, name)) })
}

func (t *ticketSync) sendNotes(ctx context.Context, notes []models.TicketNote) error {
	for _, note := range notes {
		if note.Reopen && t.finding.Ticket.Closed {
			note.Text += " Referee has not reopened this ticket: please do, if it should be."
		}
		name := fmt.Sprintf("note%d", note.ID)
		if err := t.comment(ctx, t.filing.IssueID, name, t.tracker.Note(note.Text, t.link())); err != nil {
			return err
		}
		if note.Close {
			if err := t.close(ctx); err != nil {
				return err
			}
		}
		if err := t.save(ctx, func(tx *lifecycle.Tx, _ *lifecycle.Locked) error { return tx.MarkNoteSent(ctx, note.ID) }); err != nil {
			return err
		}
	}
	return nil
}

// reopenIfAsked opens a closed issue again, where the workflow allows it. It leaves alone one that was closed to dismiss
// the finding. So it never changes a vote: only the reopening of such an issue takes one back.
func (t *ticketSync) reopenIfAsked(ctx context.Context, notes []models.TicketNote) error {
	for _, note := range notes {
		if !note.Reopen || note.ID <= t.filing.Reopened {
			continue
		}
		if t.finding.Ticket.Closed && t.finding.State != models.StateDismissed {
			if _, err := t.move(ctx, t.client.Reopen); err != nil {
				return err
			}
		}
		t.filing.Reopened = note.ID
	}
	return nil
}

// close has the issue follow the dismissal of its finding, if that still stands.
func (t *ticketSync) close(ctx context.Context) error {
	if t.finding.Ticket.Closed || t.finding.State != models.StateDismissed {
		return nil
	}
	t.filing.ClosedByReferee = true
	if err := t.save(ctx, nil); err != nil {
		return err
	}
	// Read again by that save, so an undo that came first is seen here, and a later one sees the mark.
	if t.finding.State != models.StateDismissed {
		return nil
	}
	dismissal := *t.finding.Decision
	closed, err := t.move(ctx, func(ctx context.Context, id string) (bool, error) { return t.client.CloseAs(ctx, id, dismissal.Choice) })
	if err != nil {
		return err
	}
	if closed {
		return nil
	}
	t.filing.ClosedByReferee = false
	detail := fmt.Sprintf("%s does not let Referee close %s as %s: close it there.", t.tracker.Name(), t.finding.Ticket.Key, dismissal.InWords())
	return t.save(ctx, func(_ *lifecycle.Tx, finding *lifecycle.Locked) error {
		return finding.Save(ctx, models.Event{Kind: models.EventTicket, Detail: detail})
	})
}

// move changes the issue's status and reads it back. A refusal is no error: the issue stays as it is.
func (t *ticketSync) move(ctx context.Context, move func(context.Context, string) (bool, error)) (moved bool, err error) {
	moved, err = move(ctx, t.filing.IssueID)
	switch failed, _ := tracker.ErrorOf(err); {
	case failed.Passing && t.filing.Failures < moveTries:
		return false, err
	case err != nil && !failed.Passing && !tracker.Refused(err):
		return false, err
	case !moved:
		return false, nil
	}
	wasClosed := t.finding.Ticket.Closed
	_, err = t.read(ctx)
	return t.finding.Ticket.Closed != wasClosed, err
}
