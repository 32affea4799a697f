package models

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"
)

// An expect is observed as a text: AsExpected, or what was there instead.
const (
	AsExpected = "as expected"
	NoMatch    = "has no match"
)

// Expectation is an expect step as the observation that it makes.
func (s Step) Expectation() Observation {
	return Observation{Selector: s.Selector, As: AsExpect, Matcher: s.Matcher, TimeoutMS: s.TimeoutMS}
}

// IsOpen reports whether a rule leaves the observation to the project or the bundle.
func (o Observation) IsOpen() bool { return o.Selector == "" && o.Matcher == "" }

// Subject is what an expect is about.
func (o Observation) Subject() string {
	if o.Selector == "" {
		return "page"
	}
	return o.Selector
}

// Code writes an expect as Playwright prints one.
func (o Observation) Code() string { return "expect(" + o.Subject() + ")." + o.Matcher }

// Timeout is how long an expect that fails is tried again.
func (o Observation) Timeout() time.Duration { return Step{TimeoutMS: o.TimeoutMS}.Timeout() }

// ExpectsHold is the condition that the named expects all hold.
func ExpectsHold(names ...string) string {
	tests := make([]string, len(names))
	for i, name := range names {
		tests[i] = name + ` == "` + AsExpected + `"`
	}
	return strings.Join(tests, " && ")
}

var expectTest = regexp.MustCompile(`\w+ == "` + AsExpected + `"`)

// Claim is the check's condition for people, with each expect as it was written.
func (c Check) Claim() string {
	return expectTest.ReplaceAllStringFunc(c.Rule.Condition, func(test string) string {
		name, _, _ := strings.Cut(test, " ")
		if observation := c.Observe[name]; observation.As == AsExpect {
			return observation.Code()
		}
		return test
	})
}

// FailedExpects returns the names of the check's expects that did not hold, in order.
func (c Check) FailedExpects(observed Values) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(observed)), func(name string) bool {
		return c.Observe[name].As != AsExpect || observed[name].Text == AsExpected
	})
}

// WithoutExpects leaves out the values that a verdict has already told in words.
func (c Check) WithoutExpects(observed Values) Values {
	observed = maps.Clone(observed)
	maps.DeleteFunc(observed, func(name string, _ Value) bool { return c.Observe[name].As == AsExpect })
	return observed
}
