package handlers

import (
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"referee/views"
)

// FirstSteps shows what is left to set up in a project.
func (p *Pages) FirstSteps(c echo.Context) error {
	shell, err := p.shell(c, c.Param("slug"))
	if err != nil {
		return err
	}
	steps, err := p.firstSteps(contextOf(c), shell)
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, views.FirstStepsPage(shell, steps))
}

// CheckSite has the site's home page opened, with the posted account if there is one.
func (p *Pages) CheckSite(c echo.Context) error {
	if err := p.service.RequestSiteCheck(contextOf(c), c.Param("slug"), c.FormValue("account")); err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, views.ProjectURL(c.Param("slug"), "first-steps"))
}

// SiteScreenshot sends what the last check of the site saw.
func (p *Pages) SiteScreenshot(c echo.Context) error {
	jpeg, err := p.store.SiteScreenshot(contextOf(c), c.Param("slug"), c.QueryParam("account"))
	if err != nil {
		return err
	}
	return c.Blob(http.StatusOK, "image/jpeg", jpeg)
}

func (p *Pages) firstSteps(ctx context.Context, shell views.Shell) (steps views.FirstSteps, err error) {
	slug := shell.Project.Slug
	if steps.Project, err = p.store.Project(ctx, slug); err != nil {
		return steps, err
	}
	if steps.Checks, err = p.store.SiteChecks(ctx, slug); err != nil {
		return steps, err
	}
	if steps.Scans, err = p.store.Scans(ctx, slug); err != nil {
		return steps, err
	}
	steps.HasAgent, err = p.service.HasAgentReports(ctx, slug)
	return steps, err
}
