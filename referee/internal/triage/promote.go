package triage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"referee/models"
	"referee/referee/bundle"
	"referee/referee/condition"
	"referee/referee/internal/lifecycle"
	"referee/referee/internal/projects"
)

// Promote makes a project rule of the condition that a finding brought, and judges again under that rule every
// waiting finding that asks the same. Repeating a promotion that was cut short finishes it.
func (s *Service) Promote(ctx context.Context, id int64, promotion models.Promotion, actor string) (models.Promoted, error) {
	finding, err := s.Store.Finding(ctx, id)
	if err != nil {
		return models.Promoted{}, err
	}
	if finding.Check = finding.Check.Unbacked(); finding.Check.Rule.Oracle != models.OracleAgent {
		return models.Promoted{}, models.Errorf(models.ErrInvalid, "finding %d brings no condition of its own: only agent judgment can be promoted", id)
	}
	if name := freshNameAsked(finding.Check); name != "" {
		return models.Promoted{}, models.Errorf(models.ErrInvalid,
			"finding %d cannot be promoted: what it checks depends on its fresh value %s, which a rule cannot have; check something that is the same for every value, such as a count before and after", id, name)
	}
	rule, err := s.addRule(ctx, finding.Project, promotedRule(finding.Check, promotion), actor)
	if err != nil {
		return models.Promoted{}, err
	}
	candidates, err := s.Store.AgentFindingsMentioning(ctx, finding.Project, rule.Condition)
	if err != nil {
		return models.Promoted{}, err
	}
	promoted := models.Promoted{Rule: rule}
	for _, candidate := range candidates {
		_, err := s.Findings.With(ctx, candidate, func(tx *lifecycle.Tx, waiting *lifecycle.Locked) error {
			if !isCoveredBy(waiting.Finding, rule, finding.Check) {
				return nil
			}
			promoted.Rejudged++
			return moveUnderRule(ctx, tx, waiting, rule, actor)
		})
		if err != nil {
			return models.Promoted{}, err
		}
	}
	return promoted, nil
}

// freshNameAsked returns a fresh name that a check's condition or observations use. In a rule it would let any bundle
// choose the answer. Fresh values that only the steps use stay with the bundle.
func freshNameAsked(check models.Check) string {
	compiled, err := condition.Compile(check.Rule.Condition, check.Variables())
	for _, name := range slices.Sorted(maps.Keys(check.Bundle.Fresh)) {
		inCondition := err == nil && compiled.Reads(name)
		inSelectors := !maps.Equal(check.Observe, check.WithFresh(models.Values{name: models.Text("")}).Observe)
		if inCondition || inSelectors {
			return name
		}
	}
	return ""
}

// promotedRule fixes every observation of the check in the rule, so that no bundle can aim it at other elements.
func promotedRule(check models.Check, promotion models.Promotion) models.Rule {
	rule := models.Rule{
		ID: strings.TrimSpace(promotion.ID), Title: promotion.Title, Match: strings.TrimSpace(promotion.Match),
		Oracle: cmp.Or(promotion.Oracle, models.OracleSpecified), Severity: cmp.Or(promotion.Severity, models.SeverityMajor),
		Condition: check.Rule.Condition, Observe: maps.Clone(check.Observe), Prior: models.DefaultPrior,
	}
	for _, name := range readEarly(check) {
		observation := rule.Observe[name]
		observation.Early = true
		rule.Observe[name] = observation
	}
	return rule
}

func readEarly(check models.Check) []string {
	var names []string
	for _, step := range check.Bundle.Steps {
		if step.Action == models.ActionObserve {
			names = append(names, step.Name)
		}
	}
	slices.Sort(names)
	return names
}

// addRule returns the rule as the project has stored it. Its faults name the fields of a Promotion.
func (s *Service) addRule(ctx context.Context, slug string, rule models.Rule, actor string) (models.Rule, error) {
	if rule.Oracle == models.OracleAgent {
		return models.Rule{}, invalid("the rule was not made", "oracle", "a rule must be more than agent judgment: choose another oracle, such as specified")
	}
	var at int
	version, err := s.Projects.Revise(ctx, slug, actor, func(current models.ProjectVersion) (models.Project, error) {
		project := current.Project
		at = slices.IndexFunc(project.Rules, func(known models.Rule) bool { return known.ID == rule.ID && projects.AskTheSame(known, rule) })
		if at < 0 {
			at, project.Rules = len(project.Rules), append(project.Rules, rule)
		}
		return project, nil
	})
	if refusal, ok := errors.AsType[*models.Error](err); ok && len(refusal.Faults) > 0 {
		refusal.Message = "the rule was not made"
		for i, fault := range refusal.Faults {
			refusal.Faults[i] = models.Fault{Field: strings.TrimPrefix(fault.Field, fmt.Sprintf("rules[%d].", at+1)), Message: fault.Message}
		}
	}
	if err != nil {
		return models.Rule{}, err
	}
	return s.AfterChange(ctx, version).Project.Rules[at], nil
}

// isCoveredBy reports whether a finding still waits, and asks what the promoted check asks on a page that the rule is about.
func isCoveredBy(finding models.Finding, rule models.Rule, promoted models.Check) bool {
	check, shown := finding.Check, finding.Shown()
	switch {
	case finding.State != models.StateSuspect && finding.State != models.StatePending, check.Rule.Oracle != models.OracleAgent:
		return false
	case rule.Match != "" && shown >= 0 && finding.Attempts[shown].URL != "" && !models.Match(rule.Match, models.PathOf(finding.Attempts[shown].URL)):
		return false
	default:
		return slices.Equal(strings.Fields(check.Rule.Condition), strings.Fields(rule.Condition)) &&
			maps.Equal(check.Observe, promoted.Observe) && slices.Equal(readEarly(check), readEarly(promoted))
	}
}

// moveUnderRule has a locked finding name the rule in place of its own condition, and judged from the start. Its
// earlier verdicts stay in its history.
func moveUnderRule(ctx context.Context, tx *lifecycle.Tx, finding *lifecycle.Locked, rule models.Rule, actor string) error {
	project, err := tx.Project(ctx, finding.Project)
	if err != nil {
		return err
	}
	named := finding.Check.Bundle
	named.Rule, named.Condition, named.Observe = rule.ID, "", nil
	if finding.Check, err = bundle.Bind(named, project.Project); err != nil {
		return models.Errorf(models.ErrConflict, "the rule %s was made, but finding %d cannot be judged by it: %v", rule.ID, finding.ID, err)
	}
	finding.Verdict = unjudged(finding.Check)
	finding.JudgedAt, finding.SpotTurn = time.Time{}, 0
	run, err := finding.RestartRun(ctx, models.TriggerRuleChanged)
	if err != nil {
		return err
	}
	return finding.Save(ctx, models.Event{
		Kind: models.EventPromoted, Actor: actor, Detail: "Its condition became the rule " + rule.ID + ".", RunID: &run.ID,
	})
}
