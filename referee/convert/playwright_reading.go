package convert

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"referee/models"
	"referee/referee/condition"
	"referee/referee/js"
)

// fact is a built-in name of conditions, with the code that gives its value, and any that must run before the steps.
type fact struct{ name, value, listener string }

func signalFact(name, listener string) fact {
	return fact{name: name, value: "visit.signals(" + js.String(name) + ")", listener: listener}
}

var facts = []fact{
	{name: "url", value: "page.url()"},
	{name: "title", value: "await page.title()"},
	{name: "status", value: "visit.status(page)"},
	{name: "requests", value: "visit.requests()"},
	signalFact(string(models.SignalJSError), ""),
	signalFact(string(models.SignalConsoleError), ""),
	signalFact(string(models.SignalServerError), ""),
	signalFact(string(models.SignalBrokenImage), ""),
	signalFact(string(models.SignalFailedRequest), "hearFailedRequests(visit)"),
	signalFact("dialogs", "hearDialogs(visit)"),
	signalFact("downloads", "hearDownloads(visit)"),
	signalFact("notices", ""),
}

func (w *testWriter) listeners() string {
	var code strings.Builder
	for _, fact := range facts {
		if fact.listener != "" && w.readsBuiltIn(fact.name) {
			code.WriteString(fact.listener + ";\n")
		}
	}
	if slices.ContainsFunc(w.conditions(), (*condition.Condition).ReadsBodies) {
		code.WriteString("keepBodies(visit);\n")
	}
	return code.String()
}

// beforeReading lets the page settle, and puts away the overlays in which none of the observations lies.
func (w *testWriter) beforeReading(names ...string) string {
	if len(w.Project.Overlays) == 0 {
		return "await visit.settled();\n"
	}
	var aims []string
	for _, name := range names {
		if selector := w.check.Observe[name].Selector; selector != "" {
			aims = append(aims, w.locator(selector, finding{mayBeAbsent: true}))
		}
	}
	return "await visit.settled();\nawait putOverlaysAway(visit, overlays, page, [" + arguments(aims...) + "]);\n"
}

// unread names the observations that no step reads.
func (w *testWriter) unread() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(w.check.Observe)), func(name string) bool { return w.readAt(name) < len(w.check.Bundle.Steps) })
}

// ending judges the page. A condition that is only expects is given back as those.
func (w *testWriter) ending() string {
	unread, rule := w.unread(), w.check.Rule
	slices.SortStableFunc(unread, func(a, b string) int { return len(a) - len(b) })
	isOther := func(name string) bool { return w.check.Observe[name].As != models.AsExpect }
	if rule.Condition != models.ExpectsHold(unread...) || rule.Match != "" || rule.Given != "" || slices.ContainsFunc(unread, isOther) {
		return w.beforeReading(unread...) + w.health() + "await expect(async () => {\n" + js.Indent(w.conclusion()) + "}).toPass({ timeout: 5000 });\n"
	}
	code := w.health()
	if len(w.Project.Overlays) > 0 {
		code = w.beforeReading(unread...) + code
	}
	for _, name := range unread {
		code += "await " + w.expectation(w.check.Observe[name]) + ";\n"
	}
	return code
}

// conclusion reads what no step has read, makes sure that the rule applies, and holds the page to it.
func (w *testWriter) conclusion() string {
	var code strings.Builder
	for _, name := range w.unread() {
		code.WriteString(w.observe(name))
	}
	for _, fact := range facts {
		if w.readsBuiltIn(fact.name) {
			fmt.Fprintf(&code, "seen.%s = %s;\n", fact.name, fact.value)
		}
	}
	if w.readsBuiltIn("step_ms") {
		w.fail(errors.New("step_ms has no translation, since Playwright cannot tell when a page has settled; keep this finding for referee check"))
	}
	for _, kind := range models.SignalKinds() {
		if w.readsBuiltIn(string(kind)) && !slices.ContainsFunc(facts, func(known fact) bool { return known.name == string(kind) }) {
			w.fail(fmt.Errorf("%s has no translation, since only a replay looks for them; keep this finding for referee check", kind))
		}
	}
	if slices.ContainsFunc(w.conditions(), (*condition.Condition).OrdersTexts) {
		w.fail(errors.New("the order of texts has no translation, since Referee accepts several; keep this finding for referee check"))
	}
	rule := w.check.Rule
	if rule.Match != "" {
		fmt.Fprintf(&code, "expect(fitsPattern(%s, decodeURIComponent(new URL(page.url()).pathname)), %s + page.url()).toBe(true);\n",
			js.String(rule.Match), js.String("The rule is about "+rule.Match+", and the steps ended on "))
	}
	if rule.Given != "" {
		code.WriteString(w.assertion(rule.Given, "The rule applies only when "))
	}
	return code.String() + w.assertion(rule.Condition, "Should hold: ")
}

