package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"referee/views"
)

// Scans shows a project's latest scans.
func (p *Pages) Scans(c echo.Context) error {
	slug := c.Param("slug")
	shell, err := p.shell(c, slug)
	if err != nil {
		return err
	}
	current, err := p.store.Project(contextOf(c), slug)
	if err != nil {
		return err
	}
	scans, err := p.store.Scans(contextOf(c), slug)
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, views.ScansPage(shell, current.Project, scans))
}

// RequestScan has the project's site scanned.
func (p *Pages) RequestScan(c echo.Context) error {
	slug := c.Param("slug")
	if _, err := p.service.RequestScan(contextOf(c), slug, userOf(c).Name); err != nil {
		return err
	}
	return redirectWith(c, views.ProjectURL(slug, "scans"),
		views.Notice{Tone: views.ToneGood, Title: "Scan requested.", Text: "What it finds is replayed and judged like any other finding."})
}
