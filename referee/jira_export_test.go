package referee

import "context"

// JiraRound does at once what the background work would do next for a project's Jira.
func (s *Service) JiraRound(ctx context.Context, slug string) error { return s.filing.Sync(ctx, slug) }
