package api

import (
	"net/http"

	"github.com/labstack/echo/v4"
)

// ReportDeploy records a deploy, and has the project's live findings checked again.
func (a *API) ReportDeploy(c echo.Context) error {
	body, err := readBody(c)
	if err != nil {
		return err
	}
	version := c.QueryParam("version")
	if err := parseStrings(body, `{"version": "1.4.2"}`, map[string]*string{"version": &version}); err != nil {
		return err
	}
	deployed, err := a.service.Deploy(c.Request().Context(), c.Param("slug"), version, actor(c))
	if err != nil {
		return err
	}
	return c.JSON(http.StatusAccepted, deployed)
}
