package score

import (
	"reflect"

	"referee/models"
)

// Preview is what a change of settings would do.
type Preview struct {
	Differences []models.Difference
	// Comparison is nil if the change has no bearing on routes.
	Comparison *Comparison
	DeadEnds   []DeadEnd
	// StopsFiling is true if a brake would hold back every ticket.
	StopsFiling bool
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
