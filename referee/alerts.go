package referee

import (
	"context"

	"referee/models"
)

// Acknowledge records that a person has seen an alert, which ends its banner and spares its reminder.
func (s *Service) Acknowledge(ctx context.Context, project string, id int64, actor string) (models.Alert, error) {
	return s.alerts.Acknowledge(ctx, project, id, actor)
}

// SendTest sends a test to one of a project's destinations, and waits for the answer. A failure is the delivery's Problem.
func (s *Service) SendTest(ctx context.Context, project string, to models.Destination) (models.Delivery, error) {
	return s.alerts.SendTest(ctx, project, to)
}

// Reach lists where the alerts of a masked project go, each with what is known against it.
func (s *Service) Reach(ctx context.Context, version models.ProjectVersion) ([]models.Reach, error) {
	return s.alerts.Reach(ctx, version)
}
