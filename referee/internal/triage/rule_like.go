package triage

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"referee/models"
	"referee/referee/bundle"
	"referee/referee/condition"
)

// RuleLike says how to submit a check under a rule that asks what its own condition asks, or nothing if none does.
func (s *Service) RuleLike(ctx context.Context, slug string, check models.Check) (string, error) {
	project, err := s.Store.Project(ctx, slug)
	if err != nil {
		return "", err
	}
	own, err := condition.Compile(check.Rule.Condition, check.Variables())
	if err != nil {
		return "", err
	}
	var ways []string
	for _, rule := range bundle.Rules(project.Project) {
		if way := underRule(rule, project.Project, check, own); way != "" && !project.Project.SwitchedOff(rule.ID) {
			ways = append(ways, way)
		}
	}
	if len(ways) == 0 {
		return "", nil
	}
	return "if that is what you mean, submit it again with " + strings.Join(ways, ", or with ") + ".", nil
}

// underRule is empty unless the bundle, with its observations renamed, would be valid under the rule.
func underRule(rule models.Rule, project models.Project, check models.Check, own *condition.Condition) string {
	available := models.Observations{}
	maps.Copy(available, project.Observe)
	maps.Copy(available, rule.Observe)
	theirs, err := condition.Compile(rule.Condition, available)
	if err != nil {
		return ""
	}
	shape, ours := own.Shape()
	ruleShape, names := theirs.Shape()
	if shape != ruleShape {
		return ""
	}
	b, way := check.Bundle, fmt.Sprintf("%q: %q in place of the condition", "rule", rule.ID)
	b.Rule, b.Condition, b.Observe, b.Observed = rule.ID, "", models.Observations{}, nil
	b.Steps = slices.DeleteFunc(slices.Clone(b.Steps), func(step models.Step) bool { return step.Action == models.ActionObserve })
	for i, name := range names {
		_, shared := project.Observe[name]
		if shared || !available[name].IsOpen() {
			continue
		}
		if b.Observe[name] = check.Observe[ours[i]]; name != ours[i] {
			way += fmt.Sprintf(" and %s named %s", ours[i], name)
		}
	}
	if _, err := bundle.Bind(b, project); err != nil {
		return ""
	}
	return way
}
