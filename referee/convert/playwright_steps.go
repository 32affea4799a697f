package convert

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"

	"referee/models"
	"referee/referee/js"
	"referee/referee/keys"
)

// texts are the parts of a step that come as code, since a login's are secrets.
type texts struct {
	value, address, body string
	headers              map[string]string
}

func (w *testWriter) textsOf(step models.Step) texts {
	given := texts{value: w.literal(step.Value), address: w.literal(w.portable(step.URL)), body: w.literal(step.Body), headers: map[string]string{}}
	for name, value := range step.Headers {
		given.headers[name] = w.literal(value)
	}
	return given
}

func (w *testWriter) step(step models.Step, given texts) string {
	code := w.statement(step, given)
	if !step.Optional || step.Selector == "" {
		return code
	}
	how := findingFor(step)
	how.mayBeAbsent = true
	return "await visit.settled();\nif (await " + w.locator(step.Selector, how) + ".count()) {\n" + js.Indent(code) + "}\n"
}

func (w *testWriter) statement(step models.Step, given texts) string {
	switch step.Action {
	case models.ActionObserve:
		return w.beforeReading(step.Name) + w.observe(step.Name)
	case models.ActionExpect:
		return "await " + w.expectation(step.Expectation()) + ";\n"
	case models.ActionDialog:
		answer := []string{fmt.Sprintf("accept: %t", step.Accept)}
		if step.Value != "" {
			answer = append(answer, "value: "+given.value)
		}
		return "visit.answerNextDialog(" + object(answer) + ");\n"
	case models.ActionTab:
		return fmt.Sprintf("page = await visit.tab(page, %d);\n", step.Index)
	case models.ActionAccount:
		w.session = w.sessionOf(step.Name)
		return "page = await switchAccount(page, " + js.String(step.Name) + ");\n"
	default:
		return "await visit.step(" + w.despiteOverlays(step, w.action(step, given)) + ");\n"
	}
}

// despiteOverlays has the project's overlays put away for an action on the page.
func (w *testWriter) despiteOverlays(step models.Step, action string) string {
	if len(w.Project.Overlays) == 0 || step.Selector == "" && step.Action != models.ActionPress {
		return action
	}
	aim := "page.locator(':focus')"
	if step.Selector != "" {
		how := findingFor(step)
		how.mayBeAbsent = true
		aim = w.locator(step.Selector, how)
	}
	return "despiteOverlays(" + arguments("visit", "overlays", aim, "async () => "+action) + ")"
}

func (w *testWriter) action(step models.Step, given texts) string {
	target, value := "", given.value
	if step.Selector != "" {
		target = w.locator(step.Selector, findingFor(step))
	}
	//exhaustive:enforce
	switch step.Action {
	case models.ActionGoto:
		return "openPage(" + arguments("page", given.address, object(w.allowedAnswers())) + ")"
	case models.ActionRequest:
		return "sendRequest(" + arguments("visit", "page", given.address, requestOptions(step, given)) + ")"
	case models.ActionReload:
		return "page.reload()"
	case models.ActionBack:
		return "page.goBack()"
	case models.ActionForward:
		return "page.goForward()"
	case models.ActionResize:
		return fmt.Sprintf("page.setViewportSize({ width: %d, height: %d })", step.Width, step.Height)
	case models.ActionClick, models.ActionDblclick:
		w.session.clicked = step
		return target + "." + string(step.Action) + "(" + clickOptions(step) + ")"
	case models.ActionHover:
		return target + ".hover()"
	case models.ActionCheck, models.ActionUncheck:
		return fmt.Sprintf("setTicked(%s, %t)", target, step.Action == models.ActionCheck)
	case models.ActionFill:
		return "fillIn(" + arguments(target, value) + ")"
	case models.ActionType:
		return "typeInto(" + arguments(target, value) + ")"
	case models.ActionSelect:
		return w.choose(step, target, value)
	case models.ActionPress:
		return cmp.Or(target, "page.keyboard") + ".press(" + w.chord(step.Key) + ")"
	case models.ActionScroll:
		if target != "" {
			return target + ".evaluate(element => element.scrollIntoView({ block: 'center', behavior: 'instant' }))"
		}
		return fmt.Sprintf("page.evaluate(() => scrollTo({ left: %g, top: %g, behavior: 'instant' }))", step.X, step.Y)
	case models.ActionDrag:
		return "dragSlowly(" + arguments(target, w.locator(step.To, finding{visibleOnly: true})) + ")"
	case models.ActionUpload:
		return "uploadFiles(" + arguments(target, files(step.Files)) + ")"
	case models.ActionWaitFor:
		return target + ".first().waitFor({ state: " + js.String(string(cmp.Or(step.State, models.ElementVisible))) + " })"
	case models.ActionWait:
		return fmt.Sprintf("page.waitForTimeout(%d)", step.DurationMS)
	case models.ActionObserve, models.ActionExpect, models.ActionDialog, models.ActionTab, models.ActionAccount:
		// These are statements.
	}
	w.fail(fmt.Errorf("the action %s has no translation", step.Action))
	return ""
}

