package bundle

import (
	"cmp"
	"math"
	"slices"

	"referee/models"
)

func readScan(v value, project models.Project) models.ScanSettings {
	o := v.object("start", "pages", "depth", "rate", "exclude", "account", "observe", "sort", "skip_rules", "act", "actions", "seed", "every_hours", "on_deploy")
	settings := models.ScanSettings{
		Start:      oneOrEach(o.get("start"), func(v value) string { return readStartPage(v, project) }),
		Pages:      o.get("pages").whole(0, 1, 5000),
		Rate:       o.get("rate").number(0, 0.01, 100),
		Exclude:    oneOrEach(o.get("exclude"), readExclusion),
		Account:    o.get("account").trimmed(),
		Observe:    readObservations(o.get("observe"), ofBundle),
		SkipRules:  readRulesOff(o.get("skip_rules"), project),
		Act:        o.get("act").boolean(false),
		Actions:    o.get("actions").whole(0, 1, 100_000),
		Seed:       o.get("seed").whole(0, 0, math.MaxInt32),
		EveryHours: o.get("every_hours").whole(0, 0, 24*366),
		OnDeploy:   o.get("on_deploy").boolean(false),
	}
	if depth := o.get("depth"); depth.present() {
		settings.Depth = new(depth.whole(0, 0, 100))
	}
	if _, known := project.Accounts[settings.Account]; settings.Account != "" && !known {
		o.get("account").fail("the project has no account called %s; %s", excerpt(settings.Account), suggest(settings.Account, names(project.Accounts)))
	}
	checkScanObservations(o.get("observe"), settings.Observe, project)
	settings.Sort = readSortControl(o.get("sort"), cmp.Or(settings.Observe["prices"], project.Observe["prices"]), project)
	return settings
}

func readStartPage(v value, project models.Project) string {
	address := v.required("a path such as /catalogue")
	if !v.reader.within("base_url") {
		checkAddress(v.field, address, project, &v.reader.faults, v.secret)
	}
	return address
}

func readExclusion(v value) string {
	pattern := v.required("a pattern such as /admin*")
	if pattern != "" && pattern[0] != '/' && pattern[0] != '*' {
		v.fail("is matched against a page's path and query, so it must start with / or *, as in /admin*")
	}
	return pattern
}

// checkScanObservations refuses what no rule would ever read, since the scan would silently check less than was meant.
func checkScanObservations(v value, observe models.Observations, project models.Project) {
	open := map[string]models.Rule{}
	for _, rule := range Rules(project) {
		for name, observation := range rule.Observe {
			if observation.IsOpen() && rule.Oracle != models.OracleMetamorphic {
				open[name] = rule
			}
		}
	}
	for _, name := range names(observe) {
		rule, wanted := open[name]
		_, defined := project.Observe[name]
		switch field, kind := join(v.field, name), observe[name].As.Kind(); {
		case defined:
			v.reader.add(field, "the project defines this observation already, and a scan uses that; remove it here")
		case !wanted:
			v.reader.add(field, "no rule that a scan applies leaves this name open; %s", suggest(name, names(open)))
		case !slices.Contains(acceptedKinds(rule, name), kind):
			v.reader.add(field, "the rule %s needs %s; write as: %s", rule.ID, kindInWords(acceptedKinds(rule, name)...), rule.Observe[name].As)
		}
	}
}

func readSortControl(v value, prices models.Observation, project models.Project) models.SortControl {
	if !v.present() {
		return models.SortControl{}
	}
	o := v.object("selector", "ascending", "descending")
	control := models.SortControl{
		Selector: readSelector(o.get("selector"), true), Ascending: o.get("ascending").trimmed(), Descending: o.get("descending").trimmed(),
	}
	values, fixed := project.Observe["values"]
	switch {
	case control.Ascending == "" && control.Descending == "":
		v.fail("names no option to choose; give its label, as in ascending: Lowest price")
	case prices.As != models.AsNumbers:
		v.fail("needs the prices to compare; add prices: {selector: …, as: numbers} to scan.observe")
	case fixed && values != prices:
		v.fail("the sorting rules would read the project's observation values, and not the prices; give that observation another name")
	}
	return control
}