// readAt returns the index of the last step that reads an observation, or the number of steps if none does.
func (w *testWriter) readAt(name string) int {
	for i, step := range slices.Backward(w.check.Bundle.Steps) {
		if step.Action == models.ActionObserve && step.Name == name {
			return i
		}
	}
	return len(w.check.Bundle.Steps)
}

// lookouts starts to watch for what may appear during a step, if no other acts before the reading.
func (w *testWriter) lookouts(step int) string {
	acts := func(step models.Step) bool { return step.Action.Spec().Effect != models.EffectNone }
	steps := w.check.Bundle.Steps
	call := "await lookOut"
	switch action := steps[step].Action; {
	case action == models.ActionTab, action == models.ActionAccount:
		// These turn to another page, which is read as it is.
		return ""
	case action.Navigates():
		call = "lookOutOnNextPage"
	}
	var code strings.Builder
	for _, name := range slices.Sorted(maps.Keys(w.check.Observe)) {
		observation, read := w.check.Observe[name], w.readAt(name)
		if observation.As == models.AsAppeared && step < read && acts(steps[step]) && !slices.ContainsFunc(steps[step+1:read], acts) {
			fmt.Fprintf(&code, "%s(visit, %s, page, async () => %s);\n", call, js.String(name), w.locator(observation.Selector, finding{mayBeAbsent: true}))
		}
	}
	return code.String()
}

func (w *testWriter) assertion(source, lead string) string {
	compiled, err := condition.Compile(source, w.check.Variables())
	if err != nil {
		w.fail(err)
		return ""
	}
	translated, err := compiled.JavaScript()
	w.fail(err)
	return fmt.Sprintf("expect(%s, %s + JSON.stringify(seen)).toBe(true);\n", translated, js.String(lead+source+"\nSeen: "))
}

// conditions are the rule's condition and its given. One that does not compile fails in assertion.
func (w *testWriter) conditions() []*condition.Condition {
	var all []*condition.Condition
	for _, source := range []string{w.check.Rule.Condition, w.check.Rule.Given} {
		if compiled, err := condition.Compile(source, w.check.Variables()); err == nil {
			all = append(all, compiled)
		}
	}
	return all
}

// readsBuiltIn reports whether a condition uses a name that no observation or fresh value hides.
func (w *testWriter) readsBuiltIn(name string) bool {
	_, hidden := w.check.Variables()[name]
	return !hidden && slices.ContainsFunc(w.conditions(), func(c *condition.Condition) bool { return c.Reads(name) })
}

func (w *testWriter) observe(name string) string {
	observation := w.check.Observe[name]
	if observation.As == models.AsExpect {
		return fmt.Sprintf("seen.%s = await %s.then(() => %s, error => error.message);\n", name, w.expectation(observation), js.String(models.AsExpected))
	}
	var attribute string
	if observation.Attribute != "" {
		attribute = js.String(observation.Attribute)
	}
	what := arguments(w.locator(observation.Selector, finding{mayBeAbsent: true}), attribute)
	var value string
	//exhaustive:enforce
	switch observation.As {
	case models.AsNumber:
		value = "readNumber(" + what + ")"
	case models.AsNumbers:
		value = "readNumbers(" + what + ")"
	case models.AsText, models.AsTexts, models.AsValue, models.AsCount, models.AsVisible, models.AsEnabled, models.AsChecked, models.AsBox:
		value = "readAs(" + arguments(js.String(string(observation.As)), what) + ")"
	case models.AsAppeared:
		value = "hasAppeared(" + arguments("visit", js.String(name), what) + ")"
	case models.AsExpect:
	case models.AsDates:
		w.fail(fmt.Errorf("the observation %s reads dates, which has no translation; read texts, or an attribute such as datetime", name))
	}
	return fmt.Sprintf("seen.%s = await %s;\n", name, value)
}
