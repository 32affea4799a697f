package handlers

import (
	"fmt"
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"referee/models"
	"referee/referee/bundle"
	"referee/views"
)

// FileSettings shows the whole project file.
func (p *Pages) FileSettings(c echo.Context) error { return p.showSettings(c, fileTab()) }

// SaveFile previews an edited project file, and then saves it.
func (p *Pages) SaveFile(c echo.Context) error {
	return p.previewSettings(c, fileTab(), views.FileSettings)
}

// DownloadProject sends the project file, with its secrets masked.
func (p *Pages) DownloadProject(c echo.Context) error {
	current, err := p.store.Project(contextOf(c), c.Param("slug"))
	if err != nil {
		return err
	}
	c.Response().Header().Set(echo.HeaderContentDisposition, fmt.Sprintf("attachment; filename=%q", current.Slug+".yaml"))
	return c.Blob(http.StatusOK, "application/yaml", []byte(bundle.WriteProject(current.Project)))
}

func fileTab() settingsTab {
	return settingsTab{
		path: "settings/file",
		fill: func(project models.Project) url.Values { return url.Values{"file": {bundle.WriteProject(project)}} },
		read: func(form *views.Form, project *models.Project) {
			read, err := bundle.ReadProject([]byte(form.Values.Get("file")))
			*project = read
			for _, fault := range faultsOf(err) {
				message := fault.String()
				if fault.Line > 0 {
					message = fmt.Sprintf("line %d: %s", fault.Line, message)
				}
				form.Faults = append(form.Faults, models.Fault{Field: "file", Message: message})
			}
		},
		view: withoutPreview(views.FileSettings),
	}
}
