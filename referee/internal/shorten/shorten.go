// Package shorten looks for fewer steps that show the same failure.
package shorten

import (
	"fmt"
	"slices"

	"referee/models"
)

// Search is delta debugging over the numbers of the steps.
type Search struct {
	Steps []models.Step
	// Droppable is how many of the first steps may be left out.
	Droppable int
	// Fails replays some of the steps, and reports whether they still show the failure.
	Fails func(kept []int) bool
	// Left is the number of replays that may still be made. CutShort is set if they were too few.
	Left     int
	CutShort bool

	tried map[string]bool
	kept  []int
}

// Run returns the numbers, from 1, of the steps that are enough.
func (s *Search) Run() []int {
	s.tried = map[string]bool{}
	for i := range s.Steps {
		s.kept = append(s.kept, i+1)
	}
	// Most of a wander is what came before the goto that mattered.
	for i, step := range slices.Backward(s.Steps) {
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
func (s *Search) free() int {
	count, _ := slices.BinarySearch(s.kept, s.Droppable+1)
	return count
}

// sweep tries to drop each run of steps of a size, from the end, where a drop breaks the fewest others.
func (s *Search) sweep(size, stride int) {
	for end := s.free(); end > 0; end -= stride {
		start := max(0, end-size)
		// A goto at the start of a run may be the page that the later steps need.
		if s.drop(start, end) || start == 0 && s.drop(1, end) {
			end = start + stride
		}
	}
}

// drop leaves out kept[start:end] if the rest still fails.
func (s *Search) drop(start, end int) bool {
	if start >= end || end > s.free() {
		return false
	}
	rest := slices.Concat(s.kept[:start], s.kept[end:])
	key := fmt.Sprint(rest)
	if s.tried[key] || !s.opensAPage(rest) {
		return false
	}
	if s.Left <= 0 {
		s.CutShort = true
		return false
	}
	s.Left--
	if s.tried[key] = true; !s.Fails(rest) {
		return false
	}
	s.kept = rest
	return true
}

// opensAPage spares the replay of steps that would begin on a blank page. Only a login leaves one open.
func (s *Search) opensAPage(kept []int) bool {
	for _, number := range kept {
		if action := s.Steps[number-1].Action; action != models.ActionDialog && action != models.ActionResize && action != models.ActionAccount {
			return action.Spec().Needs("url") || number == 1
		}
	}
	return false
}
