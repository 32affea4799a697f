package handlers

import (
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"

	"referee/models"
	"referee/referee/bundle"
	"referee/views"
)

// SiteSettings shows where the site is, and how to be signed in on it.
func (p *Pages) SiteSettings(c echo.Context) error { return p.showSettings(c, siteTab()) }

// SaveSite changes the site's addresses and accounts.
func (p *Pages) SaveSite(c echo.Context) error { return p.saveSettings(c, siteTab()) }

// ObservationSettings shows the observations that every bundle and rule may use.
func (p *Pages) ObservationSettings(c echo.Context) error {
	return p.showSettings(c, observationsTab())
}

// SaveObservations changes the project's observations.
func (p *Pages) SaveObservations(c echo.Context) error { return p.saveSettings(c, observationsTab()) }

// The accounts share a tab with the addresses, because a new address takes their secrets again.
func siteTab() settingsTab {
	return settingsTab{
		path: "settings/site",
		fill: func(project models.Project) url.Values {
			return url.Values{
				"name":            {project.Name},
				"base_url":        {project.BaseURL},
				"origins":         {strings.Join(project.Origins, "\n")},
				"third_party":     {strings.Join(project.ThirdParty, "\n")},
				"ignore_requests": {strings.Join(project.IgnoreRequests, "\n")},
				"reset.url":       {project.Reset.URL},
				"accounts":        {bundle.WriteAccounts(project)},
			}
		},
		read: func(form *views.Form, project *models.Project) {
			project.Name, project.BaseURL = form.Values.Get("name"), form.Values.Get("base_url")
			project.Origins, project.ThirdParty = linesIn(form, "origins"), linesIn(form, "third_party")
			project.IgnoreRequests = linesIn(form, "ignore_requests")
			project.Reset.URL = strings.TrimSpace(form.Values.Get("reset.url"))
			read, err := bundle.WithAccounts(*project, form.Values.Get("accounts"))
			*project = read
			for _, fault := range faultsOf(err) {
				// All else was written by us, so only the accounts can fail to be YAML.
				if fault.Field == "" {
					fault.Field = "accounts"
				}
				form.Faults = append(form.Faults, fault)
			}
		},
		view: views.SiteSettings,
	}
}

func observationsTab() settingsTab {
	return settingsTab{
		path: "settings/observations",
		fill: func(project models.Project) url.Values {
			values := url.Values{}
			fillObservations(values, "observe", project.Observe)
			return values
		},
		read:    func(form *views.Form, project *models.Project) { project.Observe = observationsIn(form, "observe") },
		fieldOf: func(values url.Values, path string) string { return observationField(values, "observe", path) },
		view:    views.ObservationSettings,
	}
}
