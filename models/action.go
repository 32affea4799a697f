package models

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Action is what a step does.
type Action string

// The actions of a step.
const (
	ActionGoto     Action = "goto"
	ActionClick    Action = "click"
	ActionDblclick Action = "dblclick"
	ActionHover    Action = "hover"
	ActionCheck    Action = "check"
	ActionUncheck  Action = "uncheck"
	ActionFill     Action = "fill"
	ActionType     Action = "type"
	ActionSelect   Action = "select"
	ActionPress    Action = "press"
	ActionScroll   Action = "scroll"
	ActionDrag     Action = "drag"
	ActionUpload   Action = "upload"
	ActionWaitFor  Action = "wait_for"
	ActionReload   Action = "reload"
	ActionBack     Action = "back"
	ActionForward  Action = "forward"
	ActionResize   Action = "resize"
	ActionDialog   Action = "dialog"
	ActionTab      Action = "tab"
	ActionObserve  Action = "observe"
	ActionRequest  Action = "request"
	ActionAccount  Action = "account"
	ActionExpect   Action = "expect"
	ActionWait     Action = "wait"
)

// Effect is what an action does to the page.
type Effect int

// The effects.
const (
	// EffectInput gives the page input, as a person does.
	EffectInput Effect = iota
	// EffectLoad loads a page.
	EffectLoad
	// EffectView changes what is in view, or waits for it.
	EffectView
	// EffectAside works beside the page, and sends it nothing.
	EffectAside
	// EffectNone only tells the referee something.
	EffectNone
)

// ActionSpec says how an action is written and told. The reader, the schema and the wording all follow it.
type ActionSpec struct {
	Action Action
	Effect Effect
	// Required and Optional are its keys, besides those that every step takes.
	Required, Optional []string
	// Line has the keys that the one-line form fills, in order. It is nil if the action has no such form.
	Line []string
	// Note describes it in the schema, where its name does not.
	Note string
	// Deed tells a step in the past tense. A key in braces stands for that field of the step.
	Deed func(Step) string
	// order tells a step as one would ask a person to do it, likewise. {it} stands for its element.
	order func(Step) string
	// details are the words that follow the URL or the selector when the step is shown on one line.
	details func(Step) []string
}

