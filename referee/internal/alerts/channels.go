package alerts

import (
	"context"
	"slices"

	"referee/models"
)

// SendTest sends a test to one of a project's destinations, as the masked project names it, and waits for the answer.
// A failure is no error: it is the Problem of the delivery.
func (s *Service) SendTest(ctx context.Context, project string, to models.Destination) (models.Delivery, error) {
	version, err := s.Store.Project(ctx, project)
	if err != nil {
		return models.Delivery{}, err
	}
	if !slices.ContainsFunc(version.Project.Destinations(), to.Is) {
		return models.Delivery{}, models.Errorf(models.ErrInvalid, "that channel is not in the settings: save it first")
	}
	delivery := models.Delivery{Project: project, Purpose: models.PurposeTest}.To(to, s.Store.Now())
	delivery.Tries = 1
	failure, err := s.deliver(ctx, delivery)
	if err != nil {
		return models.Delivery{}, err
	}
	delivery = afterTry(delivery, failure, s.Store.Now())
	err = s.Store.AddDelivery(ctx, &delivery)
	return delivery, err
}

// Reach lists where the alerts of a masked project go, each with what is known against it.
func (s *Service) Reach(ctx context.Context, version models.ProjectVersion) ([]models.Reach, error) {
	var all []models.Reach
	alerted := version.Project.DestinationsOf(models.TopicCritical)
	for _, to := range version.Project.DestinationsOf(models.Topics()...) {
		last, tried, err := s.Store.LastDelivery(ctx, version.Slug, to)
		if err != nil {
			return nil, err
		}
		reach := models.Reach{Destination: to, Problem: last.Problem, SkipsCritical: !slices.ContainsFunc(alerted, to.Is)}
		if tried {
			reach.Last = &last
		}
		if obstacle := s.Sender.Obstacle(to); obstacle != "" {
			reach.Problem = obstacle
		}
		all = append(all, reach)
	}
	return all, nil
}
