package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"referee/models"
	"referee/views"
)

// Home leads to the approval queue of the project in the path, or else of the first project.
func (p *Pages) Home(c echo.Context) error {
	shell, err := p.shell(c, c.Param("slug"))
	if err != nil {
		return err
	}
	if shell.Project.Slug == "" {
		return render(c, http.StatusOK, views.NoProjects(shell))
	}
	return c.Redirect(http.StatusSeeOther, views.ListURL(shell.Project.Slug, models.StateQueued))
}
