package api

import (
	"encoding/json"
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"referee/models"
)

type sampleBody struct {
	Size   int           `json:"size,omitempty"`
	Reason models.Reason `json:"reason,omitempty"`
}

// DrawSample draws rejected findings at random, for review.
func (a *API) DrawSample(c echo.Context) error {
	body, err := readBody(c)
	if err != nil {
		return err
	}
	var draw sampleBody
	var keys map[string]json.RawMessage
	err = errors.Join(decodeJSON(body, &draw), decodeJSON(body, &keys))
	delete(keys, "size")
	delete(keys, "reason")
	if err != nil || len(keys) > 0 {
		return models.Errorf(models.ErrInvalid, `the body takes only a whole size and a reason, both optional, as in {"size": 30, "reason": "third_party"}`)
	}
	sample, err := a.service.DrawSample(c.Request().Context(), c.Param("slug"), draw.Reason, draw.Size, actor(c))
	if err != nil {
		return err
	}
	return c.JSON(http.StatusCreated, sample)
}

// ListSamples answers with the latest samples and their estimates.
func (a *API) ListSamples(c echo.Context) error {
	samples, err := a.service.Samples(c.Request().Context(), c.Param("slug"))
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, listOf(samples, ""))
}
