package report

import (
	"fmt"
	"io"
	"strings"
	"time"

	"referee/models"
)

// Summary counts the results of a command. Its zero value is ready for use.
type Summary struct {
	// Standing and Undecided count the verdicts for which the functions of those names are true.
	Standing, Undecided int
	// BadInput counts the files and bundles that could not be read.
	BadInput int

	routes   map[models.Route]int
	findings int
	critical int
	replays  int
}

// Add counts a verdict.
func (s *Summary) Add(v models.Verdict) {
	s.count(v.Route)
	s.replays += len(v.Attempts)
	if v.Critical {
		s.critical++
	}
	if Stands(v) {
		s.Standing++
	}
	if Undecided(v) {
		s.Undecided++
	}
}

// Skip counts a finding that got no verdict.
func (s *Summary) Skip() {
	s.count("")
	s.Undecided++
}

func (s *Summary) count(route models.Route) {
	if s.routes == nil {
		s.routes = map[models.Route]int{}
	}
	s.routes[route]++
	s.findings++
}

// Write writes the summary on one line. It writes nothing if nothing was replayed.
func (s *Summary) Write(w io.Writer, took time.Duration) {
	if s.replays == 0 {
		return
	}
	out := screenOf(w)
	var parts []string
	for _, route := range []models.Route{models.RouteFile, models.RouteQueue, models.RouteSuspect, models.RouteRejected, ""} {
		if number := s.routes[route]; number > 0 {
			parts = append(parts, out.paint(routeInk(route), fmt.Sprintf("%d %s", number, routeTotal(route))))
		}
	}
	line := out.paint(bold, plural(s.findings, "finding")) + ": " + strings.Join(parts, ", ")
	if s.critical > 0 {
		line += "; " + out.paint(alarm, fmt.Sprintf("%d critical", s.critical))
	}
	if s.BadInput > 0 {
		line += "; " + out.paint(red, plural(s.BadInput, "bad input"))
	}
	fmt.Fprintf(w, "%s %s\n", line, out.paint(faint, fmt.Sprintf("(%s in %.1f s)", plural(s.replays, "replay"), took.Seconds())))
}

func routeTotal(route models.Route) string {
	switch route {
	case models.RouteFile:
		return "to file"
	case models.RouteQueue:
		return "for approval"
	default:
		return routeName(route)
	}
}

func plural(number int, noun string) string {
	if number != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", number, noun)
}
