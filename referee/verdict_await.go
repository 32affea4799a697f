package referee

import (
	"context"
	"time"

	"referee/models"
	"referee/models/store"
)

// AwaitVerdict returns a finding once no run of it is open. When patience runs out it returns the finding as it is
// then, with Replaying still set. Of a finding that is merged it returns the one that it has joined.
func (s *Service) AwaitVerdict(ctx context.Context, id int64, patience time.Duration) (models.Finding, error) {
	waiting, stop := context.WithTimeout(ctx, patience)
	defer stop()
	changed := s.store.Watch(waiting, store.Interest{Finding: id})
	for {
		last := waiting.Err() != nil
		finding, err := s.store.Finding(ctx, id)
		if err == nil && finding.DuplicateOf != nil {
			deadline, _ := waiting.Deadline()
			return s.AwaitVerdict(ctx, *finding.DuplicateOf, time.Until(deadline))
		}
		if err != nil || !finding.Replaying || last {
			return finding, err
		}
		select {
		case <-changed:
		case <-waiting.Done():
		}
	}
}
