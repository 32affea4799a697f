package bundle

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"referee/models"
	"referee/referee/condition"
)

// Bind checks a bundle against its project, and finds the rule that judges it and all that a replay must read.
// The caller sets the bundle's source first.
func Bind(b models.Bundle, project models.Project) (models.Check, error) {
	var found faults
	checkEssentials(b, &found)
	check := bind(b, project, &found)
	if err := found.bundleErr(); err != nil {
		return models.Check{}, err
	}
	return check, nil
}

type binder struct {
	*faults
	models.Check
	project models.Project
	// available has every observation that the condition or a step may name.
	available models.Observations
}

func bind(bundle models.Bundle, project models.Project, found *faults) models.Check {
	b := binder{faults: found, Check: models.Check{Bundle: bundle}, project: project, available: models.Observations{}}
	maps.Copy(b.available, project.Observe)
	// Accounts and addresses mean something only on a site.
	if b.useSite() {
		b.checkAccount("setup.account", bundle.Setup.Account)
		b.checkSteps("steps", bundle.Steps)
		b.checkSteps("cleanup", bundle.Cleanup)
	}
	switch {
	case bundle.Rule != "":
		b.useRule()
	case bundle.Condition != "":
		b.useCondition()
	}
	// Names cannot be checked against observations that could not be read.
	if b.Rule.ID != "" && !b.within("observe") {
		b.collectObservations()
	}
	return b.Check
}

// useSite finds the bundle's environment. A bundle that names none is about the site that the project has been set to.
func (b *binder) useSite() bool {
	site, found := b.project.SiteAt(cmp.Or(b.Bundle.Setup.BaseURL, b.project.Site().BaseURL))
	if !found {
		b.add("setup.base_url", "%s", b.project.NoSuchSite())
		return false
	}
	b.project, b.Environment, b.Bundle.Setup.BaseURL = b.project.At(site), site.Environment, site.BaseURL
	return true
}

func (b *binder) checkAccount(field, account string) {
	if _, known := b.project.Accounts[account]; account != "" && !known {
		b.add(field, "the project has no account called %s; %s", excerpt(account), suggest(account, names(b.project.Accounts)))
	}
}

func (b *binder) checkSteps(field string, steps []models.Step) {
	checkAddresses(field, steps, b.project, b.faults, false)
	for i, step := range steps {
		if step.Action == models.ActionAccount {
			b.checkAccount(join(item(field, i), "name"), step.Name)
		}
	}
}

func (b *binder) useCondition() {
	maps.Copy(b.available, b.Bundle.Observe)
	b.Rule = AgentRule(b.Bundle.Source)
	b.Rule.Condition = b.Bundle.Condition
}

// AgentRule is the rule whose record a source's own conditions share. Each bundle brings the condition.
func AgentRule(source string) models.Rule {
	return models.Rule{
		ID: "agent:" + source, Title: "The judgment of " + source, Oracle: models.OracleAgent,
		Severity: models.SeverityMajor, Prior: models.DefaultPrior,
	}
}

func (b *binder) useRule() {
	rules := Rules(b.project)
	rule, known := findRule(rules, b.Bundle.Rule)
	if !known {
		var ids []string
		for _, rule := range rules {
			ids = append(ids, rule.ID)
		}
		b.add("rule", "no rule is called %s; %s", excerpt(b.Bundle.Rule), suggest(b.Bundle.Rule, ids))
		return
	}
	if rule.BuiltIn().FromBaseline {
		b.add("rule", "the referee applies %s by itself; write a condition, which it then also tries on the baseline", rule.ID)
		return
	}
	b.Rule, b.Bundle.Rule = rule, rule.ID
	var open []string
	for _, name := range names(rule.Observe) {
		if own := rule.Observe[name]; !own.IsOpen() {
			b.available[name] = own
		} else if _, defined := b.available[name]; !defined {
			open = append(open, name)
		}
	}
	for _, name := range names(b.Bundle.Observe) {
		_, defined := b.available[name]
		switch field := join("observe", name); {
		case defined:
			b.add(field, "the rule or the project defines this observation, and a bundle cannot replace it; remove it")
		case len(open) == 0:
			b.add(field, "the rule %s leaves no observation open; remove it, or write a condition instead of the rule", rule.ID)
		case !slices.Contains(open, name):
			b.add(field, "the rule %s does not read this name; it needs %s", rule.ID, strings.Join(open, " and "))
		default:
			b.available[name] = b.Bundle.Observe[name]
		}
	}
	b.checkOpenObservations()
	if rule.BuiltIn().Reloads {
		b.available[models.ValueAfterReload] = b.available[models.ValueBeforeReload]
	}
}

func (b *binder) checkOpenObservations() {
	misnamed := b.within("observe")
	for _, name := range names(b.Rule.Observe) {
		wanted, kinds := b.Rule.Observe[name], acceptedKinds(b.Rule, name)
		supplied, ok := b.available[name]
		switch field := join("observe", name); {
		case !ok && !misnamed:
			b.addEmpty(field, "is missing; the rule %s needs it, as in %s: {selector: …, as: %s}", b.Rule.ID, name, wanted.As)
		case ok && !slices.Contains(kinds, supplied.As.Kind()):
			b.add(field, "the rule %s needs %s, but as: %s gives %s; write as: %s",
				b.Rule.ID, kindInWords(kinds...), supplied.As, kindInWords(supplied.As.Kind()), wanted.As)
		}
	}
}

