// Package handlers serves the pages: each handler parses a request, calls a use case or reads the store, and renders.
// The web package has checked the role and the project before a handler runs, and turns its errors into pages.
//
// Names that were added after the first release are exported for Referee's own packages, and are not offered to
// other programs.
package handlers

import (
	"bytes"
	"cmp"
	"context"
	"fmt"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"referee/models"
	"referee/models/store"
	"referee/referee"
	"referee/referee/access"
	"referee/views"
)

// Pages has a method for each route of the dashboard.
type Pages struct {
	service *referee.Service
	store   *store.Store
	access  *access.Service
}

// New returns the pages over the use cases, and the store that they read.
func New(service *referee.Service, store *store.Store, access *access.Service) *Pages {
	return &Pages{service: service, store: store, access: access}
}

// render writes nothing until the whole page is made, so that a failure is an error page and not half a page.
func render(c echo.Context, status int, page templ.Component) error {
	var html bytes.Buffer
	if err := page.Render(contextOf(c), &html); err != nil {
		return fmt.Errorf("rendering %s: %w", c.Path(), err)
	}
	return c.HTMLBlob(status, html.Bytes())
}

func contextOf(c echo.Context) context.Context { return c.Request().Context() }

func userOf(c echo.Context) models.Principal { return access.PrincipalFrom(contextOf(c)) }

func isPartOfPage(c echo.Context) bool { return c.Request().Header.Get("HX-Request") != "" }

func isHTTPS(c echo.Context) bool { return c.Scheme() == "https" }

// shell gathers what surrounds a page about a project. An empty slug stands for the one that this browser showed last.
func (p *Pages) shell(c echo.Context, slug string) (views.Shell, error) {
	shell := views.Shell{URL: c.Request().URL.RequestURI(), Origin: p.service.PublicURL(), User: userOf(c)}
	projects, err := p.store.Projects(contextOf(c))
	if err != nil {
		return shell, err
	}
	slug = cmp.Or(slug, lastProject(c, projects))
	for _, project := range projects {
		name := views.ProjectName{Slug: project.Slug, Name: cmp.Or(project.Project.Name, project.Slug)}
		if !project.Archived {
			shell.Projects = append(shell.Projects, name)
		}
		if slug == project.Slug {
			shell.Project, shell.Archived, shell.Environments = name, project.Archived, project.Project.EnvironmentNames()
			if shell.Alerting, err = p.alerting(c, project); err != nil {
				return shell, err
			}
		}
	}
	if shell.Project.Slug != slug {
		return shell, models.Errorf(models.ErrNotFound, "there is no project %q", slug)
	}
	rememberProject(c, slug)
	if shell.Outage, err = p.store.Outage(contextOf(c), slug); err != nil {
		return shell, err
	}
	if shell.Paused, err = p.service.PausedAccounts(contextOf(c), slug); err != nil {
		return shell, err
	}
	if shell.Suspects, err = p.store.CountList(contextOf(c), slug, models.StateSuspect); err != nil {
		return shell, err
	}
	shell.Notice = takeNotice(c)
	shell.Counts, err = p.store.CountFindings(contextOf(c), slug)
	return shell, err
}
