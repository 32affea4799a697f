package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"referee/models"
	"referee/views"
)

// Home leads to the approval queue of the project in the path, or else of the one that was shown last.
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

const projectCookie = "referee_project"

// lastProject is the one that this browser showed last, or else the first that is not archived.
func lastProject(c echo.Context, projects []models.ProjectVersion) (slug string) {
	last, err := c.Cookie(projectCookie)
	for _, project := range projects {
		if !project.Archived && (slug == "" || err == nil && project.Slug == last.Value) {
			slug = project.Slug
		}
	}
	return slug
}

func rememberProject(c echo.Context, slug string) {
	const year = 365 * 24 * 60 * 60
	// A live region in another tab is not where the person is.
	if slug != "" && !isPartOfPage(c) {
		c.SetCookie(&http.Cookie{Name: projectCookie, Value: slug, Path: "/", MaxAge: year, HttpOnly: true, Secure: isHTTPS(c), SameSite: http.SameSiteLaxMode})
	}
}
