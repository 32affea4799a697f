package judge

import (
	"maps"
	"slices"
	"strings"

	"referee/models"
	"referee/referee/condition"
)

// seen says what the shown attempt found, and which of its values are at fault.
func (c Case) seen(run models.Run) (string, map[string][]int) {
	shown := run.Shown()
	if shown < 0 {
		return "", nil
	}
	attempt := run.Attempts[shown]
	if attempt.Result == models.ResultHeld {
		return c.valuesOf(attempt), nil
	}
	if attempt.Result != models.ResultReproduced {
		return "", nil
	}
	if failed := c.Check.FailedExpects(attempt.Observed); len(failed) > 0 {
		return c.expectsSeen(failed, attempt)
	}
	// The condition compiled at intake. A stored one that no longer does still has its verdict and its values.
	compiled, err := condition.Compile(c.Check.Rule.Condition, c.Check.Variables())
	if err != nil {
		return c.valuesOf(attempt), nil
	}
	return compiled.Explain(storedState(attempt, c.Check.Rule.BuiltIn().OwnSignalsOnly))
}

func (c Case) expectsSeen(failed []string, attempt models.Attempt) (string, map[string][]int) {
	var seen []string
	for _, name := range failed {
		seen = append(seen, c.Check.Observe[name].Subject()+" "+attempt.Observed[name].Text)
	}
	return strings.Join(seen, "; "), firstOfEach(failed)
}

// firstOfEach blames the match of each of some observations.
func firstOfEach(names []string) map[string][]int {
	offending := map[string][]int{}
	for _, name := range names {
		offending[name] = []int{0}
	}
	return offending
}

func (c Case) valuesOf(attempt models.Attempt) string {
	var values []string
	for _, name := range slices.Sorted(maps.Keys(c.Check.WithoutExpects(attempt.Observed))) {
		values = append(values, name+" is "+attempt.Observed[name].String())
	}
	return some(values)
}

// holdsOnOwnSignals reports whether a failed condition is true once third parties' signals are left out.
func (c Case) holdsOnOwnSignals(attempt models.Attempt) bool {
	if c.Check.Rule.BuiltIn().OwnSignalsOnly || !slices.ContainsFunc(attempt.Signals, isTheirs) {
		return false
	}
	compiled, err := condition.Compile(c.Check.Rule.Condition, c.Check.Variables())
	if err != nil {
		return false
	}
	holds, err := compiled.Holds(storedState(attempt, true))
	return holds && err == nil
}

// storedState is the part of the page's state that an attempt keeps, which is all that its condition reads.
func storedState(attempt models.Attempt, ownSignalsOnly bool) models.PageState {
	signals := attempt.Signals
	if ownSignalsOnly {
		signals = slices.DeleteFunc(slices.Clone(signals), isTheirs)
	}
	values := models.Values{}
	maps.Copy(values, attempt.Observed)
	maps.Copy(values, attempt.Fresh)
	return models.PageState{
		Happenings: attempt.Happenings,
		Observed:   values,
		URL:        attempt.URL,
		Title:      attempt.Title,
		Status:     attempt.Status,
		Language:   attempt.Language,
		Signals:    signals,
		Requests:   attempt.Requests,
	}
}
