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

// step writes a step. Its value and its address come as code, since a login's are secrets.
func (w *testWriter) step(step models.Step, value, address string) string {
	switch step.Action {
	case models.ActionObserve:
		return "await visit.settled();\n" + w.observe(step.Name)
	case models.ActionDialog:
		answer := []string{fmt.Sprintf("accept: %t", step.Accept)}
		if step.Value != "" {
			answer = append(answer, "value: "+value)
		}
		return "visit.answerNextDialog(" + object(answer) + ");\n"
	case models.ActionTab:
		return fmt.Sprintf("page = await visit.tab(%d);\n", step.Index)
	default:
		return "await visit.step(" + w.action(step, value, address) + ");\n"
	}
}

func (w *testWriter) action(step models.Step, value, address string) string {
	var target string
	if step.Selector != "" {
		target = w.locator(step.Selector, findingFor(step))
	}
	switch step.Action {
	case models.ActionGoto:
		if w.check.Rule.Oracle == models.OracleAgent || w.reads("status") && !w.check.Rule.IsBuiltInUniversal() {
			return "page.goto(" + address + ")"
		}
		return "openPage(page, " + address + ")"
	case models.ActionReload:
		return "page.reload()"
	case models.ActionBack:
		return "page.goBack()"
	case models.ActionForward:
		return "page.goForward()"
	case models.ActionResize:
		return fmt.Sprintf("page.setViewportSize({ width: %d, height: %d })", step.Width, step.Height)
	case models.ActionClick, models.ActionDblclick:
		w.clicked = step.Selector
		return target + "." + string(step.Action) + "(" + clickOptions(step) + ")"
	case models.ActionHover, models.ActionCheck, models.ActionUncheck:
		return target + "." + string(step.Action) + "()"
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
		return target + ".dragTo(" + w.locator(step.To, finding{visibleOnly: true}) + ")"
	case models.ActionUpload:
		return target + ".setInputFiles(" + files(step.Files) + ")"
	case models.ActionWaitFor:
		return target + ".first().waitFor({ state: " + js.String(string(cmp.Or(step.State, models.ElementVisible))) + " })"
	default:
		w.fail(fmt.Errorf("the action %s has no translation", step.Action))
		return ""
	}
}

func findingFor(step models.Step) finding {
	hiddenToo := step.Action == models.ActionUpload || step.State == models.ElementAttached || step.State == models.ElementDetached
	return finding{visibleOnly: !hiddenToo, hiddenToo: hiddenToo, mayBeAbsent: step.State == models.ElementHidden || step.State == models.ElementDetached}
}

func clickOptions(step models.Step) string {
	var options []string
	if step.Button != "" {
		options = append(options, "button: "+js.String(step.Button))
	}
	if len(step.Modifiers) > 0 {
		options = append(options, "modifiers: "+js.Strings(step.Modifiers))
	}
	return object(options)
}

func (w *testWriter) choose(step models.Step, target, value string) string {
	if step.Selector != "" {
		w.clicked = step.Selector
		return "chooseOption(" + arguments(target, value) + ")"
	}
	if w.clicked == "" {
		w.fail(errors.New("a select step has no selector, and no click comes before it; give it the selector of its control"))
		return ""
	}
	return "chooseOption(" + arguments(w.locator(w.clicked, finding{visibleOnly: true, mayBeAbsent: true}), value, "{ isOpen: true }") + ")"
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
