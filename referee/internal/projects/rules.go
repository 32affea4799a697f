package projects

import (
	"cmp"
	"maps"
	"slices"

	"referee/models"
	"referee/referee/bundle"
)

// Rebind binds a finding's bundle to the project as it is now, whose rules and accounts may have changed.
func Rebind(finding models.Finding, project models.Project) (models.Check, error) {
	if finding.Code != nil {
		return models.Check{}, models.Errorf(models.ErrConflict, "finding %d is from a code review, and has no steps to replay", finding.ID)
	}
	if finding.Reason == models.ReasonEmpty {
		return models.Check{}, models.Errorf(models.ErrConflict, "finding %d has nothing to replay: submit a complete bundle instead", finding.ID)
	}
	check, err := bundle.Bind(finding.Check.Bundle, project)
	if err != nil {
		return models.Check{}, models.Errorf(models.ErrConflict, "finding %d cannot be replayed in the project as it is now: %v", finding.ID, err)
	}
	return check.SentBy(finding.Check.Unbacked().Rule.Suite(), project), nil
}

// CurrentRule returns the project's version of a rule, or the rule itself if the project has none with that condition.
func CurrentRule(project models.Project, rule models.Rule) models.Rule {
	if rule.Oracle == models.OracleReview {
		return project.Review.RuleOf(rule.ID)
	}
	if current, found := ruleByID(project, rule.ID); found && current.RecordedCondition() == rule.RecordedCondition() {
		current.Condition = cmp.Or(current.Condition, rule.Condition) // Some rules take it from the bundle.
		return current
	}
	return rule
}

// RuleDeleted reports whether a rule that the project once defined is gone.
func RuleDeleted(project models.Project, rule models.Rule) bool {
	_, found := ruleByID(project, rule.ID)
	return !found && !rule.TakesAnyCondition() && rule.Oracle != models.OracleReview
}

// RuleChanged reports whether the project now asks something else of a page under this rule's ID.
func RuleChanged(project models.Project, rule models.Rule) bool {
	if suite := rule.Suite(); suite != "" {
		return !slices.Contains(project.Suites, suite)
	}
	current, found := ruleByID(project, rule.ID)
	return found && !AskTheSame(current, rule)
}

// CheckChanged reports whether the project has changed a check's rule, or an observation that it gave to the check.
func CheckChanged(project models.Project, check models.Check) bool {
	check = check.Unbacked()
	for name, observation := range check.Observe {
		_, ownsIt := check.Bundle.Observe[name]
		shared, defined := project.Observe[name]
		if defined && !ownsIt && check.Rule.Observe[name].IsOpen() && shared != observation {
			return true
		}
	}
	return RuleChanged(project, check.Rule)
}

// LostBacking reports whether a check was backed by a rule that may do so no more.
func LostBacking(project models.Project, check models.Check) bool {
	return check.Claimed != nil && (!project.Backs() || project.SwitchedOff(check.Rule.ID) || RuleChanged(project, check.Rule))
}

// AskTheSame reports whether two rules ask the same of a page.
func AskTheSame(a, b models.Rule) bool {
	return a.RecordedCondition() == b.RecordedCondition() && a.Given == b.Given && a.Match == b.Match && a.After == b.After && maps.Equal(a.Observe, b.Observe)
}

func ruleByID(project models.Project, id string) (models.Rule, bool) {
	for _, rule := range bundle.Rules(project) {
		if rule.ID == id {
			return rule, true
		}
	}
	return models.Rule{}, false
}

// HomeCheck opens a project's base URL, as a visitor or with an account, and asks only that it answers.
func HomeCheck(project models.Project, account string) (models.Check, error) {
	return bundle.Bind(models.Bundle{
		Title: "The home page answers", Source: "referee", Setup: models.Setup{Account: account},
		Steps: []models.Step{{Action: models.ActionGoto, URL: project.BaseURL}}, Condition: "status < 400",
	}, project)
}
