package models

import (
	"maps"
	"slices"
	"strings"
)

// FreshKind is the shape of a value that no other attempt has had.
type FreshKind string

// The kinds of fresh value.
const (
	FreshWord   FreshKind = "word"
	FreshEmail  FreshKind = "email"
	FreshNumber FreshKind = "number"
)

// Fresh names the values that each attempt makes up anew. Steps and observations write them as {{name}}.
type Fresh map[string]FreshKind

// Beside returns observations together with the fresh names, each as the reading that gives its kind of value.
func (f Fresh) Beside(observe Observations) Observations {
	all := Observations{}
	maps.Copy(all, observe)
	for name, kind := range f {
		all[name] = Observation{As: AsText}
		if kind == FreshNumber {
			all[name] = Observation{As: AsNumber}
		}
	}
	return all
}

// Variables is all that the check's condition may name, besides the built-in names.
func (c Check) Variables() Observations { return c.Bundle.Fresh.Beside(c.Observe) }

// WithFresh returns the check with each {{name}} replaced by its value.
func (c Check) WithFresh(fresh Values) Check {
	if len(fresh) == 0 {
		return c
	}
	var pairs []string
	for name, value := range fresh {
		pairs = append(pairs, placeholder(name), value.Plain())
	}
	fill := strings.NewReplacer(pairs...).Replace
	c.Bundle.Steps, c.Bundle.Cleanup = rewriteSteps(c.Bundle.Steps, fill), rewriteSteps(c.Bundle.Cleanup, fill)
	c.Observe = maps.Clone(c.Observe)
	for name, observation := range c.Observe {
		observation.Selector, observation.Matcher = fill(observation.Selector), fill(observation.Matcher)
		c.Observe[name] = observation
	}
	return c
}

func rewriteSteps(steps []Step, rewrite func(string) string) []Step {
	steps = slices.Clone(steps)
	for i, s := range steps {
		s.URL, s.Selector, s.To, s.Value, s.Body = rewrite(s.URL), rewrite(s.Selector), rewrite(s.To), rewrite(s.Value), rewrite(s.Body)
		s.Matcher, s.Headers = rewrite(s.Matcher), maps.Clone(s.Headers)
		for name, value := range s.Headers {
			s.Headers[name] = rewrite(value)
		}
		steps[i] = s
	}
	return steps
}

func placeholder(name string) string { return "{{" + name + "}}" }

// Placeholders returns the function that puts {{name}} back where a text holds one of the values.
func (fresh Values) Placeholders() func(string) string {
	var pairs []string
	for name, value := range fresh {
		// An address in a URL has its @ escaped.
		pairs = append(pairs, value.Plain(), placeholder(name), strings.ReplaceAll(value.Plain(), "@", "%40"), placeholder(name))
	}
	return strings.NewReplacer(pairs...).Replace
}

// Comparable returns the attempt with {{name}} in place of its fresh values, so that it can be held against another.
func (a Attempt) Comparable() Attempt {
	if len(a.Fresh) == 0 {
		return a
	}
	restore := a.Fresh.Placeholders()
	a.URL, a.Title = restore(a.URL), restore(a.Title)
	a.Observed, a.Signals = a.Observed.Rewritten(restore), slices.Clone(a.Signals)
	for i, signal := range a.Signals {
		a.Signals[i].Text, a.Signals[i].URL, a.Signals[i].Subject = restore(signal.Text), restore(signal.URL), restore(signal.Subject)
	}
	return a
}
