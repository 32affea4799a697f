package api

import (
	"bytes"
	"encoding/json"
	"maps"
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"referee/models"
)

// Decide records the caller's decision on a finding.
func (a *API) Decide(c echo.Context) error {
	id, err := models.ParseFindingID(c.Param("id"))
	if err != nil {
		return err
	}
	body, err := readBody(c)
	if err != nil {
		return err
	}
	decision, err := parseDecision(body)
	if err != nil {
		return err
	}
	decision.By = actor(c)
	decided, err := a.service.Decide(c.Request().Context(), id, decision)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, a.linked(decided.Finding))
}

// UndoDecision withdraws the decision that stands on a finding.
func (a *API) UndoDecision(c echo.Context) error {
	id, err := models.ParseFindingID(c.Param("id"))
	if err != nil {
		return err
	}
	decided, err := a.service.Undo(c.Request().Context(), id, actor(c))
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, a.linked(decided.Finding))
}

// parseDecision goes key by key, so that it can name every fault and not only the first.
func parseDecision(body []byte) (decision models.Decision, err error) {
	var given map[string]json.RawMessage
	if json.Unmarshal(bytes.TrimPrefix(body, []byte("\ufeff")), &given) != nil {
		return decision, models.Errorf(models.ErrInvalid, `the body is no JSON object; send one such as {"decision": "approve"}`)
	}
	fields := map[string]*string{"decision": (*string)(&decision.Choice), "note": &decision.Note, "cause": &decision.Cause}
	var faults []models.Fault
	for _, key := range slices.Sorted(maps.Keys(given)) {
		if field, known := fields[key]; !known {
			faults = append(faults, models.Fault{Field: key, Message: "unknown key; a decision has decision, note and cause"})
		} else if json.Unmarshal(given[key], field) != nil {
			faults = append(faults, models.Fault{Field: key, Message: "must be a string"})
		}
	}
	if len(faults) > 0 {
		return decision, badRequest(faults...)
	}
	return decision, nil
}
