package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"referee/models"
)

type outageAnswer struct {
	Down bool `json:"down"`
	models.Outage
}

// GetOutage says whether a project's findings are waiting for its site to come back.
func (a *API) GetOutage(c echo.Context) error {
	project, err := a.store.Project(c.Request().Context(), c.Param("slug"))
	if err != nil {
		return err
	}
	outage, err := a.store.Outage(c.Request().Context(), project.Slug)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, outageAnswer{outage.Message != "", outage})
}
