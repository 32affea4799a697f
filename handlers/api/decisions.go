package api

import (
	"net/http"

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

func parseDecision(body []byte) (decision models.Decision, err error) {
	fields := map[string]*string{"decision": (*string)(&decision.Choice), "note": &decision.Note, "cause": &decision.Cause}
	err = parseStrings(body, `{"decision": "approve"}`, fields)
	return decision, err
}
