package api

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"referee/models"
)

type projectDescription struct {
	Project      string              `json:"project"`
	Name         string              `json:"name,omitempty"`
	BaseURL      string              `json:"base_url" jsonschema:"the site to explore; a goto is relative to it"`
	Origins      []string            `json:"origins,omitempty" jsonschema:"further origins that steps may go to"`
	Environments map[string]string   `json:"environments,omitempty" jsonschema:"other places where the site runs; on one of them, give its address as setup.base_url"`
	Rules        []ruleDescription   `json:"rules"`
	Observations models.Observations `json:"observations,omitempty" jsonschema:"names that any condition may use; do not define them again"`
	Accounts     []string            `json:"accounts,omitempty" jsonschema:"names for setup.account and for account steps"`
	Paused       []string            `json:"paused_accounts,omitempty" jsonschema:"accounts whose login is refused; their findings wait"`
	TestID       string              `json:"test_id" jsonschema:"the attribute behind getByTestId"`
	Overlays     []string            `json:"overlays,omitempty" jsonschema:"what every replay puts away by itself; write no steps for these"`
	Guide        string              `json:"guide" jsonschema:"the whole format of a bundle"`
	Resets       bool                `json:"resets,omitempty" jsonschema:"the site's data is put back before each attempt, so fresh and cleanup are not needed"`
}

type ruleDescription struct {
	ID        string                    `json:"id"`
	Title     string                    `json:"title"`
	Oracle    models.Oracle             `json:"oracle"`
	Match     string                    `json:"match,omitempty" jsonschema:"the steps must end on a path that fits this pattern"`
	After     string                    `json:"after,omitempty" jsonschema:"some step must act on this element"`
	Given     string                    `json:"given,omitempty" jsonschema:"the steps must make this true"`
	Condition string                    `json:"condition" jsonschema:"what should hold"`
	Supply    map[string]models.Reading `json:"supply" jsonschema:"the observations that your bundle must define, each with its usual as"`
	Reads     models.Observations       `json:"reads,omitempty" jsonschema:"the observations that the rule brings itself"`
	Precision float64                   `json:"precision"`
}

func (t tools) describeProject(ctx context.Context, choice projectChoice) (projectDescription, error) {
	version, err := t.project(ctx, choice)
	if err != nil {
		return projectDescription{}, err
	}
	project := version.Project
	description := projectDescription{
		Project: version.Slug, Name: project.Name, BaseURL: project.BaseURL, Origins: project.Origins,
		Observations: project.Observe, Accounts: slices.Sorted(maps.Keys(project.Accounts)),
		TestID: cmp.Or(project.TestID, models.DefaultTestID), Resets: project.Reset.URL != "", Guide: bundleGuide,
	}
	description.Environments = map[string]string{}
	for name, environment := range project.Environments {
		description.Environments[name] = environment.BaseURL
	}
	for _, overlay := range project.Overlays {
		description.Overlays = append(description.Overlays, overlay.When)
	}
	paused, err := t.service.PausedAccounts(ctx, version.Slug)
	if err != nil {
		return projectDescription{}, err
	}
	for _, account := range paused {
		description.Paused = append(description.Paused, account.Account)
	}
	standings, err := t.service.Rules(ctx, version.Slug)
	for _, standing := range standings {
		// The record of a source, a suite or the baseline is listed among the rules, but no bundle can name it.
		if !strings.HasPrefix(standing.ID, "agent:") && standing.Suite() == "" && !standing.BuiltIn().FromBaseline && !project.SwitchedOff(standing.ID) {
			description.Rules = append(description.Rules, describeRule(standing, project))
		}
	}
	return description, err
}

func describeRule(rule models.RuleStanding, project models.Project) ruleDescription {
	described := ruleDescription{
		ID: rule.ID, Title: rule.Title, Oracle: rule.Oracle, Match: rule.Match, After: rule.After, Given: rule.Given, Condition: rule.Condition,
		Supply: map[string]models.Reading{}, Reads: models.Observations{}, Precision: rule.Precision,
	}
	for name, observation := range rule.Observe {
		switch shared, defined := project.Observe[name]; {
		case !observation.IsOpen():
			described.Reads[name] = observation
		case defined:
			described.Reads[name] = shared
		default:
			described.Supply[name] = observation.As
		}
	}
	return described
}
