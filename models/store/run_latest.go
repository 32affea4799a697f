package store

import (
	"context"

	"referee/models"
)

// LastRun returns the newest run of a finding that has ended, or the zero run.
func (s *Store) LastRun(ctx context.Context, finding int64) (models.FindingRun, error) {
	runs, err := s.runsWhere(ctx, "id = (SELECT max(id) FROM runs WHERE finding_id = ? AND finished_at IS NOT NULL)", finding)
	if len(runs) == 0 {
		return models.FindingRun{}, err
	}
	return runs[0], nil
}
