package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"referee/models"
)

type outageAnswer struct {
	Down bool `json:"down"`
	models.Outage
	PausedAccounts []models.PausedAccount `json:"paused_accounts,omitempty"`
}

type resumeBody struct {
	Account string `json:"account,omitempty" jsonschema:"every paused account by default"`
}

// GetOutage says whether a project's findings are waiting for its site to come back, or for an account.
func (a *API) GetOutage(c echo.Context) error {
	project, err := a.store.Project(c.Request().Context(), c.Param("slug"))
	if err != nil {
		return err
	}
	site, err := project.Project.FindSite(c.QueryParam("base_url"))
	if err != nil {
		return err
	}
	outage, err := a.store.At(site).Outage(c.Request().Context(), project.Slug)
	if err != nil {
		return err
	}
	paused, err := a.service.PausedAccounts(c.Request().Context(), project.Slug)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, outageAnswer{outage.Message != "", outage, paused})
}

// ResumeAccount has a paused account tried again, and answers as GetOutage does.
func (a *API) ResumeAccount(c echo.Context) error {
	body, err := readBody(c)
	if err != nil {
		return err
	}
	var resume resumeBody
	if err := parseStrings(body, `{"account": "shopper"}`, map[string]*string{"account": &resume.Account}); err != nil {
		return err
	}
	if err := a.service.ResumeAccount(c.Request().Context(), c.Param("slug"), resume.Account); err != nil {
		return err
	}
	return a.GetOutage(c)
}