var actionSpecs = []ActionSpec{
	{Action: ActionGoto, Effect: EffectLoad, Required: keys("url"), Line: keys("url"), Deed: always("opened {url}"),
		order: always("Open {url}")},
	{Action: ActionClick, Required: keys("selector"), Optional: keys("button modifiers position"), Line: keys("selector"),
		Deed: always("clicked {selector}"), details: clickDetails,
		order: always("Click {it}")},
	{Action: ActionDblclick, Required: keys("selector"), Optional: keys("button modifiers position"), Line: keys("selector"),
		Deed: always("double-clicked {selector}"), details: clickDetails,
		order: always("Double-click {it}")},
	{Action: ActionHover, Required: keys("selector"), Line: keys("selector"), Deed: always("hovered over {selector}"),
		order: always("Point at {it}")},
	{Action: ActionCheck, Required: keys("selector"), Line: keys("selector"), Deed: always("ticked {selector}"),
		order: always("Tick {it}")},
	{Action: ActionUncheck, Required: keys("selector"), Line: keys("selector"), Deed: always("unticked {selector}"),
		order: always("Untick {it}")},
	{Action: ActionFill, Required: keys("selector value"), Line: keys("selector value"),
		Deed: always("filled {selector} with {value}"), details: quotedValue,
		order: either(func(s Step) bool { return s.Value == "" }, "Empty {it}", "Enter {value} in {it}")},
	{Action: ActionType, Required: keys("selector value"), Line: keys("selector value"),
		Deed: always("typed {value} into {selector}"), details: quotedValue,
		order: always("Type {value} into {it}")},
	{Action: ActionSelect, Required: keys("value"), Optional: keys("selector"), Line: keys("selector value"),
		Note: "Chooses by label, then by value. With no selector, in the control last clicked.",
		Deed: always("chose {value}"), details: quotedValue,
		order: either(hasNoSelector, "Choose {value}", "Choose {value} in {it}")},
	{Action: ActionPress, Required: keys("key"), Optional: keys("selector"), Line: keys("selector key"),
		Deed: always("pressed {key}"), details: pressDetails,
		order: either(hasNoSelector, "Press {key}", "Press {key} in {it}")},
	{Action: ActionScroll, Effect: EffectView, Optional: keys("selector x y"), Line: keys("selector"),
		Note: "Takes a selector, or x and y.", details: scrollDetails,
		Deed:  either(hasNoSelector, "scrolled the page", "scrolled to {selector}"),
		order: either(hasNoSelector, "Scroll the page", "Scroll to {it}")},
	{Action: ActionDrag, Required: keys("selector to"),
		Deed: always("dragged {selector} to {to}"), details: func(s Step) []string { return []string{"to", s.To} },
		order: always("Drag {it}")},
	{Action: ActionUpload, Required: keys("selector files"), Note: "On a file field, or on a button that opens the file chooser.",
		Deed: always("uploaded {files}"), details: fileNames,
		order: always("Upload {files}")},
	{Action: ActionWaitFor, Effect: EffectView, Required: keys("selector"), Optional: keys("state"), Line: keys("selector state"),
		Deed: either(Step.WaitsForAbsence, "waited for {selector} to go", "waited for {selector}"), details: waitDetails,
		order: either(Step.WaitsForAbsence, "Wait for {it} to go", "Wait for {it}")},
	{Action: ActionReload, Effect: EffectLoad, Line: []string{}, Deed: always("reloaded the page"),
		order: always("Reload the page")},
	{Action: ActionBack, Effect: EffectLoad, Line: []string{}, Deed: always("went back"),
		order: always("Go back")},
	{Action: ActionForward, Effect: EffectLoad, Line: []string{}, Deed: always("went forward"),
		order: always("Go forward")},
	{Action: ActionResize, Effect: EffectView, Required: keys("width height"), Deed: always("resized the window to {width}×{height}"),
		details: func(s Step) []string { return []string{fmt.Sprintf("%dx%d", s.Width, s.Height)} },
		order:   always("Resize the window")},
	{Action: ActionDialog, Effect: EffectNone, Required: keys("accept"), Optional: keys("value"),
		Note: "How to answer the next dialog.", details: dialogDetails,
		Deed:  either(func(s Step) bool { return s.Accept }, "got ready to accept a dialog", "got ready to dismiss a dialog"),
		order: either(func(s Step) bool { return s.Accept }, "Accept the next dialog", "Dismiss the next dialog")},
	{Action: ActionTab, Effect: EffectAside, Required: keys("index"), Line: keys("index"), Note: "Switches to a tab. The first is 0.",
		Deed: always("switched to tab {index}"), details: func(s Step) []string { return []string{strconv.Itoa(s.Index)} },
		order: always("Switch to another tab")},
	{Action: ActionObserve, Effect: EffectNone, Required: keys("name"), Line: keys("name"),
		Note: "Reads an observation now instead of at the end.", Deed: always("read {name}"), details: stepName,
		order: always("Note {name}")},
	{Action: ActionRequest, Effect: EffectAside, Required: keys("url"), Optional: keys("method headers body"), Line: keys("url"),
		Note: "Calls the site with the attempt's cookies. The call appears in requests.", Deed: always("sent {method} {url}"),
		details: func(s Step) []string { return []string{"(" + s.HTTPMethod() + ")"} },
		order:   always("Call {url}")},
	{Action: ActionAccount, Effect: EffectAside, Required: keys("name"), Line: keys("name"),
		Note: "Goes on as another of the project's accounts, in a browser of its own.", Deed: always("went on as {name}"), details: stepName,
		order: always("Go on as {name}")},
	{Action: ActionExpect, Effect: EffectNone, Required: keys("matcher"), Optional: keys("selector"),
		Note:  "Playwright's expect, of the selector or else of the page. It must hold, or the attempt is blocked. Those at the end of a bundle with no rule and no condition are its condition.",
		Deed:  always("made sure of {expect}"),
		order: either(hasNoSelector, "Check the page", "Check {it}")},
	{Action: ActionWait, Effect: EffectView, Required: keys("duration_ms"), Line: keys("duration_ms"), Note: "Waits for a time, such as for a slow timer.",
		Deed: always("waited {duration} ms"), details: func(s Step) []string { return []string{strconv.Itoa(s.DurationMS)} },
		order: always("Wait")},
}

// Actions lists every action with its spec.
func Actions() []ActionSpec { return slices.Clone(actionSpecs) }

// Spec returns the action's row of the table, or the zero ActionSpec.
func (a Action) Spec() ActionSpec {
	for _, spec := range actionSpecs {
		if spec.Action == a {
			return spec
		}
	}
	return ActionSpec{}
}

// Navigates reports whether the action loads a page by itself.
func (a Action) Navigates() bool { return a.Spec().Effect == EffectLoad }

// Keys lists every key that a step of this action may have.
func (s ActionSpec) Keys() []string {
	return slices.Concat(keys("action timeout_ms optional"), s.Required, s.Optional)
}

// Needs reports whether a step of this action must have the key.
func (s ActionSpec) Needs(key string) bool { return slices.Contains(s.Required, key) }

func keys(names string) []string { return strings.Fields(names) }

func always(deed string) func(Step) string { return func(Step) string { return deed } }

func either(test func(Step) bool, yes, no string) func(Step) string {
	return func(s Step) string {
		if test(s) {
			return yes
		}
		return no
	}
}

func hasNoSelector(s Step) bool { return s.Selector == "" }
