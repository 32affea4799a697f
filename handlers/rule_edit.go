package handlers

import (
	"net/url"
	"regexp"
	"slices"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"referee/models"
	"referee/referee/score"
	"referee/views"
)

// RuleForm edits the rule that the query names, or else writes a new one.
func (p *Pages) RuleForm(c echo.Context) error {
	id := c.QueryParam("rule")
	current, err := p.store.Project(contextOf(c), c.Param("slug"))
	if err != nil {
		return err
	}
	if id != "" && ownRule(current.Project, id) < 0 {
		return models.Errorf(models.ErrNotFound, "the project has no rule of its own called %.100q; a built-in rule can only be switched off", id)
	}
	return p.showSettings(c, ruleTab(id))
}

// SaveRule adds a rule. A change to one, or its deletion, may move findings, and so is previewed first.
func (p *Pages) SaveRule(c echo.Context) error {
	id := c.QueryParam("rule")
	if id == "" {
		return p.saveSettings(c, ruleTab(id))
	}
	return p.previewSettings(c, ruleTab(id), func(shell views.Shell, form views.Form, preview *score.Preview) templ.Component {
		return views.RuleEditorWithPreview(shell, form, id, preview)
	})
}

// The other rules were valid before, so a fault in any rule is in the edited one.
var anyRule = regexp.MustCompile(`^rules\[\d+\]\.`)

func ruleTab(id string) settingsTab {
	return settingsTab{
		path: "rules",
		fill: func(project models.Project) url.Values {
			if at := ownRule(project, id); at >= 0 {
				return fillRule(project.Rules[at])
			}
			return fillRule(models.Rule{Oracle: models.OracleSpecified, Severity: models.SeverityMajor, Prior: models.DefaultPrior})
		},
		read: func(form *views.Form, project *models.Project) { readRule(form, project, id) },
		fieldOf: func(values url.Values, path string) string {
			return namedRowField(values, "observe", anyRule.ReplaceAllString(path, ""))
		},
		view: func(shell views.Shell, form views.Form) templ.Component { return views.RuleEditor(shell, form, id) },
	}
}

func fillRule(rule models.Rule) url.Values {
	values := url.Values{
		"id": {rule.ID}, "title": {rule.Title}, "oracle": {string(rule.Oracle)}, "match": {rule.Match}, "after": {rule.After}, "given": {rule.Given},
		"condition": {rule.Condition}, "severity": {string(rule.Severity)}, "prior": {numberText(rule.Prior)},
	}
	fillObservations(values, "observe", rule.Observe)
	return values
}

func readRule(form *views.Form, project *models.Project, id string) {
	at, get := ownRule(*project, id), form.Values.Get
	switch {
	case id != "" && at < 0:
		form.Faults = append(form.Faults, models.Fault{Message: "someone else has deleted this rule; it can be brought back under Settings, History"})
		return
	case at >= 0 && form.Values.Has("delete"):
		project.Rules = slices.Delete(project.Rules, at, at+1)
		project.RulesOff, project.Scan.SkipRules = without(project.RulesOff, id), without(project.Scan.SkipRules, id)
		return
	}
	rule := models.Rule{
		ID: get("id"), Title: get("title"), Oracle: models.Oracle(get("oracle")), Match: get("match"), Observe: observationsIn(form, "observe"),
		After: get("after"), Given: get("given"), Condition: get("condition"), Severity: models.Severity(get("severity")), Prior: numberIn(form, "prior"),
	}
	if at < 0 {
		project.Rules = append(project.Rules, rule)
		return
	}
	// Bundles and the record know the rule by its id.
	rule.ID = id
	project.Rules[at] = rule
}
