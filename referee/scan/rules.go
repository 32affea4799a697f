package scan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"referee/models"
	"referee/referee/bundle"
	"referee/referee/condition"
)

const brokenLinkRule = "no-broken-link"

// rule is a rule that the project has given all its observations. Its bundle lacks only a title and steps.
type rule struct {
	models.Check
	condition *condition.Condition
	// given is nil if the rule has none.
	given *condition.Condition
}

// sortOrder is an option of the sort control, with the rule that holds once it is chosen.
type sortOrder struct {
	label string
	rule  rule
}

// rulebook is what a scan of one project checks.
type rulebook struct {
	setup     models.Setup
	onAnyPage []rule
	// afterInput are about what a click or an entry has done.
	afterInput []rule
	// unbound has, by their IDs, the rules whose observations nobody has named.
	unbound map[string]models.Rule
	project models.Project
	// brokenLink is nil if the project skips that rule.
	brokenLink *rule
	control    models.Observation
	orders     []sortOrder
	// names has a name for each distinct observation, so that one visit serves every rule.
	names map[models.Observation]string
}

func newRulebook(project models.Project) (rulebook, error) {
	settings := project.Scan
	book := rulebook{setup: models.Setup{Account: settings.Account}, names: map[models.Observation]string{}, unbound: map[string]models.Rule{}, project: project}
	labels := map[string]string{ascendingRule: settings.Sort.Ascending, descendingRule: settings.Sort.Descending}
	for _, candidate := range bundle.Rules(project) {
		label, supplied := labels[candidate.ID], settings.Observe
		if label != "" {
			supplied = models.Observations{"values": cmp.Or(settings.Observe["prices"], project.Observe["prices"])}
		}
		if project.SwitchedOff(candidate.ID) || slices.Contains(settings.SkipRules, candidate.ID) {
			continue
		}
		check, complete := bind(candidate, supplied, project)
		if !complete || candidate.Oracle == models.OracleMetamorphic {
			book.unbound[candidate.ID] = candidate
		}
		if !complete || label == "" && needsSteps(candidate) && (!settings.Act || !isAboutInput(candidate)) {
			continue
		}
		ready, err := compile(check)
		if err != nil {
			return rulebook{}, fmt.Errorf("compiling the rule %s: %w", candidate.ID, err)
		}
		book.add(ready, label)
	}
	if len(book.orders) > 0 {
		book.control = models.Observation{Selector: settings.Sort.Selector, As: models.AsCount}
		book.name(book.control)
	}
	return book, nil
}

// needsSteps reports whether a rule is about something that is done on a page, and so could fail on one that has only
// been opened.
func needsSteps(candidate models.Rule) bool {
	if candidate.Oracle == models.OracleMetamorphic || candidate.After != "" {
		return true
	}
	if builtIn := candidate.BuiltIn(); builtIn.ID != "" {
		return builtIn.Trouble == ""
	}
	return slices.ContainsFunc(slices.Collect(maps.Values(candidate.Observe)), func(o models.Observation) bool { return o.Early })
}

// isAboutInput is true of the built-in rules that need a step, and nothing else.
func isAboutInput(candidate models.Rule) bool {
	builtIn := candidate.BuiltIn()
	return builtIn.Backs && builtIn.Trouble == "" && !builtIn.FromBaseline
}

func (r rule) isAboutInput() bool { return isAboutInput(r.Rule) }

// open returns a built-in rule with observations of the scan's own choice, unless the project has named or ruled out any.
func (b *rulebook) open(id string, chosen models.Observations) (rule, bool) {
	candidate, isUnbound := b.unbound[id]
	if !isUnbound || candidate.BuiltIn().ID == "" {
		return rule{}, false
	}
	check, complete := bind(candidate, chosen, b.project)
	if !complete || len(check.Bundle.Observe) < len(chosen) {
		return rule{}, false
	}
	ready, err := compile(check)
	return ready, err == nil
}

// bind reports false for a rule that no bundle of the scan could name, as when an observation is still open.
func bind(candidate models.Rule, supplied models.Observations, project models.Project) (models.Check, bool) {
	b := models.Bundle{
		Title: candidate.Title, Source: Source, Rule: candidate.ID, Setup: models.Setup{Account: project.Scan.Account},
		Steps: []models.Step{goTo("/")}, Observe: models.Observations{},
	}
	for name, observation := range supplied {
		own, reads := candidate.Observe[name]
		if _, defined := project.Observe[name]; reads && own.IsOpen() && !defined {
			b.Observe[name] = observation
		}
	}
	check, err := bundle.Bind(b, project)
	return check, err == nil
}

func compile(check models.Check) (ready rule, err error) {
	ready.Check = check
	if ready.condition, err = condition.Compile(check.Rule.Condition, check.Variables()); err != nil {
		return rule{}, err
	}
	if check.Rule.Given != "" {
		ready.given, err = condition.Compile(check.Rule.Given, check.Variables())
	}
	return ready, err
}

