package store

import (
	"context"
	"fmt"
	"time"
)

// TakeScheduledCheck reports whether a project's last scheduled check is at least so old, and if it is, makes this the
// last one. Of several processes that ask together, only one is told yes.
func (s *Store) TakeScheduledCheck(ctx context.Context, project string, every time.Duration) (bool, error) {
	result := s.db.WithContext(ctx).Exec(`INSERT INTO scheduled_checks (project, at) VALUES (?, ?)
		ON CONFLICT (project) DO UPDATE SET at = excluded.at WHERE scheduled_checks.at <= ?`, project, s.Now(), s.Now().Add(-every))
	if result.Error != nil {
		return false, fmt.Errorf("reading the schedule of project %s: %w", project, result.Error)
	}
	return result.RowsAffected > 0, nil
}
