package store

import (
	"context"
	"fmt"
	"time"

	"referee/models"
)

// ProjectsDueForJira lists the projects with a tracker that have new settings, or that are not paused and have a ticket
// due or issues that were last polled before a time. The order is random, so that each gets its turn.
func (s *Store) ProjectsDueForJira(ctx context.Context, polledBefore time.Time) ([]string, error) {
	var slugs []string
	err := s.db.WithContext(ctx).Raw(`SELECT p.slug FROM projects p
		JOIN project_versions v USING (slug, version) LEFT JOIN jira_contacts c ON c.project = p.slug
		WHERE coalesce(v.settings->'jira', v.settings->'tracker') IS NOT NULL AND (c.version IS DISTINCT FROM p.version OR c.paused_until <= ? AND (
			c.polled_at <= ? OR (SELECT min(due_at) FROM filings f WHERE f.project = p.slug AND due_at IS NOT NULL) <= ?))
		ORDER BY random()`, s.Now(), polledBefore, s.Now()).Scan(&slugs).Error
	if err != nil {
		return nil, fmt.Errorf("listing the projects with work for Jira: %w", err)
	}
	return slugs, nil
}

// HasIssues reports whether any ticket of a project is known to be in Jira.
func (s *Store) HasIssues(ctx context.Context, project string) (found bool, err error) {
	err = s.db.WithContext(ctx).Raw("SELECT EXISTS (SELECT FROM filings WHERE project = ? AND issue_id <> '')", project).Scan(&found).Error
	if err != nil {
		return false, fmt.Errorf("looking for a project's issues: %w", err)
	}
	return found, nil
}

// JiraContact returns how a project's Jira has been answering. Before the first round its Version is 0.
func (s *Store) JiraContact(ctx context.Context, project string) (models.JiraContact, error) {
	var contact models.JiraContact
	if err := s.db.WithContext(ctx).Raw("SELECT * FROM jira_contacts WHERE project = ?", plain(project)).Scan(&contact).Error; err != nil {
		return contact, fmt.Errorf("reading the state of a project's Jira: %w", err)
	}
	contact.Project = project
	return contact, nil
}

// SaveJiraContact stores how a project's Jira has been answering.
func (s *Store) SaveJiraContact(ctx context.Context, c models.JiraContact) error {
	err := s.db.WithContext(ctx).Exec(`INSERT INTO jira_contacts (project, version, problem, failures, paused_until, polled_at, hides_issues)
		VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (project) DO UPDATE SET version = excluded.version, problem = excluded.problem,
		failures = excluded.failures, paused_until = excluded.paused_until, polled_at = excluded.polled_at, hides_issues = excluded.hides_issues`,
		c.Project, c.Version, plain(c.Problem), c.Failures, c.PausedUntil, c.PolledAt, c.HidesIssues).Error
	if err != nil {
		return fmt.Errorf("storing the state of a project's Jira: %w", err)
	}
	return nil
}

// ResumeJira ends the pause that a failure of a project's Jira has caused.
func (s *Store) ResumeJira(ctx context.Context, project string) error {
	if err := s.db.WithContext(ctx).Exec("UPDATE jira_contacts SET paused_until = ? WHERE project = ?", s.Now(), project).Error; err != nil {
		return fmt.Errorf("resuming a project's Jira: %w", err)
	}
	return nil
}
