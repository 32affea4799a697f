package handlers

import (
	"cmp"
	"net/http"

	"github.com/labstack/echo/v4"

	"referee/models"
	"referee/views"
)

// mostBanners leaves room for the page below them.
const mostBanners = 2

// Alerts lists a project's alerts with their deliveries.
func (p *Pages) Alerts(c echo.Context) error {
	shell, err := p.shell(c, c.Param("slug"))
	if err != nil {
		return err
	}
	cursor := c.QueryParam("cursor")
	alerts, err := p.store.Alerts(contextOf(c), models.AlertQuery{Project: shell.Project.Slug, Cursor: cursor})
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, views.AlertsPage(shell, alerts, cursor))
}

// Acknowledge ends an alert's banner, and leads back to the page that showed it.
func (p *Pages) Acknowledge(c echo.Context) error {
	id, err := models.ParseAlertID(c.Param("alert"))
	if err != nil {
		return err
	}
	alert, err := p.service.Acknowledge(contextOf(c), c.Param("slug"), id, userOf(c).Name)
	if err != nil {
		return err
	}
	notice := views.Notice{Tone: views.ToneGood, Title: "Acknowledged by " + alert.AcknowledgedBy + "."}
	return redirectWith(c, localPath(cmp.Or(c.FormValue("return"), views.ProjectURL(alert.Project, "alerts"))), notice)
}

func (p *Pages) alerting(c echo.Context, project models.ProjectVersion) (alerting views.Alerting, err error) {
	if alerting.Open, err = p.store.Alerts(contextOf(c), models.AlertQuery{Project: project.Slug, Open: true, Limit: mostBanners}); err != nil {
		return alerting, err
	}
	alerting.Reach, err = p.service.Reach(contextOf(c), project)
	return alerting, err
}
