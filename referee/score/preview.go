package score

import (
	"reflect"

	"referee/models"
)

// Preview is what a change of settings would do.
type Preview struct {
	Differences []models.Difference
	// Rescoring is what saving does to the findings that are here.
	Rescoring Rescoring
	// Comparison is nil if the change has no bearing on routes.
	Comparison *Comparison
	DeadEnds   []DeadEnd
	// StopsFiling is true if a brake would hold back every ticket.
	StopsFiling bool
}

// Rescoring is what a change of settings does to a project's findings at once.
type Rescoring struct {
	// Before and After count the findings in each state.
	Before, After map[models.State]int
	// Moved counts those that change their list, Replayed those that get a new run, and Stranded those that need one and cannot have it.
	Moved, Replayed, Stranded int
	// Kinds is 0 if every finding was tried. Otherwise one was tried of each of so many kinds.
	Kinds int
}

// RouteAlike reports whether two projects agree in all the settings that turn a score into a route.
func RouteAlike(a, b models.Project) bool {
	routing := func(p models.Project) models.Project {
		return models.Project{
			Thresholds: p.Thresholds, Replays: p.Replays, Weights: p.Weights, Surfaces: p.Surfaces, AutoFile: p.AutoFile, MaxPerDay: p.MaxPerDay,
		}
	}
	return reflect.DeepEqual(routing(a), routing(b))
}
