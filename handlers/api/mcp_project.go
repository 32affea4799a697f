package api

import (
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
	Rules        []ruleDescription   `json:"rules"`
	Observations models.Observations `json:"observations,omitempty" jsonschema:"names that any condition may use; do not define them again"`
	Accounts     []string            `json:"accounts,omitempty" jsonschema:"names for setup.account"`
}

type ruleDescription struct {
	ID        string                    `json:"id"`
	Title     string                    `json:"title"`
	Oracle    models.Oracle             `json:"oracle"`
	Match     string                    `json:"match,omitempty" jsonschema:"the steps must end on a path that fits this pattern"`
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
	}
	standings, err := t.service.Rules(ctx, version.Slug)
	for _, standing := range standings {
		// A source's record is listed among the rules, but no bundle can name it.
		if !strings.HasPrefix(standing.ID, "agent:") && !project.SwitchedOff(standing.ID) {
			description.Rules = append(description.Rules, describeRule(standing, project))
		}
	}
	return description, err
}

func describeRule(rule models.RuleStanding, project models.Project) ruleDescription {
	described := ruleDescription{
		ID: rule.ID, Title: rule.Title, Oracle: rule.Oracle, Match: rule.Match, Given: rule.Given, Condition: rule.Condition,
		Supply: map[string]models.Reading{}, Reads: models.Observations{}, Precision: rule.Precision,
	}
	for name, observation := range rule.Observe {
		switch shared, defined := project.Observe[name]; {
		case observation.Selector != "":
			described.Reads[name] = observation
		case defined:
			described.Reads[name] = shared
		default:
			described.Supply[name] = observation.As
		}
	}
	return described
}