func (b *rulebook) add(ready rule, label string) {
	switch {
	case label != "":
		b.orders = append(b.orders, sortOrder{label, ready})
	case ready.Rule.ID == brokenLinkRule:
		b.brokenLink = &ready
	case ready.isAboutInput():
		b.afterInput = append(b.afterInput, ready)
	default:
		b.onAnyPage = append(b.onAnyPage, ready)
	}
	for _, observation := range ready.Observe {
		b.name(observation)
	}
}

func (b *rulebook) name(observation models.Observation) {
	if b.names[observation] == "" {
		b.names[observation] = fmt.Sprintf("reading%d", len(b.names)+1)
	}
}

func (b *rulebook) observations() models.Observations {
	all := models.Observations{}
	for observation, name := range b.names {
		all[name] = observation
	}
	return all
}

// tally has a zero for every rule, so that one which never applies shows.
func (b *rulebook) tally() map[string]int {
	counts := map[string]int{}
	for _, r := range b.onAnyPage {
		counts[r.Rule.ID] = 0
	}
	for _, order := range b.orders {
		counts[order.rule.Rule.ID] = 0
	}
	return counts
}

// sortsOf returns the visits that try the sort of a page with the control and something to sort.
func (b *rulebook) sortsOf(v visit) []visit {
	var sorts []visit
	observed := v.seen.Attempt.Observed
	for _, order := range b.orders {
		if observed[b.names[b.control]].Number == 0 || len(observed[b.names[order.rule.Observe["values"]]].Numbers) < 2 {
			continue
		}
		choose := models.Step{Action: models.ActionSelect, Selector: b.control.Selector, Value: order.label}
		sorts = append(sorts, visit{target: v.target, page: v.page, steps: []models.Step{v.steps[0], choose}, rules: append(b.universal(), order.rule)})
	}
	return sorts
}

func (b *rulebook) universal() []rule {
	return slices.DeleteFunc(slices.Clone(b.onAnyPage), func(r rule) bool { return r.Rule.Oracle != models.OracleUniversal })
}

// stateFor returns a surveyed page as a rule reads it, and whether the rule is about that page.
func (b *rulebook) stateFor(r rule, attempt models.Attempt) (models.PageState, bool) {
	observed := models.Values{}
	for name, observation := range r.Observe {
		if value, read := attempt.Observed[b.names[observation]]; read {
			observed[name] = value
		}
	}
	return r.stateOf(attempt, observed)
}

// stateOf takes the values under the rule's own names.
func (r rule) stateOf(attempt models.Attempt, observed models.Values) (models.PageState, bool) {
	page := models.PageState{
		Observed: models.Values{}, URL: attempt.URL, Title: attempt.Title, Status: attempt.Status, Requests: attempt.Requests,
		Happenings: attempt.Happenings, Language: attempt.Language,
		Signals: slices.DeleteFunc(slices.Clone(attempt.Signals), func(signal models.Signal) bool {
			return signal.ThirdParty || !r.reads(string(signal.Kind))
		}),
	}
	// An error page is not the page that the other rules are about.
	if attempt.Status >= 500 && !r.reads("status") && !r.reads(string(models.SignalServerError)) {
		return page, false
	}
	if !r.isAboutInput() && r.readsWhatNoVisitGathers() {
		return page, false
	}
	if r.Rule.Match != "" && !models.Match(r.Rule.Match, models.PathOf(attempt.URL)) {
		return page, false
	}
	for name := range r.Observe {
		value, read := observed[name]
		if !read {
			return page, false
		}
		page.Observed[name] = value
	}
	if r.given == nil {
		return page, true
	}
	applies, err := r.given.Holds(page)
	return page, applies && err == nil
}

func (r rule) fails(page models.PageState) (bool, error) {
	holds, err := r.condition.Holds(page)
	if err != nil || holds {
		return false, err
	}
	doubt := r.Rule.BuiltIn().Doubt
	return doubt == nil || doubt(page.Observed) == "", nil
}

// reads reports whether the rule uses a built-in name that none of its observations hides.
func (r rule) reads(name string) bool {
	_, hidden := r.Observe[name]
	return !hidden && (r.condition.Reads(name) || r.given != nil && r.given.Reads(name))
}

// readsWhatNoVisitGathers is true of a rule that would take for empty what only a replay of its own collects.
func (r rule) readsWhatNoVisitGathers() bool {
	for _, observation := range r.Observe {
		if observation.As == models.AsAppeared {
			return true
		}
	}
	if slices.ContainsFunc([]models.SignalKind{models.SignalDeadControl, models.SignalLostInput, models.SignalOverlap}, func(kind models.SignalKind) bool { return r.reads(string(kind)) }) {
		return true
	}
	return r.reads("notices") || r.reads("downloads") || r.condition.ReadsBodies() || r.given != nil && r.given.ReadsBodies()
}
