package store

import (
	"context"
	"fmt"
)

// RulesInUse returns the IDs of the rules that a project has had findings of.
func (s *Store) RulesInUse(ctx context.Context, project string) ([]string, error) {
	var ids []string
	if err := s.db.WithContext(ctx).Raw("SELECT DISTINCT rule FROM finding_counts WHERE project = ? ORDER BY rule", plain(project)).Scan(&ids).Error; err != nil {
		return nil, fmt.Errorf("listing the rules in use: %w", err)
	}
	return ids, nil
}
