package handlers

import (
	"net/url"

	"github.com/labstack/echo/v4"

	"referee/models"
	"referee/views"
)

// Settings shows a project's thresholds.
func (p *Pages) Settings(c echo.Context) error { return p.showSettings(c, thresholdsTab()) }

// SaveThresholds changes a project's thresholds.
func (p *Pages) SaveThresholds(c echo.Context) error { return p.saveSettings(c, thresholdsTab()) }

func thresholdsTab() settingsTab {
	return settingsTab{
		path: "settings",
		fill: func(project models.Project) url.Values {
			return url.Values{
				"thresholds.queue": {numberText(project.Thresholds.Queue)},
				"thresholds.file":  {numberText(project.Thresholds.File)},
			}
		},
		read: func(form *views.Form, project *models.Project) {
			project.Thresholds = models.Thresholds{Queue: numberIn(form, "thresholds.queue"), File: numberIn(form, "thresholds.file")}
		},
		view: views.ThresholdSettings,
	}
}
