package judge

import (
	"context"
	"fmt"
	"slices"
	"time"

	"referee/models"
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
	s := search{steps: all, droppable: droppable(q.check), left: replays, tried: map[string]bool{}}
	s.fails = func(kept []int) bool {
		attempt := q.replay(searching, hasty(q.with(kept)))
		if attempt.Result == models.ResultError {
			s.left, s.cutShort = 0, true
		}
		return q.showsTheSame(attempt)
	}
	kept := s.run()
	switch {
	case len(kept) == len(all) && s.cutShort:
		return nil, "The search for shorter steps ended early, before it had found any."
	case len(kept) == len(all) && s.droppable < len(all):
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
	if s.cutShort {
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

// search is delta debugging over the numbers of the steps.
type search struct {
	steps     []models.Step
	droppable int
	// fails replays some of the steps, and reports whether they still show the failure.
	fails    func(kept []int) bool
	left     int
	cutShort bool
	tried    map[string]bool
	kept     []int
}

func (s *search) run() []int {
	for i := range s.steps {
		s.kept = append(s.kept, i+1)
	}
	// Most of a wander is what came before the goto that mattered.
	for i, step := range slices.Backward(s.steps) {
		if step.Action == models.ActionGoto && s.drop(0, i) {
			break
		}
	}
	for size := s.free() / 2; size > 2; size /= 2 {
		s.sweep(size, size)
	}
	// Pairs are tried at every place, since a click and its way back can only go together.
	for before := 0; before != len(s.kept); {
		before = len(s.kept)
		s.sweep(2, 1)
		s.sweep(1, 1)
	}
	return s.kept
}

// free is the number of kept steps that may still be dropped. They come first.
func (s *search) free() int {
	count, _ := slices.BinarySearch(s.kept, s.droppable+1)
	return count
}

// sweep tries to drop each run of steps of a size, from the end, where a drop breaks the fewest others.
func (s *search) sweep(size, stride int) {
	for end := s.free(); end > 0; end -= stride {
		start := max(0, end-size)
		// A goto at the start of a run may be the page that the later steps need.
		if s.drop(start, end) || start == 0 && s.drop(1, end) {
			end = start + stride
		}
	}
}

// drop leaves out kept[start:end] if the rest still fails.
func (s *search) drop(start, end int) bool {
	if start >= end || end > s.free() {
		return false
	}
	rest := slices.Concat(s.kept[:start], s.kept[end:])
	key := fmt.Sprint(rest)
	if s.tried[key] || !s.opensAPage(rest) {
		return false
	}
	if s.left <= 0 {
		s.cutShort = true
		return false
	}
	s.left--
	if s.tried[key] = true; !s.fails(rest) {
		return false
	}
	s.kept = rest
	return true
}

// opensAPage spares the replay of steps that would begin on a blank page. Only a login leaves one open.
func (s *search) opensAPage(kept []int) bool {
	for _, number := range kept {
		if action := s.steps[number-1].Action; action != models.ActionDialog && action != models.ActionResize && action != models.ActionAccount {
			return action.Spec().Needs("url") || number == 1
		}
	}
	return false
}
