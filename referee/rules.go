package referee

import (
	"context"
	"strings"

	"referee/models"
	"referee/referee/bundle"
	"referee/referee/score"
)

// Rules lists the built-in rules, the project's own and those of the sources that brought their own conditions.
func (s *Service) Rules(ctx context.Context, slug string) ([]models.RuleStanding, error) {
	project, err := s.store.Project(ctx, slug)
	if err != nil {
		return nil, err
	}
	records, err := s.store.Records(ctx, slug)
	if err != nil {
		return nil, err
	}
	agents, err := s.store.AgentRules(ctx, slug)
	if err != nil {
		return nil, err
	}
	var standings []models.RuleStanding
	for _, rule := range bundle.Rules(project.Project) {
		standings = append(standings, standingOf(rule, records[rule.ID]))
	}
	for _, id := range agents {
		rule := bundle.AgentRule(strings.TrimPrefix(id, "agent:"))
		standings = append(standings, standingOf(rule, records[id]))
	}
	return standings, nil
}

// RuleOf returns a finding's rule as it stands now, which may differ from what its verdict was based on.
func (s *Service) RuleOf(ctx context.Context, finding models.Finding) (models.RuleStanding, error) {
	project, err := s.store.Project(ctx, finding.Project)
	if err != nil {
		return models.RuleStanding{}, err
	}
	record, err := s.store.Record(ctx, finding.Project, finding.Check.Rule.ID)
	return standingOf(currentRule(project.Project, finding.Check.Rule), record), err
}

// currentRule returns the project's version of a rule, or the rule itself if the project has none.
func currentRule(project models.Project, rule models.Rule) models.Rule {
	for _, current := range bundle.Rules(project) {
		if current.ID == rule.ID {
			return current
		}
	}
	return rule
}

func standingOf(rule models.Rule, record models.Record) models.RuleStanding {
	return models.RuleStanding{Rule: rule, Record: record, Precision: score.Precision(record, rule.Prior)}
}
