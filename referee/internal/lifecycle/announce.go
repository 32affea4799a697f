package lifecycle

import (
	"context"
	"time"

	"referee/models"
)

// announceMove tells the project's channels that a finding has left the state it had before. An undo is no news.
func (f *Locked) announceMove(ctx context.Context, before models.State, event models.Event) error {
	switch {
	case f.State == before, event.Kind == models.EventUndone:
		return nil
	case event.Kind == models.EventKind(models.RecheckRegressed):
		return f.announce(ctx, models.TopicRegressed, 0)
	case event.Kind == models.EventKind(models.RecheckFixed) && f.State == models.StateFixed:
		return f.announce(ctx, models.TopicFixed, 0)
	case f.State == models.StateQueued:
		return f.announce(ctx, models.TopicQueued, 0)
	default:
		return nil
	}
}

func (f *Locked) announce(ctx context.Context, topic models.Topic, after time.Duration) error {
	message := models.Delivery{Project: f.Project, FindingID: &f.ID, Purpose: models.Purpose(topic), NextTryAt: new(f.tx.Now().Add(after))}
	return f.tx.AddDeliveries(ctx, topic, message)
}
