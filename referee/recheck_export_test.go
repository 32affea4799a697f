package referee

import "context"

// CheckOnSchedule lets a test do at once what Work does each minute.
func (s *Service) CheckOnSchedule(ctx context.Context) error { return s.triage.CheckOnSchedule(ctx) }

// ExpirePreviews lets a test do at once what Work does each hour.
func (s *Service) ExpirePreviews(ctx context.Context) error { return s.triage.ExpirePreviews(ctx) }
