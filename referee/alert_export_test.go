package referee

import "context"

// DeliverAlerts lets a test do at once what Work does each second.
func (s *Service) DeliverAlerts(ctx context.Context) error { return s.alerts.DeliverDue(ctx) }

// QueueDigests lets a test do at once what Work does each hour.
func (s *Service) QueueDigests(ctx context.Context) error { return s.alerts.QueueDigests(ctx) }
