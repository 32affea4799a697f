package handlers

import (
	"github.com/labstack/echo/v4"

	"referee/models"
	"referee/views"
)

// trackerTab makes the tab of one kind of tracker.
type trackerTab func(models.Project, views.Connection) settingsTab

// connected gives a tab the last failure of the project's tracker, or else the lines of a test that has just been made.
func (p *Pages) connected(c echo.Context, tab trackerTab, checks []models.JiraCheck) (settingsTab, error) {
	project, err := p.store.Project(contextOf(c), c.Param("slug"))
	if err != nil {
		return settingsTab{}, err
	}
	contact, err := p.store.JiraContact(contextOf(c), project.Slug)
	connection := views.Connection{Checks: checks}
	if contact.Version == project.Version && checks == nil {
		connection.Problem = contact.Problem
	}
	return tab(project.Project, connection), err
}

func (p *Pages) showTracker(c echo.Context, of trackerTab, checks []models.JiraCheck) error {
	tab, err := p.connected(c, of, checks)
	if err != nil {
		return err
	}
	return p.showSettings(c, tab)
}

func (p *Pages) saveTracker(c echo.Context, of trackerTab) error {
	tab, err := p.connected(c, of, nil)
	if err != nil {
		return err
	}
	if c.FormValue("test") == "" {
		return p.saveSettings(c, tab)
	}
	draft, err := p.postedDraft(c, tab)
	if err != nil {
		return err
	}
	if _, err := p.service.ReviseProject(contextOf(c), c.Param("slug"), userOf(c).Name, draft.applyTo); err != nil {
		return p.refuseSettings(c, draft, err)
	}
	checks, err := p.service.TestJira(contextOf(c), c.Param("slug"))
	if models.KindOf(err) == models.ErrConflict {
		checks = []models.JiraCheck{{Name: "Settings", Result: models.CheckFailed, Text: err.Error()}}
	} else if err != nil {
		return err
	}
	return p.showTracker(c, of, checks)
}
