package store

import (
	"context"
	"fmt"

	"referee/models"
)

// SealedProjectVersion is SealedProject for any version of the project.
func (s *Store) SealedProjectVersion(ctx context.Context, slug string, version int) (models.ProjectVersion, []byte, error) {
	var rows []projectVersionRow
	err := s.db.WithContext(ctx).Table("project_versions").Where("slug = ? AND version = ?", plain(slug), version).Scan(&rows).Error
	if err != nil {
		return models.ProjectVersion{}, nil, fmt.Errorf("reading a version of a project: %w", err)
	}
	if len(rows) == 0 {
		return models.ProjectVersion{}, nil, models.Errorf(models.ErrNotFound, "the settings have no version %d", version)
	}
	return rows[0].model(), rows[0].Sealed, nil
}
