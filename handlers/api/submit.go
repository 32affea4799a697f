package api

import (
	"context"
	"net/http"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"

	"referee/models"
	"referee/referee"
	"referee/referee/access"
)

const maxWait = 10 * time.Minute

// SubmitFinding takes one bundle in.
func (a *API) SubmitFinding(c echo.Context) error {
	wait, err := parseWait(c)
	if err != nil {
		return err
	}
	body, err := readBody(c)
	if err != nil {
		return err
	}
	return a.submit(c, body, wait)
}

// SubmitPlaywright takes in the bundle of a trace, a saved session or a script. Only that bundle is stored.
func (a *API) SubmitPlaywright(c echo.Context) error {
	wait, err := parseWait(c)
	if err != nil {
		return err
	}
	file, err := readBody(c)
	if err != nil {
		return err
	}
	imported, err := a.service.ImportPlaywrightAt(c.Request().Context(), c.Param("slug"), c.QueryParam("base_url"), file, referee.RecorderImport{
		Title: c.QueryParam("title"), Rule: c.QueryParam("rule"), Condition: c.QueryParam("condition"),
		Observe: c.QueryParams()["observe"], Account: c.QueryParam("account"),
	})
	warn(c, imported.Warnings)
	if err != nil {
		return err
	}
	return a.submit(c, imported.Bundle, wait)
}

func (a *API) submit(c echo.Context, bundle []byte, wait time.Duration) error {
	finding, err := a.service.Submit(c.Request().Context(), referee.Report{
		Project:        c.Param("slug"),
		Body:           bundle,
		BaseURL:        c.QueryParam("base_url"),
		Actor:          actor(c),
		Token:          access.PrincipalFrom(c.Request().Context()).Token(),
		IdempotencyKey: c.Request().Header.Get("Idempotency-Key"),
	})
	if err != nil {
		return err
	}
	return a.answerAccepted(c, finding, wait)
}

// ReplayFinding asks for another run of a finding.
func (a *API) ReplayFinding(c echo.Context) error {
	wait, err := parseWait(c)
	if err != nil {
		return err
	}
	id, err := models.ParseFindingID(c.Param("id"))
	if err != nil {
		return err
	}
	finding, err := a.service.ReplayAgain(c.Request().Context(), id, actor(c))
	if err != nil {
		return err
	}
	return a.answerAccepted(c, finding, wait)
}

// answerAccepted answers 200 if the caller waits and the verdict comes in time, and otherwise 202.
func (a *API) answerAccepted(c echo.Context, finding models.Finding, wait time.Duration) error {
	c.Response().Header().Set(echo.HeaderLocation, a.publicURL+"/api/v1/findings/"+strconv.FormatInt(finding.ID, 10))
	finding = a.await(c, finding, wait)
	if wait > 0 && !finding.Replaying && finding.State != models.StatePending {
		return c.JSON(http.StatusOK, a.linked(finding))
	}
	return c.JSON(http.StatusAccepted, a.linked(finding))
}

func (a *API) await(c echo.Context, finding models.Finding, wait time.Duration) models.Finding {
	return a.awaitIn(c.Request().Context(), finding, wait)
}

// awaitIn falls back on the finding as it was: if the wait fails, as at shutdown, the caller must still learn its ID.
func (a *API) awaitIn(ctx context.Context, finding models.Finding, wait time.Duration) models.Finding {
	if wait == 0 || (!finding.Replaying && finding.DuplicateOf == nil) {
		return finding
	}
	latest, err := a.service.AwaitVerdict(ctx, finding.ID, wait)
	if err != nil {
		return finding
	}
	return latest
}

func parseWait(c echo.Context) (time.Duration, error) {
	text := c.QueryParam("wait")
	if text == "" {
		return 0, nil
	}
	wait, err := time.ParseDuration(text)
	if err != nil {
		wait, err = time.ParseDuration(text + "s")
	}
	if err != nil || wait < 0 {
		return 0, badField("wait", "%q is no length of time; write it as 60s or 2m", text)
	}
	return min(wait, maxWait), nil
}
