package bundle

import (
	"slices"
	"strings"

	"referee/models"
)

// Rules returns the built-in rules, then the project's. An observation of theirs that has no selector is open:
// the project or the bundle supplies it.
func Rules(project models.Project) []models.Rule {
	rule := func(oracle models.Oracle, id, title, condition string, open models.Observations) models.Rule {
		return models.Rule{
			ID: id, Title: title, Oracle: oracle, Observe: open, Condition: condition,
			Severity: models.SeverityMajor, Prior: models.DefaultPrior,
		}
	}
	numbers := models.Observation{As: models.AsNumbers}
	return append([]models.Rule{
		rule(models.OracleUniversal, "no-server-error", "No request ends in a server error", "size(server_errors) == 0", nil),
		rule(models.OracleUniversal, "no-js-error", "The page throws no JavaScript error", "size(js_errors) == 0", nil),
		rule(models.OracleUniversal, "no-console-error", "The page logs no error to the console", "size(console_errors) == 0", nil),
		rule(models.OracleUniversal, "no-broken-image", "Every image loads", "size(broken_images) == 0", nil),
		rule(models.OracleUniversal, "no-broken-link", "Every link leads to a page that exists", "status != 404 && status != 410", nil),
		rule(models.OracleBusiness, "price-above-zero", "Every price is above zero", "prices.all(price, price > 0)",
			models.Observations{"prices": numbers}),
		rule(models.OracleBusiness, "no-duplicates", "No item is listed twice", "unique(items)",
			models.Observations{"items": {As: models.AsTexts}}),
		rule(models.OracleConsistency, "same-value", "A value is the same wherever it is shown", "first == second",
			models.Observations{"first": {As: models.AsText, Early: true}, "second": {As: models.AsText, Early: true}}),
		rule(models.OracleConsistency, "total-adds-up", "The total is the sum of its parts", "near(sum(parts), total, 0.005)",
			models.Observations{"parts": numbers, "total": {As: models.AsNumber}}),
		rule(models.OracleMetamorphic, "sorted-ascending", "A list sorted upwards runs from low to high", "non_decreasing(values)",
			models.Observations{"values": numbers}),
		rule(models.OracleMetamorphic, "sorted-descending", "A list sorted downwards runs from high to low", "non_increasing(values)",
			models.Observations{"values": numbers}),
		rule(models.OracleMetamorphic, "filter-narrows", "A filter never adds results", "after <= before",
			models.Observations{"before": {As: models.AsCount, Early: true}, "after": {As: models.AsCount}}),
		rule(models.OracleStatistical, "no-outlier", "No value is far from all the others", "size(outliers(values)) == 0",
			models.Observations{"values": numbers}),
	}, project.Rules...)
}

// acceptedKinds returns the kinds of value that an open observation of a rule may give.
func acceptedKinds(rule models.Rule, name string) []models.Kind {
	switch rule.ID {
	case "no-duplicates":
		return []models.Kind{models.KindTexts, models.KindNumbers}
	case "same-value":
		return []models.Kind{models.KindText, models.KindNumber, models.KindBool, models.KindTexts, models.KindNumbers, models.KindBox}
	default:
		return []models.Kind{rule.Observe[name].As.Kind()}
	}
}

func findRule(rules []models.Rule, id string) (models.Rule, bool) {
	at := slices.IndexFunc(rules, func(rule models.Rule) bool { return strings.EqualFold(rule.ID, id) })
	if at < 0 {
		return models.Rule{}, false
	}
	return rules[at], true
}