// allowedAnswers says which errors a goto may answer with, because the check is about them.
func (w *testWriter) allowedAnswers() []string {
	var allowed []string
	ownCondition, aboutStatus := w.check.Rule.TakesAnyCondition(), w.readsBuiltIn("status") && !w.check.Rule.IsBuiltInUniversal()
	if aboutStatus {
		allowed = append(allowed, "refusals: true")
	}
	if ownCondition || aboutStatus {
		allowed = append(allowed, "clientErrors: true")
	}
	if ownCondition || w.readsBuiltIn("status") || w.readsBuiltIn(string(models.SignalServerError)) {
		allowed = append(allowed, "serverErrors: true")
	}
	return allowed
}

func requestOptions(step models.Step, given texts) string {
	options := []string{"method: " + js.String(step.HTTPMethod())}
	if len(given.headers) > 0 {
		options = append(options, "headers: "+mapping(given.headers))
	}
	if step.Body != "" {
		options = append(options, "body: "+given.body)
	}
	return object(options)
}

func findingFor(step models.Step) finding {
	hiddenToo := step.Action == models.ActionUpload || step.State == models.ElementAttached || step.State == models.ElementDetached
	// A restyled box is hidden behind its label.
	ticks := step.Action == models.ActionCheck || step.Action == models.ActionUncheck
	return finding{visibleOnly: !hiddenToo && !ticks, hiddenToo: hiddenToo, mayBeAbsent: step.WaitsForAbsence()}
}

func clickOptions(step models.Step) string {
	var options []string
	if step.Button != "" {
		options = append(options, "button: "+js.String(step.Button))
	}
	if len(step.Modifiers) > 0 {
		options = append(options, "modifiers: "+js.Strings(step.Modifiers))
	}
	if step.Position != nil {
		options = append(options, fmt.Sprintf("position: { x: %g, y: %g }", step.Position.X, step.Position.Y))
	}
	return object(options)
}

func (w *testWriter) choose(step models.Step, target, value string) string {
	if step.Selector != "" {
		w.session.clicked = step
		return "chooseOption(" + arguments(target, value) + ")"
	}
	clicked := w.session.clicked
	if clicked.Optional {
		w.fail(errors.New("a select step has no selector, and the click before it is optional; give it the selector of its control"))
		return ""
	}
	if clicked.Selector == "" {
		w.fail(errors.New("a select step has no selector, and no click comes before it; give it the selector of its control"))
		return ""
	}
	return "chooseOption(" + arguments(w.locator(clicked.Selector, finding{visibleOnly: true, mayBeAbsent: true}), value, "{ isOpen: true }") + ")"
}

// chord spells keys as Playwright does, which knows no ctrl or esc.
func (w *testWriter) chord(text string) string {
	chord, err := keys.Parse(text)
	w.fail(err)
	names := make([]string, len(chord))
	for i, key := range chord {
		if names[i] = key.Name; key.Code == "" {
			w.fail(fmt.Errorf("no key of Playwright's keyboard is %q; use a type step", key.Name))
		}
	}
	return js.String(strings.Join(names, "+"))
}

func files(uploaded []models.File) string {
	written := make([]string, len(uploaded))
	for i, file := range uploaded {
		written[i] = fmt.Sprintf("{ name: %s, buffer: Buffer.from('%s', 'base64') }", js.String(file.Name), base64.StdEncoding.EncodeToString(file.Content))
	}
	return "[" + arguments(written...) + "]"
}
