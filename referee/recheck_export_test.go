package referee

import "context"

// CheckOnSchedule lets a test do at once what Work does each minute.
func (s *Service) CheckOnSchedule(ctx context.Context) error { return s.triage.CheckOnSchedule(ctx) }

// ExpirePreviews lets a test do at once what Work does each hour.
func (s *Service) ExpirePreviews(ctx context.Context) error { return s.triage.ExpirePreviews(ctx) }

// ExpireEvidence lets a test do at once what Work does each hour.
func (s *Service) ExpireEvidence(ctx context.Context) error { return s.artifacts.Expire(ctx) }

// SweepEvidence lets a test do at once what Work does each day.
func (s *Service) SweepEvidence(ctx context.Context) error { return s.artifacts.SweepOrphans(ctx) }
