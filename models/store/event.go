package store

import (
	"context"
	"fmt"
	"math"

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
	return s.LatestEvents(ctx, finding, math.MaxInt32)
}

// LatestEvents is the end of History.
func (s *Store) LatestEvents(ctx context.Context, finding int64, limit int) ([]models.Event, error) {
	var events []models.Event
	err := s.db.WithContext(ctx).Raw("SELECT * FROM (SELECT * FROM finding_events WHERE finding_id = ? ORDER BY id DESC LIMIT ?) latest ORDER BY id", finding, limit).Scan(&events).Error
	if err != nil {
		return nil, fmt.Errorf("reading the history of finding %d: %w", finding, err)
	}
	for i := range events {
		events[i].At = events[i].At.UTC()
	}
	return events, nil
}

// HadLiveTicket reports whether a finding was filed, or fixed with a ticket, when another one last became dismissed.
// That need not be the time of the other's decision, since a later one may have taken its place.
func (s *Store) HadLiveTicket(ctx context.Context, finding, dismissed int64) (had bool, err error) {
	err = s.db.WithContext(ctx).Raw(`WITH dismissal AS (
			SELECT id, at FROM (SELECT id, at, state, lag(state) OVER (ORDER BY id) AS before FROM finding_events WHERE finding_id = ?) changes
			WHERE state = 'dismissed' AND before IS DISTINCT FROM state ORDER BY id DESC LIMIT 1)
		SELECT EXISTS (SELECT FROM tickets t, dismissal d WHERE finding_id = ? AND filed_at < d.at
			AND (SELECT state FROM finding_events WHERE finding_id = t.finding_id AND id < d.id ORDER BY id DESC LIMIT 1) IN ('filed', 'fixed'))`,
		dismissed, finding).Scan(&had).Error
	if err != nil {
		return false, fmt.Errorf("reading the history of finding %d: %w", finding, err)
	}
	return had, nil
}
