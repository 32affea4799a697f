package store

import (
	"context"
	"fmt"

	"referee/models"
)

// CountFindings returns the number of a project's findings in each state that has any.
func (s *Store) CountFindings(ctx context.Context, project string) (map[models.State]int, error) {
	var rows []struct {
		State models.State
		Count int
	}
	err := s.db.WithContext(ctx).Raw(`SELECT state, sum(count) AS count FROM finding_counts WHERE project = ?
		GROUP BY state HAVING sum(count) > 0`, plain(project)).Scan(&rows).Error
	if err != nil {
		return nil, fmt.Errorf("counting findings: %w", err)
	}
	counts := make(map[models.State]int, len(rows))
	for _, row := range rows {
		counts[row.State] = row.Count
	}
	return counts, nil
}

// CountList counts a project's findings in one state, by reason and rule.
func (s *Store) CountList(ctx context.Context, project string, state models.State) ([]models.FindingCount, error) {
	var counts []models.FindingCount
	err := s.db.WithContext(ctx).Raw(`SELECT reason, rule, sum(count) AS count FROM finding_counts WHERE project = ? AND state = ?
		GROUP BY reason, rule HAVING sum(count) > 0 ORDER BY reason, rule`, plain(project), state).Scan(&counts).Error
	if err != nil {
		return nil, fmt.Errorf("counting the findings of a list: %w", err)
	}
	return counts, nil
}
