package gate

import (
	"maps"
	"slices"

	"referee/models"
)

// SelectorTally says in how many attempts of a run a selector matched, and in how many nothing did.
type SelectorTally struct {
	Selector       string
	Found, Missing int
	// Anywhere is the same for every use of the selector, and Here for those whose steps start on the same page.
	Anywhere, Here models.Fingerprint
}

// Selectors has an entry for each selector that the check cannot do without.
func (s Subject) Selectors(run models.Run) []SelectorTally {
	start := ""
	if i := slices.IndexFunc(s.Check.Bundle.Steps, func(step models.Step) bool { return step.URL != "" }); i >= 0 {
		start = pathOf(s.site(), s.Check.Bundle.Steps[i].URL)
	}
	needed := s.neededSelectors()
	var tallies []SelectorTally
	for _, selector := range slices.Sorted(maps.Keys(needed)) {
		seen := SelectorTally{Selector: selector, Anywhere: fingerprint("selector", selector), Here: fingerprint("selector", selector, start)}
		for _, attempt := range run.Attempts {
			switch {
			case attempt.Cause == models.CauseMissing && attempt.Fresh.Placeholders()(attempt.Selector) == selector:
				seen.Missing++
			case attempt.Result == models.ResultReproduced, attempt.Result == models.ResultHeld,
				attempt.Result == models.ResultBlocked && stoppedAt(attempt, len(s.Check.Bundle.Steps)) > needed[selector]:
				seen.Found++
			}
		}
		tallies = append(tallies, seen)
	}
	return tallies
}

// stoppedAt is the step that blocked an attempt, where the observations count as the one after the last.
func stoppedAt(attempt models.Attempt, steps int) int {
	if attempt.Step == 0 && attempt.Selector != "" {
		return steps + 1
	}
	return attempt.Step
}

// neededSelectors gives the step, counted from 1, that first needs each selector. Observations come after the last.
func (s Subject) neededSelectors() map[string]int {
	steps, needed := s.Check.Bundle.Steps, map[string]int{}
	for _, observation := range s.Check.Observe {
		if observation.As.Spec().Matches != models.MatchesAny {
			needed[observation.Selector] = len(steps) + 1
		}
	}
	for i, step := range slices.Backward(steps) {
		if !step.WaitsForAbsence() && !step.Optional {
			needed[step.Selector], needed[step.To] = i+1, i+1
		}
	}
	delete(needed, "")
	return needed
}

// Surfaces lists what the attempts of a run met, our own failures aside.
func (s Subject) Surfaces(run models.Run) []models.Fingerprint {
	var surfaces []models.Fingerprint
	for _, attempt := range run.Attempts {
		if attempt.Result != models.ResultError {
			surfaces = append(surfaces, s.Surface(attempt))
		}
	}
	return surfaces
}
