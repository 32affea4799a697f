package api

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"github.com/labstack/echo/v4"

	"referee/models"
)

// GetFinding answers with one finding. With ?wait it first gives a run that is under way that long to end.
func (a *API) GetFinding(c echo.Context) error {
	wait, err := parseWait(c)
	if err != nil {
		return err
	}
	id, err := models.ParseFindingID(c.Param("id"))
	if err != nil {
		return err
	}
	finding, err := a.service.Finding(c.Request().Context(), id)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, a.linked(a.await(c, finding, wait)))
}

// ListRuns answers with a page of a finding's runs, newest first, each with its attempts and their evidence.
func (a *API) ListRuns(c echo.Context) error {
	id, err := models.ParseFindingID(c.Param("id"))
	if err != nil {
		return err
	}
	page, err := a.store.RunPage(c.Request().Context(), id, c.QueryParam("cursor"))
	if err != nil {
		return err
	}
	for i, run := range page.Items {
		page.Items[i] = run.Linked(a.publicURL)
	}
	return c.JSON(http.StatusOK, listOf(page.Items, page.Next))
}

// ListFindings answers with a page of a project's findings, newest first.
func (a *API) ListFindings(c echo.Context) error {
	ctx := c.Request().Context()
	query, err := parseFindingQuery(c)
	if err != nil {
		return err
	}
	// A mistyped slug must not look like a project with no findings.
	if _, err := a.store.Project(ctx, query.Project); err != nil {
		return err
	}
	page, err := a.service.Findings(ctx, query)
	if err != nil {
		return err
	}
	for i, finding := range page.Items {
		page.Items[i] = a.linked(finding)
	}
	return c.JSON(http.StatusOK, listOf(page.Items, page.Next))
}

func parseFindingQuery(c echo.Context) (models.FindingQuery, error) {
	query := models.FindingQuery{Project: c.Param("slug"), State: models.State(c.QueryParam("state")), Cursor: c.QueryParam("cursor")}
	query.Reason, query.Source, query.Rule = models.Reason(c.QueryParam("reason")), c.QueryParam("source"), c.QueryParam("rule")
	query.Environment = c.QueryParam("environment")
	var faults []models.Fault
	if query.Reason != "" && !slices.Contains(models.Reasons(), query.Reason) {
		faults = append(faults, models.Fault{Field: "reason", Message: fmt.Sprintf("%.40q is no reason; use one of %v", query.Reason, models.Reasons())})
	}
	if query.State != "" && !slices.Contains(models.States(), query.State) {
		faults = append(faults, models.Fault{Field: "state", Message: fmt.Sprintf("%q is no state; use one of %v", query.State, models.States())})
	}
	if text := c.QueryParam("limit"); text != "" {
		var err error
		if query.Limit, err = strconv.Atoi(text); err != nil || query.Limit < 1 {
			faults = append(faults, models.Fault{Field: "limit", Message: fmt.Sprintf("%q is no page size; use a whole number from 1", text)})
		}
	}
	if len(faults) > 0 {
		return query, badRequest(faults...)
	}
	return query, nil
}

// linked fills in the finding's URL and advice, and turns the keys of its evidence into URLs.
func (a *API) linked(finding models.Finding) models.Finding {
	finding = finding.Linked(a.publicURL)
	for _, hint := range finding.Hints {
		finding.Advice = append(finding.Advice, hint.Advice())
	}
	if finding.Claim != nil && finding.Backing != nil {
		finding.Advice = append(finding.Advice, backingAdvice(finding.Verdict))
	}
	return finding
}
