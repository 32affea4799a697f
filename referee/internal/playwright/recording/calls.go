package recording

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"referee/models"
	"referee/referee/internal/playwright/script"
	"referee/referee/selector"
)

// params has the parameters of every call that can be a step.
type params struct {
	URL, Selector, Source, Target string
	Value, Text, Key, PromptText  string
	Button                        string
	Modifiers                     []string
	Position                      *models.Point
	ClickCount                    int
	Force, Trial                  bool
	State                         models.ElementState
	Options                       []struct{ ValueOrLabel, Value, Label *string }
	ViewportSize                  struct{ Width, Height int }
	WaitTimeout                   float64
	expectParams
}

func (c *call) name() string { return c.Class + "." + c.Method }

func (c *call) isExpect() bool { return c.name() == "Frame.expect" }

func plain(action models.Action) func(params) (models.Step, error) {
	return func(p params) (models.Step, error) {
		return models.Step{Action: action, URL: p.URL, Value: p.Value + p.Text, Key: p.Key, State: p.State}, nil
	}
}

// stepsOf has the calls that are steps. Their selectors are filled in afterwards.
var stepsOf = map[string]func(params) (models.Step, error){
	"Frame.goto": plain(models.ActionGoto), "Page.reload": plain(models.ActionReload),
	"Page.goBack": plain(models.ActionBack), "Page.goForward": plain(models.ActionForward),
	"Frame.hover": plain(models.ActionHover), "Frame.check": plain(models.ActionCheck), "Frame.uncheck": plain(models.ActionUncheck),
	"Frame.fill": plain(models.ActionFill), "Frame.type": plain(models.ActionType), "Frame.press": plain(models.ActionPress),
	"Frame.dragAndDrop": plain(models.ActionDrag), "Frame.waitForSelector": plain(models.ActionWaitFor),
	"Page.keyboardPress": plain(models.ActionPress), "Page.keyboardType": typeAtFocus, "Page.keyboardInsertText": typeAtFocus,
	"Frame.click": click, "Frame.dblclick": doubleClick, "Frame.selectOption": choose, "Frame.expect": expectStep,
	"Page.setViewportSize": resize, "Frame.waitForTimeout": wait,
}

func typeAtFocus(p params) (models.Step, error) {
	return models.Step{Action: models.ActionType, Selector: script.Focused, Value: p.Text}, nil
}

func doubleClick(p params) (models.Step, error) {
	p.ClickCount = 2
	return click(p)
}

func click(p params) (models.Step, error) {
	step := models.Step{Action: models.ActionClick, Button: p.Button, Modifiers: p.Modifiers, Position: p.Position}
	if p.ClickCount > 2 {
		return models.Step{}, errors.New("a step clicks once or twice")
	}
	if p.ClickCount == 2 {
		step.Action = models.ActionDblclick
	}
	return step, nil
}

func choose(p params) (models.Step, error) {
	if len(p.Options) != 1 || cmp.Or(p.Options[0].ValueOrLabel, p.Options[0].Label, p.Options[0].Value) == nil {
		return models.Step{}, errors.New("a step chooses one option, by its label or its value")
	}
	return models.Step{Action: models.ActionSelect, Value: *cmp.Or(p.Options[0].ValueOrLabel, p.Options[0].Label, p.Options[0].Value)}, nil
}

func resize(p params) (models.Step, error) {
	return models.Step{Action: models.ActionResize, Width: p.ViewportSize.Width, Height: p.ViewportSize.Height}, nil
}

func wait(p params) (models.Step, error) {
	if p.WaitTimeout > models.LongestWaitMS {
		return models.Step{}, fmt.Errorf("a step waits %d ms at most", models.LongestWaitMS)
	}
	return models.Step{Action: models.ActionWait, DurationMS: int(p.WaitTimeout)}, nil
}

var (
	// housekeeping is what Playwright and its MCP server do for themselves, and the waits that settling stands for.
	housekeeping = strings.Fields(`newPage close dispose title consoleMessages pageErrors requests webmcpTools ariaSnapshot snapshotForAI
		resolveSelector __waitInfo__ waitForEventInfo updateSubscription bringToFront scrollIntoViewIfNeeded setDefaultTimeoutNoReply
		setDefaultNavigationTimeoutNoReply setTestIdAttributeName ariaSnapshotJSON`)
	answers = strings.Fields("Request Response Route Tracing Artifact Stream")
	readers = strings.Fields(`textContent innerText innerHTML inputValue getAttribute queryCount querySelector querySelectorAll content
		isVisible isHidden isEnabled isDisabled isChecked isEditable boundingBox screenshot expectScreenshot pdf cookies storageState
		waitForFunction jsonValue fetchResponseBody fetchLog highlight`)
	// asWritten has the names that people know some calls by.
	asWritten = map[string]string{
		"evaluateExpression": "evaluate", "evaluateExpressionHandle": "evaluateHandle", "evalOnSelector": "$eval", "evalOnSelectorAll": "evaluateAll",
		"setNetworkInterceptionPatterns": "route", "setWebSocketInterceptionPatterns": "routeWebSocket", "fetch": "request",
	}
)

