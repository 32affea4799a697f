package store

import (
	"context"
	"fmt"
	"time"

	"referee/models"
)

// AddTicket gives a locked finding a ticket that has not been sent, and has it sent once the project has a Jira.
func (s *Store) AddTicket(ctx context.Context, finding *models.Finding, automatic bool) error {
	ticket := models.Ticket{Delivery: models.IssueNotSent, Status: models.TicketNotSent, Automatic: automatic, FiledAt: s.Now()}
	db := s.db.WithContext(ctx)
	err := db.Exec("INSERT INTO tickets (finding_id, key, url, status, automatic, filed_at) VALUES (?, '', '', ?, ?, ?)",
		finding.ID, ticket.Status, ticket.Automatic, ticket.FiledAt).Error
	if err == nil {
		err = db.Exec("INSERT INTO filings (finding_id, project, due_at) VALUES (?, ?, ?)", finding.ID, finding.Project, ticket.FiledAt).Error
	}
	if err != nil {
		return fmt.Errorf("storing the ticket of finding %d: %w", finding.ID, err)
	}
	finding.Ticket = &ticket
	return nil
}

// RemoveTicket takes a locked finding's ticket away.
func (s *Store) RemoveTicket(ctx context.Context, finding *models.Finding) error {
	if err := s.db.WithContext(ctx).Exec("DELETE FROM tickets WHERE finding_id = ?", finding.ID).Error; err != nil {
		return fmt.Errorf("removing the ticket of finding %d: %w", finding.ID, err)
	}
	finding.Ticket = nil
	return nil
}

// HoldTicket keeps a ticket from being written to Jira until a time at the latest. The zero time lets it go.
func (s *Store) HoldTicket(ctx context.Context, finding int64, until time.Time) error {
	if err := s.db.WithContext(ctx).Exec("UPDATE filings SET held_until = ? WHERE finding_id = ?", nullTime(until), finding).Error; err != nil {
		return fmt.Errorf("holding the ticket of finding %d: %w", finding, err)
	}
	return s.WakeTicket(ctx, finding)
}

// WakeTicket has a finding's ticket, if there is one, compared with Jira as soon as may be.
func (s *Store) WakeTicket(ctx context.Context, finding int64) error {
	err := s.db.WithContext(ctx).Exec("UPDATE filings SET due_at = least(due_at, ?), wakes = wakes + 1 WHERE finding_id = ?", s.Now(), finding).Error
	if err != nil {
		return fmt.Errorf("scheduling the ticket of finding %d: %w", finding, err)
	}
	return nil
}

// AddTicketNote queues a comment on the ticket of a locked finding. Without a ticket it does nothing.
func (s *Store) AddTicketNote(ctx context.Context, finding int64, note models.TicketNote) error {
	err := s.db.WithContext(ctx).Exec("INSERT INTO ticket_notes (finding_id, text, reopen, close) SELECT finding_id, ?, ?, ? FROM tickets WHERE finding_id = ?",
		plain(note.Text), note.Reopen, note.Close, finding).Error
	if err != nil {
		return fmt.Errorf("storing a comment for the ticket of finding %d: %w", finding, err)
	}
	return s.WakeTicket(ctx, finding)
}

// TicketNotes returns the comments that Jira does not have yet, oldest first.
func (s *Store) TicketNotes(ctx context.Context, finding int64) ([]models.TicketNote, error) {
	var notes []models.TicketNote
	err := s.db.WithContext(ctx).Raw("SELECT id, text, reopen, close FROM ticket_notes WHERE finding_id = ? AND sent_at IS NULL ORDER BY id", finding).
		Scan(&notes).Error
	if err != nil {
		return nil, fmt.Errorf("reading the comments for the ticket of finding %d: %w", finding, err)
	}
	return notes, nil
}

func nullTime(t time.Time) *time.Time {
	if t.IsZero() {
		return nil
	}
	return &t
}
