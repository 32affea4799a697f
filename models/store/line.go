package store

import (
	"context"
	"database/sql"
	"fmt"
	"time"
)

// Backlog counts a sender's findings that wait for their first verdict, and those of them from one source.
type Backlog struct {
	OfSender, OfSource int
	// Last is the time of the source's hindmost place.
	Last sql.NullTime
}

// Backlog counts up to most.
func (s *Store) Backlog(ctx context.Context, sender, source string, most int) (backlog Backlog, err error) {
	err = s.db.WithContext(ctx).Raw(`SELECT count(*) AS of_sender, count(place) AS of_source, max(place) AS last
		FROM (SELECT CASE source WHEN ? THEN place END AS place FROM runs WHERE sender = ? AND finished_at IS NULL AND sender <> '' LIMIT ?) waiting`,
		plain(source), brief(sender), most).Scan(&backlog).Error
	if err != nil {
		return backlog, fmt.Errorf("counting a backlog: %w", err)
	}
	return backlog, nil
}

// Place is where a finding's first run stands in its project's queue: by Priority, and then by Time, which lies in the past.
type Place struct {
	Sender, Source string
	Priority       int
	Time           time.Time
}

// SetPlace adds a run to its sender's backlog.
func (s *Store) SetPlace(ctx context.Context, run int64, place Place) error {
	err := s.db.WithContext(ctx).Exec("UPDATE runs SET sender = ?, source = ?, priority = ?, place = ? WHERE id = ?",
		brief(place.Sender), plain(place.Source), place.Priority, place.Time, run).Error
	if err != nil {
		return fmt.Errorf("giving run %d its place: %w", run, err)
	}
	return nil
}

// restorePlaces is for the jobs that are due again after a pause, an outage or an error. They have today's time, and so
// would wait behind every finding that is yet to come.
func (s *Store) restorePlaces(ctx context.Context) error {
	return s.db.WithContext(ctx).Exec(`UPDATE river_job SET priority = due.priority, scheduled_at = due.place
		FROM (SELECT j.id, r.priority, r.place FROM river_job j JOIN runs r ON r.id = (j.args->>'run')::bigint
			WHERE j.kind = 'replay' AND j.state = 'available' AND j.scheduled_at BETWEEN now() - interval '1 day' AND now() AND j.scheduled_at > r.place
			FOR UPDATE OF j SKIP LOCKED) due
		WHERE river_job.id = due.id`).Error
}
