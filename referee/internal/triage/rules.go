package triage

import (
	"context"
	"slices"
	"strings"

	"referee/models"
	"referee/referee/bundle"
	"referee/referee/score"
)

// Rules lists the built-in rules, the project's own, those of its suites and of the sources that brought their own conditions,
// and the patterns that code reviews have reported.
func (s *Service) Rules(ctx context.Context, slug string) ([]models.RuleStanding, error) {
	r, err := currentRouter(ctx, s.Store, slug)
	if err != nil {
		return nil, err
	}
	project := r.project
	agents, err := s.Store.AgentRules(ctx, slug)
	if err != nil {
		return nil, err
	}
	rules := r.rules()
	// A source whose findings were all backed is known by its record alone.
	for id := range r.records {
		if strings.HasPrefix(id, "agent:") {
			agents = append(agents, id)
		}
	}
	slices.Sort(agents)
	for _, id := range agents {
		if !slices.ContainsFunc(rules, func(rule models.Rule) bool { return rule.ID == id }) {
			rules = append(rules, bundle.AgentRule(strings.TrimPrefix(id, "agent:")))
		}
	}
	inUse, err := s.Store.RulesInUse(ctx, slug)
	if err != nil {
		return nil, err
	}
	for _, pattern := range project.Project.Review.Patterns() {
		if slices.Contains(inUse, pattern.Name) && !slices.ContainsFunc(rules, func(rule models.Rule) bool { return rule.ID == pattern.Name }) {
			rules = append(rules, project.Project.Review.RuleOf(pattern.Name))
		}
	}
	standings := make([]models.RuleStanding, len(rules))
	for i, rule := range rules {
		record, earlier := r.recordsOf(rule)
		standings[i] = standingOf(project.Project, rule, record)
		standings[i].Earlier = earlier
		if standings[i].Probation, err = r.onProbation(ctx, rule, record); err != nil {
			return nil, err
		}
	}
	return standings, nil
}

// rules are the built-in ones, the project's own, and those of its suites.
func (r router) rules() []models.Rule {
	rules := bundle.Rules(r.project.Project)
	for _, suite := range r.project.Project.Suites {
		rules = append(rules, models.SuiteRule(suite))
	}
	return rules
}

func standingOf(project models.Project, rule models.Rule, record models.Record) models.RuleStanding {
	return models.RuleStanding{Rule: rule, Record: record, Precision: score.Precision(record, rule.Prior), Off: project.SwitchedOff(rule.ID)}
}
