package bundle

import (
	"slices"
	"strings"

	"referee/models"
)

// Rules returns the built-in rules, then the project's. An observation of theirs that has no selector is open:
// the project or the bundle supplies it.
func Rules(project models.Project) []models.Rule {
	var rules []models.Rule
	for _, builtIn := range project.BuiltInRules() {
		rules = append(rules, builtIn.Rule)
	}
	return append(rules, project.Rules...)
}

// acceptedKinds returns the kinds of value that an open observation of a rule may give.
func acceptedKinds(rule models.Rule, name string) []models.Kind {
	if kinds := rule.BuiltIn().Accepts; kinds != nil {
		return kinds
	}
	return []models.Kind{rule.Observe[name].As.Kind()}
}

func findRule(rules []models.Rule, id string) (models.Rule, bool) {
	at := slices.IndexFunc(rules, func(rule models.Rule) bool { return strings.EqualFold(rule.ID, id) })
	if at < 0 {
		return models.Rule{}, false
	}
	return rules[at], true
}
