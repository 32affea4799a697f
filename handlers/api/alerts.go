package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"referee/models"
)

// ListAlerts answers with a page of a project's alerts, newest first, each with its deliveries.
func (a *API) ListAlerts(c echo.Context) error {
	ctx := c.Request().Context()
	query := models.AlertQuery{Project: c.Param("slug"), Cursor: c.QueryParam("cursor")}
	state := c.QueryParam("state")
	if query.Open = state == "open"; !query.Open && state != "" {
		return badField("state", "%.40q is no state of an alert; use open, or leave it out", state)
	}
	if _, err := a.store.Project(ctx, query.Project); err != nil {
		return err
	}
	page, err := a.store.Alerts(ctx, query)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, listOf(page.Items, page.Next))
}

// AcknowledgeAlert records that the caller has seen an alert.
func (a *API) AcknowledgeAlert(c echo.Context) error {
	id, err := models.ParseAlertID(c.Param("alert"))
	if err != nil {
		return err
	}
	alert, err := a.service.Acknowledge(c.Request().Context(), c.Param("slug"), id, actor(c))
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, alert)
}
