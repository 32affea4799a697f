package store

import (
	"context"
	"fmt"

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
