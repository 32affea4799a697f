package store

import (
	"context"
	"fmt"
	"time"

	"referee/models"
)

func (s *Store) addEvent(ctx context.Context, finding models.Finding, event models.Event) error {
	err := s.db.WithContext(ctx).Exec(`INSERT INTO finding_events (finding_id, kind, actor, detail, state, run_id, at)
		VALUES (?, ?, ?, ?, ?, ?, ?)`, finding.ID, event.Kind, plain(event.Actor), plain(event.Detail), finding.State, event.RunID, s.Now()).Error
	if err != nil {
		return fmt.Errorf("adding to the history of finding %d: %w", finding.ID, err)
	}
	return nil
}

// History returns all that has happened to a finding, oldest first.
func (s *Store) History(ctx context.Context, finding int64) ([]models.Event, error) {
	var events []models.Event
	err := s.db.WithContext(ctx).Raw("SELECT * FROM finding_events WHERE finding_id = ? ORDER BY id", finding).Scan(&events).Error
	if err != nil {
		return nil, fmt.Errorf("reading the history of finding %d: %w", finding, err)
	}
	for i := range events {
		events[i].At = events[i].At.UTC()
	}
	return events, nil
}

// HadLiveTicket reports whether a finding was filed, or fixed with a ticket, just before a time.
func (s *Store) HadLiveTicket(ctx context.Context, finding int64, at time.Time) (had bool, err error) {
	err = s.db.WithContext(ctx).Raw(`SELECT EXISTS (SELECT FROM tickets t WHERE finding_id = ? AND filed_at < ?
		AND (SELECT state FROM finding_events WHERE finding_id = t.finding_id AND at < ? ORDER BY id DESC LIMIT 1) IN ('filed', 'fixed'))`,
		finding, at, at).Scan(&had).Error
	if err != nil {
		return false, fmt.Errorf("reading the history of finding %d: %w", finding, err)
	}
	return had, nil
}
