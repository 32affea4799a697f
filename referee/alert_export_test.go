package referee

import "context"

// DeliverAlerts lets a test do at once what Work does each second.
func (s *Service) DeliverAlerts(ctx context.Context) error { return s.alerts.DeliverDue(ctx) }
