package alerts

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"referee/models"
	"referee/models/store"
	"referee/referee/internal/lifecycle"
	"referee/referee/internal/projects"
	"referee/referee/internal/tick"
	"referee/referee/notify"
)

// Deliveries are polled from a table of their own, which shows people each try, and are no jobs.
const (
	deliveryInterval = time.Second
	deliveriesAtOnce = 16
	deliveryTTL      = time.Minute
	deliveryTimeout  = 24 * time.Hour
)

// Service sends alerts.
type Service struct {
	Store     *store.Store
	Key       projects.Key
	Sender    notify.Sender
	PublicURL string
	Log       *slog.Logger
}

// Start sends alerts as they fall due, until stop is called.
func (s *Service) Start(ctx context.Context) (stop func()) {
	return tick.Repeat(ctx, s.Log, deliveryInterval, tick.ToItsEnd(s.DeliverDue))
}

// DeliverDue sends what is due, side by side so that a slow receiver holds up no other.
func (s *Service) DeliverDue(ctx context.Context) error {
	reminding := s.Store.InTx(ctx, func(tx *store.Store) error { return remind(ctx, tx) })
	due, err := s.Store.TakeDueDeliveries(ctx, deliveriesAtOnce, deliveryTTL)
	var sending errgroup.Group
	for _, delivery := range due {
		sending.Go(func() error {
			failure, err := s.deliver(ctx, delivery)
			if errors.Is(err, errOutdated) {
				return s.Store.DropDelivery(ctx, delivery.ID)
			}
			if err != nil {
				return err
			}
			if failure != nil {
				s.Log.WarnContext(ctx, "an alert was not delivered", "project", delivery.Project, "channel", delivery.Medium, "problem", failure.Problem)
				lifecycle.CountFailure(ctx, s.Store, s.Log, delivery.Project, models.MetricAlertFailures, string(delivery.Medium))
			}
			ctx, cancel := tick.Uninterrupted(ctx)
			defer cancel()
			return s.Store.SaveDelivery(ctx, afterTry(delivery, failure, s.Store.Now()))
		})
	}
	return errors.Join(reminding, err, sending.Wait())
}

// deliver makes one try. An error is the database's, and a failure is the delivery's.
func (s *Service) deliver(ctx context.Context, delivery models.Delivery) (*notify.Failure, error) {
	version, sealed, err := s.Store.SealedProject(ctx, delivery.Project)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(version.Project.Destinations(), delivery.Is)
	if at < 0 {
		return &notify.Failure{Problem: "the channel has been removed from the settings", Final: true}, nil
	}
	project, lostKey := s.Key.Open(version, sealed)
	if lostKey != nil {
		return &notify.Failure{Problem: lostKey.Error()}, nil //nolint:nilerr // People must see it, so it goes on the delivery.
	}
	message, err := s.messageOf(ctx, delivery, cmp.Or(project.Name, version.Slug))
	if err != nil {
		return nil, err
	}
	return s.Sender.Send(ctx, project.Destinations()[at], message), nil
}

// afterTry is a delivery as a try leaves it.
func afterTry(delivery models.Delivery, failure *notify.Failure, now time.Time) models.Delivery {
	delivery.Status, delivery.Problem, delivery.TriedAt, delivery.NextTryAt = models.DeliverySent, "", &now, nil
	if failure == nil {
		return delivery
	}
	delivery.Status, delivery.Problem = models.DeliveryFailed, failure.Problem
	if !failure.Final && delivery.Purpose != models.PurposeTest && now.Sub(delivery.CreatedAt) < deliveryTimeout {
		pause := min(cmp.Or(failure.RetryAfter, tick.RetryPause(delivery.Tries)), tick.LongestRetryPause)
		delivery.Status, delivery.NextTryAt = models.DeliveryPending, new(now.Add(pause))
	}
	return delivery
}
