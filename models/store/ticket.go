package store

import (
	"context"
	"fmt"

	"referee/models"
)

// AddTicket gives a locked finding a ticket that has not been sent.
func (s *Store) AddTicket(ctx context.Context, finding *models.Finding, automatic bool) error {
	ticket := models.Ticket{Status: models.TicketNotSent, Automatic: automatic, FiledAt: s.Now()}
	err := s.db.WithContext(ctx).Exec("INSERT INTO tickets (finding_id, key, url, status, automatic, filed_at) VALUES (?, '', '', ?, ?, ?)",
		finding.ID, ticket.Status, ticket.Automatic, ticket.FiledAt).Error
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
