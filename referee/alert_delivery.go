package referee

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"referee/models"
	"referee/models/store"
	"referee/referee/notify"
)

// Deliveries are polled from a table of their own, and are no jobs: the job queue would take runTimeout to notice
// that the process which was sending one has died.
const (
	deliveryPulse    = time.Second
	deliveriesAtOnce = 16
	deliveryTerm     = time.Minute
	deliveryPatience = 24 * time.Hour
)

// addDeliveries has a message about an alert sent once to each of its project's destinations.
func addDeliveries(ctx context.Context, tx *store.Store, alert models.Alert, purpose models.Purpose) error {
	project, err := tx.Project(ctx, alert.Project)
	if err != nil {
		return err
	}
	for _, to := range distinctDestinations(project.Project) {
		delivery := newDelivery(alert.Project, to, purpose, tx.Now())
		delivery.AlertID, delivery.NextTryAt = &alert.ID, &delivery.CreatedAt
		if err := tx.AddDelivery(ctx, &delivery); err != nil {
			return err
		}
	}
	return nil
}

func distinctDestinations(project models.Project) (distinct []models.Destination) {
	for _, to := range project.Destinations() {
		if !slices.ContainsFunc(distinct, to.Is) {
			distinct = append(distinct, to)
		}
	}
	return distinct
}

func newDelivery(project string, to models.Destination, purpose models.Purpose, now time.Time) models.Delivery {
	return models.Delivery{Project: project, MessageID: "msg_" + rand.Text(), Destination: to, Purpose: purpose, Status: models.DeliveryPending, CreatedAt: now}
}

// deliverAlerts sends what is due, side by side so that a slow receiver holds up no other.
func (s *Service) deliverAlerts(ctx context.Context) error {
	reminding := s.store.InTx(ctx, func(tx *store.Store) error { return remind(ctx, tx) })
	due, err := s.store.TakeDueDeliveries(ctx, deliveriesAtOnce, deliveryTerm)
	var sending errgroup.Group
	for _, delivery := range due {
		sending.Go(func() error {
			failure, err := s.deliver(ctx, delivery)
			if err != nil {
				return err
			}
			if failure != nil {
				s.log.WarnContext(ctx, "an alert was not delivered", "project", delivery.Project, "channel", delivery.Medium, "problem", failure.Problem)
				s.countFailure(ctx, delivery.Project, models.MetricAlertFailures, string(delivery.Medium))
			}
			ctx, cancel := uninterrupted(ctx)
			defer cancel()
			return s.store.SaveDelivery(ctx, afterTry(delivery, failure, s.store.Now()))
		})
	}
	return errors.Join(reminding, err, sending.Wait())
}

// deliver makes one try. An error is the database's, and a failure is the delivery's.
func (s *Service) deliver(ctx context.Context, delivery models.Delivery) (*notify.Failure, error) {
	version, sealed, err := s.store.SealedProject(ctx, delivery.Project)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(version.Project.Destinations(), delivery.Is)
	if at < 0 {
		return &notify.Failure{Problem: "the channel has been removed from the settings", Final: true}, nil
	}
	project, lostKey := s.key.open(version, sealed)
	if lostKey != nil {
		return &notify.Failure{Problem: lostKey.Error()}, nil //nolint:nilerr // People must see it, so it goes on the delivery.
	}
	message, err := s.messageOf(ctx, delivery, cmp.Or(project.Name, version.Slug))
	if err != nil {
		return nil, err
	}
	return s.sender.Send(ctx, project.Destinations()[at], message), nil
}

func (s *Service) messageOf(ctx context.Context, delivery models.Delivery, projectName string) (notify.Message, error) {
	message := notify.Message{
		ID: delivery.MessageID, Purpose: delivery.Purpose, At: delivery.CreatedAt, Project: delivery.Project,
		Subject: "A test from Referee", Lines: []string{"The critical findings of " + projectName + " will be reported here."},
		Link: s.publicURL + "/projects/" + delivery.Project + "/alerts",
	}
	if delivery.AlertID == nil {
		return message, nil
	}
	alert, err := s.store.Alert(ctx, delivery.Project, *delivery.AlertID)
	if err != nil {
		return notify.Message{}, err
	}
	message.Alert, message.Lines, message.Link = alert, alert.Details, s.FindingURL(alert.Findings[0])
	message.Subject = "Critical in " + projectName + ": " + alert.Summary
	if delivery.Purpose == models.PurposeReminder {
		message.Subject = "Not yet acknowledged. " + message.Subject
	}
	if count := len(alert.Findings); count > 1 {
		message.Lines = append(message.Lines, fmt.Sprintf("This alert stands for %d findings of the same rule and surface.", count))
	}
	return message, nil
}

// afterTry is a delivery as a try leaves it.
func afterTry(delivery models.Delivery, failure *notify.Failure, now time.Time) models.Delivery {
	delivery.Status, delivery.Problem, delivery.TriedAt, delivery.NextTryAt = models.DeliverySent, "", &now, nil
	if failure == nil {
		return delivery
	}
	delivery.Status, delivery.Problem = models.DeliveryFailed, failure.Problem
	if !failure.Final && delivery.Purpose != models.PurposeTest && now.Sub(delivery.CreatedAt) < deliveryPatience {
		pause := min(cmp.Or(failure.RetryAfter, firstRetry<<min(delivery.Tries-1, 10)), longestRetry)
		delivery.Status, delivery.NextTryAt = models.DeliveryPending, new(now.Add(pause))
	}
	return delivery
}
