package models

import "encoding/json"

// Bundle is a finding as its finder reports it: how to get there, what to read, and what should hold.
// Its JSON form is itself a valid bundle.
type Bundle struct {
	Title       string       `json:"title"`
	Source      string       `json:"source,omitempty"`
	Description string       `json:"description,omitempty"`
	Setup       Setup        `json:"setup,omitzero"`
	Steps       []Step       `json:"steps"`
	Observe     Observations `json:"observe,omitempty"`
	Condition   string       `json:"condition,omitempty"`
	Rule        string       `json:"rule,omitempty"`
	// Observed is what the finder says it saw.
	Observed Values `json:"observed,omitempty"`
	Claims
	// Extensions holds the keys that start with "x-", untouched.
	Extensions map[string]json.RawMessage `json:"-"`
}

// Claims are the finder's opinion of its own finding. They are kept, and change nothing.
type Claims struct {
	Confidence json.RawMessage `json:"confidence,omitempty"`
	Oracle     json.RawMessage `json:"oracle,omitempty"`
	Severity   json.RawMessage `json:"severity,omitempty"`
}

// Check is a bundle bound to its project, ready to be replayed.
type Check struct {
	Bundle Bundle `json:"bundle"`
	// Rule judges the bundle. For a bundle with its own condition it is the rule agent:SOURCE.
	Rule Rule `json:"rule"`
	// Observe is everything that a replay reads: the bundle's own observations, and those of the rule and the
	// project that the condition, its given or an observe step names.
	Observe Observations `json:"observe,omitempty"`
}
