package judge

import (
	"context"
	"fmt"
	"slices"
	"time"

	"referee/models"
	"referee/referee/internal/shorten"
)

const (
	confirmations = 3
	// hastyTimeoutMS is how long a step waits for its element during the search, in which most tries lack one.
	// Too short a wait can only keep a step that might have gone.
	hastyTimeoutMS = 500
)

// shorten returns the numbers of the steps that are enough, if those are fewer than all, and says how it ended.
func (q *inquiry) shorten(ctx context.Context, searchEnds time.Time, replays int) (shortest []int, note string) {
	all := q.check.Bundle.Steps
	searching, cancel := context.WithDeadline(ctx, searchEnds)
	defer cancel()
	s := shorten.Search{Steps: all, Droppable: droppable(q.check), Left: replays}
	s.Fails = func(kept []int) bool {
		attempt := q.replay(searching, hasty(q.with(kept)))
		if attempt.Result == models.ResultError {
			s.Left, s.CutShort = 0, true
		}
		return q.showsTheSame(attempt)
	}
	kept := s.Run()
	switch {
	case len(kept) == len(all) && s.CutShort:
		return nil, "The search for shorter steps ended early, before it had found any."
	case len(kept) == len(all) && s.Droppable < len(all):
		return nil, "No step could be left out. Under this rule, only those before the last goto may be."
	case len(kept) == len(all):
		return nil, "No step could be left out."
	}
	for range confirmations {
		if !q.showsTheSame(q.replay(ctx, q.with(kept))) {
			return nil, "Shorter steps failed once, but that could not be confirmed 3 of 3 times."
		}
	}
	note = fmt.Sprintf("With %d of the %d steps, it failed 3 of 3 times with the same evidence.", len(kept), len(all))
	if s.CutShort {
		note += " The search ended early, so fewer may do."
	}
	return kept, note
}

// with returns the bundle with only the steps of these numbers.
func (q *inquiry) with(kept []int) models.Bundle {
	b := q.check.Bundle
	b.Steps = models.Diagnosis{Shortest: kept}.ShortestOf(b.Steps)
	return b
}

func hasty(b models.Bundle) models.Bundle {
	// On a throttled network, elements are late as a rule.
	if b.Setup.Network != (models.Network{}) {
		return b
	}
	for i, step := range b.Steps {
		if step.TimeoutMS == 0 && step.Action.Spec().Effect == models.EffectInput {
			b.Steps[i].TimeoutMS = hastyTimeoutMS
		}
	}
	return b
}

// droppable returns how many of the first steps may be left out. A server error is one however it came about, but
// without its sort step any list is "unsorted". So other rules keep everything from the last goto before a reading.
func droppable(check models.Check) int {
	steps := check.Bundle.Steps
	firstReading := slices.IndexFunc(steps, func(step models.Step) bool { return step.Action == models.ActionObserve })
	if firstReading >= 0 {
		steps = steps[:firstReading]
	} else if check.Rule.Oracle == models.OracleUniversal {
		return len(steps)
	}
	for i, step := range slices.Backward(steps) {
		if step.Action == models.ActionGoto {
			return i
		}
	}
	return 0
}
