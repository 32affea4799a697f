// Package adapters puts each issue tracker behind the interfaces of the package tracker.
package adapters

import (
	"referee/models"
	"referee/referee/internal/tracker"
)

// For returns a project's tracker, or nil if it has none. Only that of a project with its secrets can connect.
func For(project models.Project) tracker.Tracker {
	if project.Jira.URL != "" {
		return jiraTracker{project.Jira}
	}
	return nil
}
