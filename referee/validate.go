package referee

import (
	"context"

	"referee/models"
)

// Validate reads a report as Submit does, and stores nothing.
func (s *Service) Validate(ctx context.Context, report Report) (models.Check, error) {
	project, err := s.store.Project(ctx, report.Project)
	if err != nil {
		return models.Check{}, err
	}
	return readReport(report, project.Project)
}
