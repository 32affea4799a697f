package store

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"referee/models"
)

// AddDelivery stores a delivery, and gives it its ID.
func (s *Store) AddDelivery(ctx context.Context, d *models.Delivery) error {
	err := s.db.WithContext(ctx).Raw(`INSERT INTO deliveries
		(project, alert_id, finding_id, message_id, medium, address, purpose, status, tries, problem, created_at, tried_at, next_try_at)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id`, d.Project, d.AlertID, d.FindingID, d.MessageID, d.Medium, plain(d.Address),
		d.Purpose, d.Status, d.Tries, brief(d.Problem), d.CreatedAt, d.TriedAt, d.NextTryAt).Scan(&d.ID).Error
	if err != nil {
		return fmt.Errorf("storing a delivery: %w", err)
	}
	return nil
}

// AddDeliveries has a message sent once to each destination that hears of a topic. What says what it is about, and when it is due.
func (s *Store) AddDeliveries(ctx context.Context, topic models.Topic, what models.Delivery) error {
	project, err := s.Project(ctx, what.Project)
	if err != nil {
		return err
	}
	for _, to := range project.Project.DestinationsOf(topic) {
		delivery := what.To(to, s.Now())
		delivery.NextTryAt = cmp.Or(delivery.NextTryAt, &delivery.CreatedAt)
		if err := s.AddDelivery(ctx, &delivery); err != nil {
			return err
		}
	}
	return nil
}

// TakeDueDeliveries counts a try of the deliveries that are due, and returns them. Each is due again after the term,
// in case this process dies before it has called SaveDelivery.
func (s *Store) TakeDueDeliveries(ctx context.Context, most int, term time.Duration) ([]models.Delivery, error) {
	return s.scanDeliveries(ctx, `WITH due AS (SELECT id FROM deliveries WHERE next_try_at <= ? ORDER BY next_try_at LIMIT ? FOR UPDATE SKIP LOCKED)
		UPDATE deliveries SET tries = tries + 1, next_try_at = ? FROM due WHERE deliveries.id = due.id RETURNING deliveries.*`,
		s.Now(), most, s.Now().Add(term))
}

// SaveDelivery stores how a try ended, unless a later one has begun, and tells the watchers.
func (s *Store) SaveDelivery(ctx context.Context, d models.Delivery) error {
	err := s.db.WithContext(ctx).Exec("UPDATE deliveries SET status = ?, problem = ?, tried_at = ?, next_try_at = ? WHERE id = ? AND tries = ?",
		d.Status, brief(d.Problem), d.TriedAt, d.NextTryAt, d.ID, d.Tries).Error
	if err != nil {
		return fmt.Errorf("storing delivery %d: %w", d.ID, err)
	}
	return s.announce(ctx, Interest{Project: d.Project})
}

// DropDelivery removes one whose message is no longer true.
func (s *Store) DropDelivery(ctx context.Context, id int64) error {
	if err := s.db.WithContext(ctx).Exec("DELETE FROM deliveries WHERE id = ?", id).Error; err != nil {
		return fmt.Errorf("removing delivery %d: %w", id, err)
	}
	return nil
}

// RenameDestination has the deliveries to an address know it by its mask.
func (s *Store) RenameDestination(ctx context.Context, project, address, masked string) error {
	err := s.db.WithContext(ctx).Exec("UPDATE deliveries SET address = ? WHERE project = ? AND address = ? AND address <> ?",
		plain(masked), project, plain(address), plain(masked)).Error
	if err != nil {
		return fmt.Errorf("masking the deliveries of %s: %w", project, err)
	}
	return nil
}

// LastDelivery returns the delivery that was last tried at a destination. It reports false if none has been.
func (s *Store) LastDelivery(ctx context.Context, project string, to models.Destination) (models.Delivery, bool, error) {
	found, err := s.scanDeliveries(ctx, `SELECT * FROM deliveries WHERE project = ? AND md5(address) = md5(?) AND medium = ? AND tried_at IS NOT NULL
		ORDER BY tried_at DESC LIMIT 1`, project, plain(to.Address), to.Medium)
	if len(found) == 0 {
		return models.Delivery{}, false, err
	}
	return found[0], true, nil
}

func (s *Store) scanDeliveries(ctx context.Context, query string, args ...any) ([]models.Delivery, error) {
	var deliveries []models.Delivery
	if err := s.db.WithContext(ctx).Raw(query, args...).Scan(&deliveries).Error; err != nil {
		return nil, fmt.Errorf("reading deliveries: %w", err)
	}
	for i := range deliveries {
		d := &deliveries[i]
		d.CreatedAt, d.TriedAt, d.NextTryAt = d.CreatedAt.UTC(), inUTC(d.TriedAt), inUTC(d.NextTryAt)
	}
	return deliveries, nil
}
