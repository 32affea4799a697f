package api

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/labstack/echo/v4"

	"referee/models"
	"referee/referee"
	"referee/referee/review"
)

// SubmitReview takes code-review findings in, and answers with them as they now stand.
func (a *API) SubmitReview(c echo.Context) error {
	body, err := readBody(c)
	if err != nil {
		return err
	}
	findings, err := a.service.SubmitReview(c.Request().Context(), referee.Report{Project: c.Param("slug"), Body: body, Actor: actor(c)})
	if err != nil {
		return err
	}
	for i, finding := range findings {
		findings[i] = a.linked(finding)
	}
	return c.JSON(http.StatusOK, listOf(findings, ""))
}

type reviewArguments struct {
	projectChoice
	Findings []models.CodeFinding `json:"findings"`
}

type reviewAnswer struct {
	Verdicts []models.CodeVerdict `json:"verdicts"`
}

func (t tools) submitReview(ctx context.Context, arguments reviewArguments) (answer reviewAnswer, err error) {
	if err := t.requireSubmitter(); err != nil {
		return answer, err
	}
	project, err := t.project(ctx, arguments.projectChoice)
	if err != nil {
		return answer, err
	}
	body, err := json.Marshal(append([]models.CodeFinding{}, arguments.Findings...))
	if err != nil {
		return answer, err
	}
	findings, err := t.service.SubmitReview(ctx, referee.Report{Project: project.Slug, Body: body, Actor: t.caller.Name})
	for _, finding := range findings {
		answer.Verdicts = append(answer.Verdicts, review.AsItStands(t.linked(finding)))
	}
	return answer, err
}

func reviewGuide() string {
	guide := "Reports findings from reading code. Give each a title, the path in the repository, the line and the snippet that stands there. " +
		"Its score is the base of its pattern plus its factors; name only what you have checked. A person decides on each one.\nPatterns:"
	for _, pattern := range (models.Review{}).Patterns() {
		guide += "\n- " + pattern.Name + ": " + pattern.Title
	}
	guide += "\nFactors:"
	for _, factor := range (models.Review{}).AllFactors() {
		guide += " " + factor.Name
	}
	return guide
}
