package api

import (
	"net/http"

	"github.com/labstack/echo/v4"
)

// RequestScan has the project's site scanned.
func (a *API) RequestScan(c echo.Context) error {
	scan, err := a.service.RequestScanAt(c.Request().Context(), c.Param("slug"), c.QueryParam("base_url"), actor(c))
	if err != nil {
		return err
	}
	return c.JSON(http.StatusAccepted, scan)
}

// ListScans answers with the project's latest scans.
func (a *API) ListScans(c echo.Context) error {
	ctx, slug := c.Request().Context(), c.Param("slug")
	if _, err := a.store.Project(ctx, slug); err != nil {
		return err
	}
	scans, err := a.store.Scans(ctx, slug)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, listOf(scans, ""))
}
