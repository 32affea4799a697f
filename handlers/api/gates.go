package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"referee/models"
)

type mergeRequest struct {
	Into int64 `json:"into"`
}

// MergeFinding has a finding join another, and answers with that one.
func (a *API) MergeFinding(c echo.Context) error {
	id, err := models.ParseFindingID(c.Param("id"))
	if err != nil {
		return err
	}
	body, err := readBody(c)
	if err != nil {
		return err
	}
	var request mergeRequest
	if decodeJSON(body, &request) != nil || request.Into == 0 {
		return badField("into", `give the number of the finding to join, as in {"into": 12}`)
	}
	primary, err := a.service.Merge(c.Request().Context(), id, request.Into, actor(c))
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, a.linked(primary))
}

// SplitFinding takes a finding out of the one that it has joined.
func (a *API) SplitFinding(c echo.Context) error {
	id, err := models.ParseFindingID(c.Param("id"))
	if err != nil {
		return err
	}
	finding, err := a.service.Split(c.Request().Context(), id, actor(c))
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, a.linked(finding))
}

// ListMemory answers with a page of what a project remembers, newest first.
func (a *API) ListMemory(c echo.Context) error {
	ctx := c.Request().Context()
	if _, err := a.store.Project(ctx, c.Param("slug")); err != nil {
		return err
	}
	page, err := a.store.Memories(ctx, c.Param("slug"), c.QueryParam("cursor"))
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, listOf(page.Items, page.Next))
}

// ForgetMemory ends an entry of a project's memory, and answers with it.
func (a *API) ForgetMemory(c echo.Context) error {
	entry, err := models.ParseMemoryID(c.Param("entry"))
	if err != nil {
		return err
	}
	memory, err := a.store.Memory(c.Request().Context(), c.Param("slug"), entry)
	if err != nil {
		return err
	}
	if err := a.service.Forget(c.Request().Context(), c.Param("slug"), entry, actor(c)); err != nil {
		return err
	}
	return c.JSON(http.StatusOK, memory)
}