func (b *binder) collectObservations() {
	observe := models.Observations{}
	maps.Copy(observe, b.Bundle.Observe)
	compiled := true
	for _, name := range names(b.Bundle.Fresh) {
		if _, taken := b.available[name]; taken {
			b.add(join("fresh", name), "an observation has this name too; choose another")
		}
	}
	for _, source := range []string{b.Rule.Condition, b.Rule.Given} {
		if source == "" {
			continue
		}
		parsed, err := condition.Compile(source, b.Bundle.Fresh.Beside(b.available))
		if compiled = compiled && err == nil; err != nil {
			b.conditionFault(err)
			continue
		}
		for name, observation := range b.available {
			if _, isOpen := b.Rule.BuiltIn().Observe[name]; isOpen || parsed.Reads(name) {
				observe[name] = observation
			}
		}
	}
	b.collectEarly(observe)
	if len(observe) > 0 {
		b.Observe = observe
	}
	if compiled {
		b.convertObserved()
	}
}

func (b *binder) conditionFault(err error) {
	if b.Bundle.Rule == "" {
		b.add("condition", "%s", err)
	} else {
		b.add("observe", "the rule %s cannot judge these observations with %s: %s", b.Rule.ID, b.Rule.Condition, err)
	}
}

// collectEarly adds what the observe steps read.
func (b *binder) collectEarly(observe models.Observations) {
	var read []string
	for i, step := range b.Bundle.Steps {
		if step.Action != models.ActionObserve {
			continue
		}
		observation, known := b.available[step.Name]
		_, isOwn := b.Bundle.Observe[step.Name]
		switch field := join(item("steps", i), "name"); {
		case !known:
			b.add(field, "no observation is called %s; %s", excerpt(step.Name), suggest(step.Name, names(b.available)))
		case slices.Contains(read, step.Name):
			b.add(field, "an earlier step has read %s already; give each reading a name of its own", step.Name)
		case b.Bundle.Rule != "" && !isOwn && !observation.Early && !b.Rule.Observe[step.Name].Early:
			b.add(field, "the rule %s reads %s after the last step; remove this step, or have a lead mark it early: true", b.Rule.ID, step.Name)
		default:
			observe[step.Name] = observation
		}
		read = append(read, step.Name)
	}
}

// convertObserved gives each of the finder's values the kind that its observation gives.
func (b *binder) convertObserved() {
	claimed := b.Bundle.Observed
	b.Bundle.Observed = maps.Clone(claimed)
	for _, name := range names(claimed) {
		observation, known := b.Observe[name]
		kind, builtIn := condition.BuiltInKind(name)
		if builtIn = builtIn && !known; !builtIn {
			kind = observation.As.Kind()
		}
		converted, ok := convert(claimed[name], kind)
		switch field := join("observed", name); {
		case builtIn && !ok:
			b.add(field, "must be %s", kindInWords(kind))
		case builtIn:
			b.Bundle.Observed[name] = converted
		case len(b.Observe) == 0:
			b.add(field, "this bundle reads no observation to compare it with; remove it, or move it to the description")
		case !known:
			b.add(field, "this bundle reads no such observation; %s", suggest(name, names(b.Observe)))
		case !ok:
			b.add(field, "must be %s, since it is read with as: %s; write numbers plainly, as in 1299.5", kindInWords(observation.As.Kind()), observation.As)
		default:
			b.Bundle.Observed[name] = converted
		}
	}
}

// checkAddresses keeps every goto and request on the site.
func checkAddresses(field string, steps []models.Step, project models.Project, found *faults, secret bool) {
	for i, step := range steps {
		if step.Action.Spec().Needs("url") {
			checkAddress(join(item(field, i), "url"), step.URL, project, found, secret)
		}
	}
}

func checkAddress(field, address string, project models.Project, found *faults, secret bool) {
	shown := value{secret: secret}.shown(address)
	// A browser reads a backslash as a slash, so /\host would leave the site.
	path, _, _ := strings.Cut(address, "?")
	resolved, err := project.Resolve(address)
	switch {
	case err != nil || strings.Contains(path, `\`):
		found.add(field, "%s is not a valid address; write a path such as /cart, with %%25 for a percent sign", shown)
	case models.Origin(resolved.String()) == "":
		found.add(field, "%s is not an http or https address; write a path such as /cart", shown)
	case !project.IsFirstParty(resolved.String()):
		found.add(field, "%s is not on a first-party origin (%s); write a path such as /cart, or add the origin to the project's origins",
			shown, strings.Join(project.FirstPartyOrigins(), ", "))
	}
}

func names[T any](named map[string]T) []string { return slices.Sorted(maps.Keys(named)) }
