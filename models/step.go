package models

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"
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
)

// Navigates reports whether the action loads a page by itself.
func (a Action) Navigates() bool {
	return a == ActionGoto || a == ActionReload || a == ActionBack || a == ActionForward
}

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
	TimeoutMS int          `json:"timeout_ms,omitempty"`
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
		Value  *string  `json:"value,omitempty"`
		X      *float64 `json:"x,omitempty"`
		Y      *float64 `json:"y,omitempty"`
		Accept *bool    `json:"accept,omitempty"`
		Index  *int     `json:"index,omitempty"`
	}{plain: plain(s)}
	if s.Value != "" || s.Action == ActionFill || s.Action == ActionType || s.Action == ActionSelect {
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
	}
	return json.Marshal(written)
}

// Timeout is how long the step may wait for its element or its page.
func (s Step) Timeout() time.Duration {
	switch {
	case s.TimeoutMS > 0:
		return time.Duration(s.TimeoutMS) * time.Millisecond
	case s.Action.Navigates():
		return 30 * time.Second
	default:
		return 5 * time.Second
	}
}

// String is the step on one line, for people. It follows the short form where the step has one.
func (s Step) String() string {
	words := []string{string(s.Action)}
	for _, word := range append([]string{s.URL, s.Selector}, s.details()...) {
		if word != "" {
			words = append(words, word)
		}
	}
	return strings.Join(words, " ")
}

func (s Step) details() []string {
	switch s.Action {
	case ActionFill, ActionType, ActionSelect:
		return []string{strconv.Quote(s.Value)}
	case ActionClick, ActionDblclick:
		if how := strings.TrimSpace(strings.Join(s.Modifiers, "+") + " " + s.Button); how != "" {
			return []string{"(" + how + ")"}
		}
	case ActionPress:
		if s.Selector != "" {
			return []string{strconv.Quote(s.Key)}
		}
		return []string{s.Key}
	case ActionScroll:
		if s.Selector == "" || s.X != 0 || s.Y != 0 {
			return []string{fmt.Sprintf("to %g, %g", s.X, s.Y)}
		}
	case ActionDrag:
		return []string{"to", s.To}
	case ActionUpload:
		names := make([]string, len(s.Files))
		for i, file := range s.Files {
			names[i] = strconv.Quote(file.Name)
		}
		return names
	case ActionWaitFor:
		if s.State != "" && s.State != ElementVisible {
			return []string{"(" + string(s.State) + ")"}
		}
	case ActionResize:
		return []string{fmt.Sprintf("%dx%d", s.Width, s.Height)}
	case ActionDialog:
		if !s.Accept {
			return []string{"dismiss"}
		}
		if s.Value != "" {
			return []string{"accept", strconv.Quote(s.Value)}
		}
		return []string{"accept"}
	case ActionTab:
		return []string{strconv.Itoa(s.Index)}
	case ActionObserve:
		return []string{s.Name}
	}
	return nil
}
