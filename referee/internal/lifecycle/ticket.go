package lifecycle

import (
	"context"
	"strings"
	"time"

	"github.com/riverqueue/river"

	"referee/models"
)

// DiagnosisPickUp is how long a new ticket waits for a worker to begin its diagnosis.
const DiagnosisPickUp = 5 * time.Second

// File gives the finding a ticket, unless it has one, and asks for the ticket's diagnosis.
func (f *Locked) File(ctx context.Context, automatic bool) error {
	if f.Ticket != nil {
		return nil
	}
	if err := f.tx.AddTicket(ctx, &f.Finding, automatic); err != nil {
		return err
	}
	// Like the ticket itself, the news waits while an approval can be undone without a trace.
	wait := models.UndoWindow
	if automatic {
		wait = 0
	}
	if err := f.announce(ctx, models.TopicFiled, wait); err != nil {
		return err
	}
	return f.RequestDiagnosis(ctx)
}

// RequestDiagnosis has a filed finding diagnosed before its ticket is sent, if some worker takes that up soon.
// A finding that has not reproduced has nothing to diagnose.
func (f *Locked) RequestDiagnosis(ctx context.Context) error {
	if f.K == 0 || !f.tx.diagnose {
		return nil
	}
	if err := f.tx.AddDiagnosisRequest(ctx, f.ID); err != nil {
		return err
	}
	if err := f.tx.HoldTicket(ctx, f.ID, f.tx.Now().Add(DiagnosisPickUp)); err != nil {
		return err
	}
	return f.tx.Enqueue(ctx, DiagnosisJob{Finding: f.ID}, &river.InsertOpts{Queue: DiagnosisQueue(f.Project)})
}

// Unfile takes back a ticket that the tracker has never had.
func (f *Locked) Unfile(ctx context.Context) error { return f.tx.RemoveTicket(ctx, &f.Finding) }

// SaveTicket stores the ticket as it stands, together with its way to the tracker.
func (f *Locked) SaveTicket(ctx context.Context, filing models.Filing) error {
	return f.tx.SaveFiling(ctx, &f.Finding, filing)
}

// Comment queues a comment on the ticket, if there is one.
func (f *Locked) Comment(ctx context.Context, note models.TicketNote) error {
	note.Text = strings.TrimSpace(note.Text)
	return f.tx.AddTicketNote(ctx, f.ID, note)
}

// TellTicket is Comment for what a ticket that is still here will say by itself. That one only gets another look.
func (f *Locked) TellTicket(ctx context.Context, note models.TicketNote) error {
	if f.Ticket != nil && f.Ticket.Delivery == models.IssueNotSent {
		return f.tx.WakeTicket(ctx, f.ID)
	}
	return f.Comment(ctx, note)
}
