package score

import (
	"slices"

	"referee/models"
)

// Crowd is a number of findings, with what people decided about them.
type Crowd struct {
	Count int
	models.Record
}

// Undecided is the number that nobody has decided.
func (c Crowd) Undecided() int { return c.Count - c.Decided() }

func (c *Crowd) add(choice models.Choice, count int) {
	c.Count, c.Record = c.Count+count, c.Add(choice, count)
}

// Routing is where one set of settings sends a number of findings, before the brakes.
type Routing struct{ Suspect, Queue, File Crowd }

func (r *Routing) to(route models.Route) *Crowd {
	switch route {
	case models.RouteFile:
		return &r.File
	case models.RouteQueue:
		return &r.Queue
	default:
		return &r.Suspect
	}
}

// Comparison is how the same findings fare under two sets of settings.
type Comparison struct {
	Before, After Routing
	// Gained are filed only after the change, and Lost only before it.
	Gained, Lost Crowd
	// Findings counts them all, and Moved those that change their route.
	Findings, Moved int
	// Assumed counts those whose route, on either side, takes more replays than were made, which are taken to reproduce.
	Assumed int
}

// WhatIf routes past findings under the present settings and under changed ones. Each keeps its replays, its grade and
// the precision in its verdict.
func WhatIf(before, after models.Project, cohorts []models.Cohort) Comparison {
	var c Comparison
	run := passingRun()
	for _, cohort := range cohorts {
		from, assumedBefore := reroute(before, cohort, run)
		to, assumedAfter := reroute(after, cohort, run)
		c.Findings += cohort.Count
		c.Before.to(from).add(cohort.Choice, cohort.Count)
		c.After.to(to).add(cohort.Choice, cohort.Count)
		if assumedBefore || assumedAfter {
			c.Assumed += cohort.Count
		}
		if from == to {
			continue
		}
		c.Moved += cohort.Count
		if to == models.RouteFile {
			c.Gained.add(cohort.Choice, cohort.Count)
		}
		if from == models.RouteFile {
			c.Lost.add(cohort.Choice, cohort.Count)
		}
	}
	return c
}

func reroute(project models.Project, cohort models.Cohort, passing models.Run) (route models.Route, assumed bool) {
	if !cohort.PassedBar {
		return models.RouteSuspect, false
	}
	facts := Facts{
		Run:        passing,
		Score:      models.Score{Oracle: cohort.Oracle, Weight: Weight(project, cohort.Oracle), Precision: cohort.Precision},
		Thresholds: project.ThresholdsOn(project.SurfaceAt(cohort.Path)),
		Doubts:     Doubts{NearMiss: cohort.Grade == models.GradeMedium},
	}
	if cohort.Gateway {
		facts.Brake = models.ReasonGateway
	}
	routeAt := func(k, n int) models.Route {
		facts.Score = withReplays(facts.Score, k, n)
		route, _ := Route(facts)
		return route
	}
	most := project.Replays.Max
	if cohort.K < cohort.N && cohort.N <= most {
		return routeAt(cohort.K, cohort.N), false
	}
	// A run with no miss goes on while that can raise its route. One that is longer than the limit missed only at its end.
	route = routeAt(most, most)
	return route, cohort.N < most && route != routeAt(cohort.K, cohort.N)
}

// DeadEnd is a route that no finding of some oracles can take, however good its rule's record.
type DeadEnd struct {
	// Surface is empty for the pages that have the project's own thresholds.
	Surface string
	Route   models.Route
	Oracles []models.Oracle
}

// NewDeadEnds lists the routes that a change of settings puts out of reach.
func NewDeadEnds(before, after models.Project) []DeadEnd {
	var ends []DeadEnd
	for _, surface := range append([]models.Surface{{}}, after.Surfaces...) {
		// The pattern, read as a path, finds the surface that held these pages before.
		was, is := before.ThresholdsOn(before.SurfaceAt(surface.Match)), after.ThresholdsOn(surface)
		if surface.Match == "" {
			was = before.Thresholds
		} else if was == before.Thresholds && is == after.Thresholds {
			continue
		}
		for _, route := range []models.Route{models.RouteFile, models.RouteQueue} {
			lost := slices.DeleteFunc(models.Oracles(), func(oracle models.Oracle) bool {
				return !reachable(before, was, oracle, route) || reachable(after, is, oracle, route)
			})
			if len(lost) > 0 {
				ends = append(ends, DeadEnd{Surface: surface.Name, Route: route, Oracles: lost})
			}
		}
	}
	return ends
}

func reachable(project models.Project, thresholds models.Thresholds, oracle models.Oracle, route models.Route) bool {
	best := bestRoute(project, thresholds, models.Rule{Oracle: oracle, Prior: models.DefaultPrior}, models.Record{Confirmed: outOfReach})
	if route == models.RouteFile {
		return best == models.RouteFile
	}
	return best != models.RouteSuspect && thresholds.Queue < thresholds.File
}
