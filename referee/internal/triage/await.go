package triage

import (
	"context"
	"time"

	"referee/models"
	"referee/models/store"
)

// AwaitVerdict returns a finding, or the one that it has joined, once no run of it is open or the time is up.
func (s *Service) AwaitVerdict(ctx context.Context, id int64, timeout time.Duration) (models.Finding, error) {
	waiting, stop := context.WithTimeout(ctx, timeout)
	defer stop()
	changed := s.Store.Watch(waiting, store.Interest{Finding: id})
	for {
		last := waiting.Err() != nil
		finding, err := s.Finding(ctx, id)
		if err != nil {
			return models.Finding{}, err
		}
		if finding.DuplicateOf != nil {
			deadline, _ := waiting.Deadline()
			return s.AwaitVerdict(ctx, *finding.DuplicateOf, time.Until(deadline))
		}
		if !finding.Replaying || last {
			return finding, nil
		}
		select {
		case <-changed:
		case <-waiting.Done():
		}
	}
}
