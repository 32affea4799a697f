package api

import (
	"io"
	"net/http"

	"github.com/labstack/echo/v4"
)

// JiraWebhook takes a delivery of Jira's webhook.
func (a *API) JiraWebhook(c echo.Context) error { return a.hear(c, "X-Hub-Signature") }

// TrackerWebhook takes a delivery of GitHub's or Gitea's webhook.
func (a *API) TrackerWebhook(c echo.Context) error { return a.hear(c, "X-Hub-Signature-256") }

func (a *API) hear(c echo.Context, signatureHeader string) error {
	request := c.Request()
	body, err := io.ReadAll(request.Body)
	if err != nil {
		return err
	}
	if err := a.service.HearFromJira(request.Context(), c.Param("slug"), request.Header.Get(signatureHeader), body); err != nil {
		return err
	}
	return c.NoContent(http.StatusOK)
}
