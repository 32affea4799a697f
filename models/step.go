package models

import (
	"cmp"
	"encoding/json"
	"time"
)

// ElementState is what a wait_for step waits for. Empty means visible.
type ElementState string

// The states of an element.
const (
	ElementVisible  ElementState = "visible"
	ElementHidden   ElementState = "hidden"
	ElementAttached ElementState = "attached"
	ElementDetached ElementState = "detached"
)

// Step is one thing that a person does in the browser. Each action uses a few of the fields.
type Step struct {
	Action   Action `json:"action"`
	URL      string `json:"url,omitempty"`
	Selector string `json:"selector,omitempty"`
	Value    string `json:"value,omitempty"`
	Key      string `json:"key,omitempty"`
	// Button is left (also when empty), right or middle.
	Button string `json:"button,omitempty"`
	// Modifiers are any of Alt, Control, Meta, Shift and ControlOrMeta.
	Modifiers []string     `json:"modifiers,omitempty"`
	X         float64      `json:"x,omitempty"`
	Y         float64      `json:"y,omitempty"`
	To        string       `json:"to,omitempty"`
	Files     []File       `json:"files,omitempty"`
	State     ElementState `json:"state,omitempty"`
	Width     int          `json:"width,omitempty"`
	Height    int          `json:"height,omitempty"`
	Accept    bool         `json:"accept,omitempty"`
	Index     int          `json:"index,omitempty"`
	Name      string       `json:"name,omitempty"`
	// Position is where to click, from the element's top left corner. Without one, a click goes to its middle.
	Position *Point `json:"position,omitempty"`
	// Method, Headers and Body are those of a request.
	Method  string            `json:"method,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
	Body    string            `json:"body,omitempty"`
	// Matcher is what follows an expect, such as not.toHaveText('0').
	Matcher    string `json:"matcher,omitempty"`
	DurationMS int    `json:"duration_ms,omitempty"`
	// Optional skips the step if its selector has no match on the settled page.
	Optional  bool `json:"optional,omitempty"`
	TimeoutMS int  `json:"timeout_ms,omitempty"`
}

// LongestWaitMS is the longest that a wait step may be.
const LongestWaitMS = 10_000

// Point is a place in CSS pixels.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// File is what an upload step hands to the page. Its content is base64 in JSON.
type File struct {
	Name    string `json:"name"`
	Content []byte `json:"content"`
}

// MarshalJSON keeps the zero values that mean something to the action, such as the empty text of a fill.
func (s Step) MarshalJSON() ([]byte, error) {
	type plain Step
	written := struct {
		plain
		Value      *string  `json:"value,omitempty"`
		X          *float64 `json:"x,omitempty"`
		Y          *float64 `json:"y,omitempty"`
		Accept     *bool    `json:"accept,omitempty"`
		Index      *int     `json:"index,omitempty"`
		DurationMS *int     `json:"duration_ms,omitempty"`
	}{plain: plain(s)}
	if s.Value != "" || s.Action.Spec().Needs("value") {
		written.Value = &s.Value
	}
	if s.X != 0 || s.Y != 0 || s.Action == ActionScroll && s.Selector == "" {
		written.X, written.Y = &s.X, &s.Y
	}
	switch s.Action {
	case ActionDialog:
		written.Accept = &s.Accept
	case ActionTab:
		written.Index = &s.Index
	case ActionWait:
		written.DurationMS = &s.DurationMS
	}
	return json.Marshal(written)
}

// Timeout is how long the step may wait for its element or its page.
func (s Step) Timeout() time.Duration {
	switch {
	case s.TimeoutMS > 0:
		return time.Duration(s.TimeoutMS) * time.Millisecond
	case s.Action.Navigates(), s.Action == ActionRequest:
		return 30 * time.Second
	default:
		return 5 * time.Second
	}
}

// HTTPMethod is the method of a request step.
func (s Step) HTTPMethod() string { return cmp.Or(s.Method, "GET") }

// WaitsForAbsence reports whether the step waits for its element to go.
func (s Step) WaitsForAbsence() bool { return s.State == ElementHidden || s.State == ElementDetached }
