package handlers

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"referee/models"
	"referee/views"
)

// Projects lists the projects, with a form for a new one.
func (p *Pages) Projects(c echo.Context) error { return p.showProjects(c, http.StatusOK, views.Form{}) }

// CreateProject makes a project with the default settings.
func (p *Pages) CreateProject(c echo.Context) error {
	project := models.NewProject(c.FormValue("base_url"))
	project.Name = c.FormValue("name")
	created, err := p.service.CreateProject(contextOf(c), strings.TrimSpace(c.FormValue("slug")), project, userOf(c).Name)
	if isRefusal(err) {
		return p.showProjects(c, refusalStatus(err), postedForm(c, err))
	}
	if err != nil {
		return err
	}
	return redirectWith(c, views.ListURL(created.Slug, models.StateQueued),
		views.Notice{Tone: views.ToneGood, Title: "Project created.", Text: "Commands and the API know it as " + created.Slug + "."})
}

// ArchiveProject puts a project away, or with the field "restore" brings it back. Nothing of it is deleted.
func (p *Pages) ArchiveProject(c echo.Context) error {
	slug, restore := c.Param("slug"), c.FormValue("restore") != ""
	if err := p.store.SetArchived(contextOf(c), slug, !restore); err != nil {
		return err
	}
	if restore {
		return redirectWith(c, views.ProjectsURL, views.Notice{Tone: views.ToneGood, Title: "Restored.", Text: slug + " takes findings again."})
	}
	return redirectWith(c, views.ProjectsURL, views.Notice{Tone: views.ToneGood, Title: "Archived.", Text: slug + " takes no more findings, deploys or scans. What it holds can still be read."})
}

func (p *Pages) showProjects(c echo.Context, status int, form views.Form) error {
	shell, err := p.shell(c, "")
	if err != nil {
		return err
	}
	projects, err := p.store.Projects(contextOf(c))
	if err != nil {
		return err
	}
	return render(c, status, views.Projects(shell, projects, form))
}
