package models

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// LargestRecording is the size in bytes of the largest trace that can be imported.
const LargestRecording = 100 << 20

// Bundle is a finding as its finder reports it: how to get there, what to read, and what should hold.
// Its JSON form is itself a valid bundle.
type Bundle struct {
	Title       string `json:"title"`
	Source      string `json:"source,omitempty"`
	Description string `json:"description,omitempty"`
	Setup       Setup  `json:"setup,omitzero"`
	Steps       []Step `json:"steps"`
	// Cleanup runs after each attempt's reading, and never changes its result.
	Cleanup   []Step       `json:"cleanup,omitempty"`
	Fresh     Fresh        `json:"fresh,omitempty"`
	Observe   Observations `json:"observe,omitempty"`
	Condition string       `json:"condition,omitempty"`
	Rule      string       `json:"rule,omitempty"`
	// Observed is what the finder says it saw.
	Observed Values `json:"observed,omitempty"`
	Claims
	// Extensions holds the keys that start with "x-", untouched.
	Extensions map[string]json.RawMessage `json:"-"`
}

// Accounts lists the accounts that the bundle uses, in the order of their names.
func (b Bundle) Accounts() []string {
	var accounts []string
	if b.Setup.Account != "" {
		accounts = append(accounts, b.Setup.Account)
	}
	for _, step := range slices.Concat(b.Steps, b.Cleanup) {
		if step.Action == ActionAccount {
			accounts = append(accounts, step.Name)
		}
	}
	slices.Sort(accounts)
	return slices.Compact(accounts)
}

// IsExtension reports whether a key belongs to the finder's own tools.
func IsExtension(key string) bool {
	return strings.HasPrefix(key, "x-") || strings.HasPrefix(key, "X-")
}

// MarshalJSON writes the extensions beside the bundle's own keys.
func (b Bundle) MarshalJSON() ([]byte, error) {
	type plain Bundle
	own, err := json.Marshal(plain(b))
	if err != nil || len(b.Extensions) == 0 {
		return own, err
	}
	extensions, err := json.Marshal(b.Extensions)
	if err != nil {
		return nil, err
	}
	own[len(own)-1] = ','
	return append(own, extensions[1:]...), nil
}

// UnmarshalJSON reads what MarshalJSON wrote. It validates nothing: input from outside goes through package bundle.
func (b *Bundle) UnmarshalJSON(data []byte) error {
	type plain Bundle
	if err := json.Unmarshal(data, (*plain)(b)); err != nil {
		return err
	}
	var keys map[string]json.RawMessage
	if err := json.Unmarshal(data, &keys); err != nil {
		return err
	}
	maps.DeleteFunc(keys, func(key string, _ json.RawMessage) bool { return !IsExtension(key) })
	if len(keys) > 0 {
		b.Extensions = keys
	}
	return nil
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
	// Environment is the one that the bundle's base URL belongs to. It is empty for the default one.
	Environment string `json:"environment,omitempty"`
	// Claimed is set once the referee's own evidence has backed the finding. Rule is then the backing rule.
	Claimed *Claimed `json:"claimed,omitempty"`
}
