package api

import (
	"net/http"

	"github.com/labstack/echo/v4"
)

// PutProject creates a project from a project file, or replaces its settings.
func (a *API) PutProject(c echo.Context) error {
	body, err := readBody(c)
	if err != nil {
		return err
	}
	saved, err := a.service.ApplyProjectFile(c.Request().Context(), c.Param("slug"), body, actor(c))
	if err != nil {
		return err
	}
	// The body stays a project file that can be sent again.
	warn(c, saved.Warnings)
	return c.JSON(http.StatusOK, saved.Project)
}

// GetProject answers with the project file, its secrets masked.
func (a *API) GetProject(c echo.Context) error {
	current, err := a.store.Project(c.Request().Context(), c.Param("slug"))
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, current.Project)
}

// ListRules answers with each rule's record and precision.
func (a *API) ListRules(c echo.Context) error {
	rules, err := a.service.Rules(c.Request().Context(), c.Param("slug"))
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, listOf(rules, ""))
}
