package api

import (
	"net/http"

	"github.com/labstack/echo/v4"
)

// GetReport answers with the Markdown for a pull request.
func (a *API) GetReport(c echo.Context) error {
	report, err := a.service.PullRequestReport(c.Request().Context(), c.Param("slug"), c.QueryParam("base_url"))
	if err != nil {
		return err
	}
	return c.Blob(http.StatusOK, "text/markdown; charset=utf-8", []byte(report))
}
