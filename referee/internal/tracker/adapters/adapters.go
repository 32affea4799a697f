// Package adapters puts each issue tracker behind the interfaces of the package tracker.
package adapters

import (
	"referee/models"
	"referee/referee/internal/tracker"
)

// For returns a project's tracker, or nil if it has none. Only that of a project with its secrets can connect.
func For(project models.Project) tracker.Tracker {
	switch {
	case project.Jira.URL != "":
		return jiraTracker{project.Jira}
	case project.Tracker.Kind != "":
		return forgeTracker{project.Tracker}
	default:
		return nil
	}
}
