package api

import (
	"context"
	"encoding/json"
	"errors"

	"referee/models"
	"referee/referee"
)

type bundleArguments struct {
	projectChoice
	Bundle      json.RawMessage `json:"bundle"`
	WaitSeconds *int            `json:"wait_seconds"`
}

type validity struct {
	Valid  bool           `json:"valid"`
	Faults []models.Fault `json:"faults,omitempty" jsonschema:"lists count from 1"`
	Rule   string         `json:"rule,omitempty" jsonschema:"the rule that would judge it"`
	Advice string         `json:"advice,omitempty"`
}

func (t tools) validateBundle(ctx context.Context, arguments bundleArguments) (validity, error) {
	report, err := t.reportOf(ctx, arguments)
	if err != nil {
		return validity{}, err
	}
	check, err := t.service.Validate(ctx, report)
	if invalid, ok := errors.AsType[*models.Error](err); ok && invalid.Kind == models.ErrInvalid {
		if len(invalid.Faults) == 0 {
			return validity{Faults: []models.Fault{{Message: invalid.Message}}}, nil
		}
		return validity{Faults: invalid.Faults}, nil
	}
	answer := validity{Valid: true, Rule: check.Rule.ID}
	if check.Rule.Oracle == models.OracleAgent {
		answer.Advice = t.ownConditionAdvice(ctx, report.Project, check)
	}
	return answer, err
}

func (t tools) requireSubmitter() error {
	if !t.caller.May(models.PermSubmit) {
		return models.Errorf(models.ErrForbidden, "the role %s may not %s; use an agent's token", t.caller.Role, models.PermSubmit)
	}
	return nil
}

func (t tools) submitFinding(ctx context.Context, arguments bundleArguments) (findingAnswer, error) {
	if err := t.requireSubmitter(); err != nil {
		return findingAnswer{}, err
	}
	report, err := t.reportOf(ctx, arguments)
	if err != nil {
		return findingAnswer{}, err
	}
	finding, err := t.service.Submit(ctx, report)
	if err != nil {
		return findingAnswer{}, err
	}
	return t.answerOf(ctx, t.awaitIn(ctx, finding, patienceOf(ctx, arguments.WaitSeconds))), nil
}

func (t tools) reportOf(ctx context.Context, arguments bundleArguments) (referee.Report, error) {
	project, err := t.project(ctx, arguments.projectChoice)
	report := referee.Report{Project: project.Slug, Body: arguments.Bundle, Actor: t.caller.Name, Token: t.caller.Token()}
	if text := ""; json.Unmarshal(arguments.Bundle, &text) == nil {
		report.Body = []byte(text)
	}
	return report, err
}
