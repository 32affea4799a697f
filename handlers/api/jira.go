package api

import (
	"io"
	"net/http"

	"github.com/labstack/echo/v4"
)

// JiraWebhook takes a delivery of Jira's webhook.
func (a *API) JiraWebhook(c echo.Context) error {
	request := c.Request()
	body, err := io.ReadAll(request.Body)
	if err != nil {
		return err
	}
	if err := a.service.HearFromJira(request.Context(), c.Param("slug"), request.Header.Get("X-Hub-Signature"), body); err != nil {
		return err
	}
	return c.NoContent(http.StatusOK)
}
