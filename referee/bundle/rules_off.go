package bundle

import "referee/models"

// readRulesOff reads the IDs of the rules that a project switches off.
func readRulesOff(v value, project models.Project) []string {
	rules := Rules(project)
	return oneOrEach(v, func(v value) string {
		id := v.required("the id of a rule, such as no-console-error")
		rule, known := findRule(rules, id)
		if !known && id != "" {
			var ids []string
			for _, rule := range rules {
				ids = append(ids, rule.ID)
			}
			v.fail("no rule is called %s; %s", excerpt(id), suggest(id, ids))
		}
		return rule.ID
	})
}
