package gate

import (
	"maps"
	"slices"

	"referee/models"
)

// Claims returns a fingerprint for each thing that the finder gave a value for: one element, after these steps, in
// this setup.
func (s Subject) Claims() []models.Fingerprint {
	var prints []models.Fingerprint
	for _, name := range s.claimed() {
		prints = append(prints, fingerprint("claim", s.exactWay(), s.observable(name)))
	}
	return prints
}

// Disagreement finds a thing that two finders give different values for, and returns the name that each has for it.
func (s Subject) Disagreement(check models.Check) (ours, theirs string, found bool) {
	s.Check = s.Check.Unbacked()
	other := Subject{s.Project, check.Unbacked()}
	if s.exactWay() != other.exactWay() {
		return "", "", false
	}
	for _, ours := range s.claimed() {
		for _, theirs := range other.claimed() {
			if s.observable(ours) == other.observable(theirs) && !SameValue(s.Check.Bundle.Observed[ours], check.Bundle.Observed[theirs]) {
				return ours, theirs, true
			}
		}
	}
	return "", "", false
}

func (s Subject) claimed() []string {
	if len(s.Check.Bundle.Fresh) > 0 {
		return nil // Each finder had values of its own, so no two saw the same thing.
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.Check.Bundle.Observed)), func(name string) bool {
		return s.Check.Observe[name].IsOpen()
	})
}

// SameValue compares values as a person sees them. A finder may have copied white space from the markup.
func SameValue(a, b models.Value) bool { return asSeen(a).Equal(asSeen(b)) }

func asSeen(value models.Value) models.Value {
	value.Text = collapsed(value.Text)
	value.Texts = slices.Clone(value.Texts)
	for i, text := range value.Texts {
		value.Texts[i] = collapsed(text)
	}
	return value
}
