package store

import (
	"context"
	"fmt"

	"referee/models"
)

// markSpotCheck numbers a rule's candidates as they come, so that each rule gets its exact share of spot checks.
func (s *Store) markSpotCheck(ctx context.Context, finding *models.Finding) error {
	if finding.MayBeSpotChecked() && finding.SpotTurn == 0 {
		err := s.db.WithContext(ctx).Raw("SELECT coalesce(max(spot_turn), 0) + 1 FROM findings WHERE project = ? AND rule = ? AND spot_turn > 0",
			finding.Project, plain(finding.Rule)).Scan(&finding.SpotTurn).Error
		if err != nil {
			return fmt.Errorf("numbering a spot check: %w", err)
		}
	}
	finding.SpotCheck = finding.DueForSpotCheck()
	return nil
}
