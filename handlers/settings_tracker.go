package handlers

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"referee/models"
	"referee/views"
)

// TrackerSettings shows the repository on GitHub or Gitea that a project's tickets go to.
func (p *Pages) TrackerSettings(c echo.Context) error { return p.showTracker(c, repositoryTab, nil) }

// SaveTrackerSettings changes that, and tests the connection if that was asked for.
func (p *Pages) SaveTrackerSettings(c echo.Context) error { return p.saveTracker(c, repositoryTab) }

func repositoryTab(project models.Project, connection views.Connection) settingsTab {
	if project.Tracker.Kind == "" {
		connection.Problem = ""
	}
	return settingsTab{path: "settings/tracker", fill: fillTracker, read: readTracker, view: func(shell views.Shell, form views.Form) templ.Component {
		return views.TrackerSettings(shell, form, project.Tracker, connection)
	}}
}

func fillTracker(project models.Project) url.Values {
	tracker := project.Tracker
	return url.Values{
		"tracker.kind": {string(tracker.Kind)}, "tracker.url": {tracker.URL}, "tracker.repo": {tracker.Repo},
		"tracker.labels": {strings.Join(tracker.Labels, "\n")},
	}
}

func readTracker(form *views.Form, project *models.Project) {
	text := func(name string) string { return strings.TrimSpace(form.Values.Get("tracker." + name)) }
	stored := project.Tracker
	if text("kind") == "" && (stored.Kind != "" || !isFilledBeyond(form.Values, fillTracker(*project), "tracker.")) {
		project.Tracker = models.Tracker{}
		return
	}
	project.Tracker = models.Tracker{
		Kind: models.TrackerKind(text("kind")), URL: text("url"), Repo: text("repo"), Labels: linesIn(form, "tracker.labels"),
		Token: cmp.Or(text("token"), stored.Token), WebhookSecret: cmp.Or(text("webhook_secret"), stored.WebhookSecret),
	}
}
