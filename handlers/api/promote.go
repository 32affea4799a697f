package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"referee/models"
)

// Promote makes a project rule of a finding's own condition.
func (a *API) Promote(c echo.Context) error {
	id, err := models.ParseFindingID(c.Param("id"))
	if err != nil {
		return err
	}
	body, err := readBody(c)
	if err != nil {
		return err
	}
	var promotion models.Promotion
	err = parseStrings(body, `{"id": "prices-in-order"}`, map[string]*string{
		"id": &promotion.ID, "title": &promotion.Title, "match": &promotion.Match,
		"oracle": (*string)(&promotion.Oracle), "severity": (*string)(&promotion.Severity),
	})
	if err != nil {
		return err
	}
	promoted, err := a.service.Promote(c.Request().Context(), id, promotion, actor(c))
	if err != nil {
		return err
	}
	return c.JSON(http.StatusCreated, promoted)
}