// stepper makes steps of a trace's calls.
type stepper struct {
	*Recording
	testID string
	// visit is the browser context that the steps are in. Tabs are its pages, and tab is the one in use.
	visit *context
	tabs  []string
	tab   int
	reads []string
}

func (s *stepper) add(c *call) {
	var p params
	_ = json.Unmarshal(c.Params, &p) // Only the calls that are steps have this shape.
	switch name := cmp.Or(asWritten[c.Method], c.Method); {
	case slices.Contains(housekeeping, c.Method), slices.Contains(answers, c.Class):
	case slices.Contains(readers, c.Method), p.Trial:
		s.reads = addOnce(s.reads, name)
	case c.Class == "Dialog":
		s.answerDialog(c.Method == "accept", p.PromptText)
	case stepsOf[c.name()] == nil:
		s.Lost = addOnce(s.Lost, fmt.Sprintf("%.40s has no meaning as steps", name))
	case c.failed:
		s.warn("A call of %s failed and the visit went on, so it is left out.", name)
	default:
		step, err := s.stepOf(c)
		if err == nil {
			s.Steps = append(s.Steps, step)
		} else if c.isExpect() {
			s.warn("An expect that passed is left out: %v.", err)
		} else {
			s.Lost = addOnce(s.Lost, name+": "+err.Error())
		}
	}
}

func (s *stepper) addFailure(failed *call, runner *context) {
	switch {
	case failed != nil && failed.isExpect():
		if step, err := s.stepOf(failed); err != nil {
			s.NoClaim = "the expect that failed cannot be replayed: " + err.Error()
		} else {
			s.Claims, s.ClaimFailed = []Step{step}, true
		}
	case failed != nil:
		s.NoClaim = fmt.Sprintf("the test failed in its call of %.40s, and not in an expect", cmp.Or(asWritten[failed.Method], failed.Method))
		s.warn("The call of %.40s that failed is left out.", cmp.Or(asWritten[failed.Method], failed.Method))
	case len(runner.errors) > 0:
		s.NoClaim = "the test failed on a plain value, and not in an expect of the page or of a locator"
	default:
		s.NoClaim = "no expect failed in this trace"
	}
}

func (s *stepper) stepOf(c *call) (Step, error) {
	var p params
	if err := json.Unmarshal(c.Params, &p); err != nil {
		return Step{}, errors.New("its parameters cannot be read")
	}
	made, err := stepsOf[c.name()](p)
	if err != nil {
		return Step{}, err
	}
	step := Step{Step: made, At: c.firstAt}
	if step.Action.Spec().Effect > models.EffectLoad {
		// It may have waited for the page that it is about.
		step.At = c.lastAt
	}
	if recorded := cmp.Or(p.Selector, p.Source); recorded != "" && !p.isOfPage() {
		if step.Selector, err = s.locatorOf(recorded, c); err != nil {
			return Step{}, err
		}
	}
	if p.Target != "" {
		if step.To, err = s.locatorOf(p.Target, c); err != nil {
			return Step{}, err
		}
	}
	if c.target.isPassword {
		step.Field = FieldPassword
	} else if c.target.known {
		step.Field = FieldPlain
	}
	if p.Force {
		s.warn("A call with force is replayed without it, since a replay acts only where a person could.")
	}
	return step, s.turnTo(c)
}

func (s *stepper) locatorOf(recorded string, c *call) (string, error) {
	rest, byRef := strings.CutPrefix(recorded, refEngine)
	if !byRef {
		return selector.AsLocator(recorded, s.testID), nil
	}
	ref, _, _ := strings.Cut(rest, " ")
	locator, byPlace, err := locatorOfRef(c.tree, ref, c.target.id)
	if byPlace {
		s.warn("Nothing but its place tells the element %.20s from others, so its step counts them: %s.", ref, locator)
	}
	return locator, err
}

// turnTo adds the step that changes to the tab of a call.
func (s *stepper) turnTo(c *call) error {
	if s.visit == nil {
		s.visit, s.tabs = c.in, append([]string{c.PageID}, c.in.popups...)
	}
	if c.in != s.visit {
		return errors.New("it is in a second browser context; a trace may have one, so of several .trace files name one")
	}
	tab := slices.Index(s.tabs, c.PageID)
	switch {
	case c.PageID == "" || s.tabs[0] == "", tab == s.tab:
	case tab < 0:
		return errors.New("it is on a second page that the test opened itself")
	default:
		s.tab, s.Steps = tab, append(s.Steps, Step{Step: models.Step{Action: models.ActionTab, Index: tab}})
	}
	return nil
}
