package bundle

import (
	"cmp"
	"maps"
	"regexp"
	"slices"

	"referee/models"
	"referee/referee/condition"
)

// maxPrior keeps a new rule from being trusted as if people had confirmed it.
const maxPrior = 0.90

var ruleID = regexp.MustCompile(`^[A-Za-z0-9][\w.-]{0,99}$`)

func readRules(v value, shared models.Observations) []models.Rule {
	taken := slices.DeleteFunc(Rules(models.Project{}), func(rule models.Rule) bool { return rule.BuiltIn().Yields })
	return each(v, func(v value) models.Rule {
		rule := readRule(v, shared)
		if _, exists := findRule(taken, rule.ID); exists {
			v.reader.add(join(v.field, "id"), "a built-in or an earlier rule has this id; choose another")
		}
		taken = append(taken, rule)
		return rule
	})
}

func readRule(v value, shared models.Observations) models.Rule {
	o := v.object("id", "title", "oracle", "match", "after", "observe", "given", "condition", "severity", "prior")
	rule := models.Rule{
		ID:        o.get("id").required("a name for bundles to use, such as vat-line"),
		Oracle:    cmp.Or(oneOf(o.get("oracle"), models.Oracles()...), models.OracleSpecified),
		Match:     readMatch(o.get("match")),
		After:     readSelector(o.get("after"), false),
		Observe:   readObservations(o.get("observe"), ofRule),
		Given:     o.get("given").trimmed(),
		Condition: o.get("condition").required("what should hold, such as total > 0"),
		Severity:  cmp.Or(oneOf(o.get("severity"), models.SeverityMinor, models.SeverityMajor, models.SeverityCritical), models.SeverityMajor),
		Prior:     o.get("prior").number(models.DefaultPrior, 0, maxPrior),
	}
	rule.Title = cmp.Or(o.get("title").trimmed(), rule.ID)
	if !ruleID.MatchString(rule.ID) {
		o.get("id").fail("must be at most 100 letters, digits, dots, - and _, such as vat-line")
	}
	if v.reader.within("observe") || v.reader.within(o.get("observe").field) {
		return rule
	}
	available := models.Observations{}
	maps.Copy(available, shared)
	maps.Copy(available, rule.Observe)
	for _, key := range []string{"given", "condition"} {
		if source := o.get(key).trimmed(); source != "" {
			if _, err := condition.Compile(source, available); err != nil {
				o.get(key).failWith(err, "is not a valid condition once its variables are filled in")
			}
		}
	}
	return rule
}
