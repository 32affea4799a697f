package api

import (
	"net/http"

	"github.com/labstack/echo/v4"
)

// ReportDeploy records a deploy, and has the live findings of its site checked again.
func (a *API) ReportDeploy(c echo.Context) error {
	body, err := readBody(c)
	if err != nil {
		return err
	}
	version, baseURL := c.QueryParam("version"), c.QueryParam("base_url")
	if err := parseStrings(body, `{"version": "1.4.2"}`, map[string]*string{"version": &version, "base_url": &baseURL}); err != nil {
		return err
	}
	deployed, err := a.service.DeployAt(c.Request().Context(), c.Param("slug"), baseURL, version, actor(c))
	if err != nil {
		return err
	}
	return c.JSON(http.StatusAccepted, deployed)
}
