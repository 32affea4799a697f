package referee

import (
	"context"
	"slices"
	"strings"

	"referee/models"
	"referee/referee/bundle"
	"referee/referee/score"
)

// Rules lists the built-in rules, the project's own, those of the sources that brought their own conditions,
// and the patterns that code reviews have reported.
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
	rules := bundle.Rules(project.Project)
	for _, id := range agents {
		if !slices.ContainsFunc(rules, func(rule models.Rule) bool { return rule.ID == id }) {
			rules = append(rules, bundle.AgentRule(strings.TrimPrefix(id, "agent:")))
		}
	}
	inUse, err := s.store.RulesInUse(ctx, slug)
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
		record, earlier := splitRecords(rule, records[rule.ID])
		standings[i] = standingOf(project.Project, rule, record)
		standings[i].Earlier = earlier
		if standings[i].Probation, err = onProbation(ctx, s.store, slug, rule, record); err != nil {
			return nil, err
		}
	}
	return standings, nil
}

// splitRecords parts the record of a rule's present condition from those of its earlier ones.
func splitRecords(rule models.Rule, records []models.ConditionRecord) (present models.Record, earlier []models.ConditionRecord) {
	for _, record := range records {
		if record.Condition == rule.RecordedCondition() {
			present = record.Record
		} else {
			earlier = append(earlier, record)
		}
	}
	return present, earlier
}

// currentRule returns the project's version of a rule, or the rule itself if the project has none with that condition.
func currentRule(project models.Project, rule models.Rule) models.Rule {
	if rule.Oracle == models.OracleReview {
		return project.Review.RuleOf(rule.ID)
	}
	for _, current := range bundle.Rules(project) {
		if current.ID == rule.ID && current.RecordedCondition() == rule.RecordedCondition() {
			return current
		}
	}
	return rule
}

func standingOf(project models.Project, rule models.Rule, record models.Record) models.RuleStanding {
	return models.RuleStanding{Rule: rule, Record: record, Precision: score.Precision(record, rule.Prior), Off: project.SwitchedOff(rule.ID)}
}
