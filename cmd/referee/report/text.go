package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"referee/models"
	"referee/referee/score"
)

// Text writes a verdict for a person to read, in colour on a terminal.
func Text(w io.Writer, r Result) error {
	_, err := io.WriteString(w, screenOf(w).verdict(r)+"\n")
	return err
}

func (s screen) verdict(r Result) string {
	const margin = 15
	v := r.Verdict
	var text strings.Builder
	row := func(label, content string) {
		if content != "" {
			fmt.Fprintf(&text, "  %s%s\n", s.paint(faint, fmt.Sprintf("%-*s", margin-2, label)), content)
		}
	}
	prose := func(label, content string) { row(label, s.wrap(Plain(content), margin)) }

	text.WriteString(s.heading(r) + "\n")
	if r.RuleTitle == "" {
		prose("Should hold", v.Condition)
	} else {
		prose("Should hold", r.RuleTitle+": "+v.Condition)
	}
	prose("Seen", v.Seen)
	for _, stop := range stops(v.Run) {
		prose("Stopped", stop)
	}
	if len(v.Attempts) > 0 {
		row("Replays", s.marks(v.Run)+"  "+counts(v))
	}
	prose("Score", factors(v.Score))
	prose("Why", v.Why)
	if baseline := v.Baseline; baseline != nil {
		prose("Baseline", fmt.Sprintf("%s: %s (%s)", strings.ReplaceAll(string(baseline.Result), "_", " "), baseline.Why, baseline.BaseURL))
	}
	if backing := v.Backing; backing != nil {
		prose("Backed by", fmt.Sprintf("%s: %s. That was so in %d of %d replays, for a score of %s; its route is %s.",
			backing.Rule, backing.Seen, backing.K, backing.N, score.Text(backing.Score), backing.Route))
	}
	if needsTelling(v) {
		prose("Notes", v.Rationale)
	}
	row("Evidence", Plain(r.Folder))
	return text.String()
}

func (s screen) heading(r Result) string {
	route := routeName(r.Verdict.Route)
	heading := s.paint(bold+";"+routeInk(r.Verdict.Route), strings.ToUpper(route)) + "  "
	if r.Verdict.Critical {
		heading += s.paint(alarm, "CRITICAL") + "  "
	}
	heading += s.paint(bold, Plain(cmp.Or(r.Verdict.Title, "(no title)")))
	if r.Place != "" {
		heading += "  " + s.paint(faint, Plain(r.Place))
	}
	return heading
}

func routeName(route models.Route) string {
	return cmp.Or(string(route), "not judged")
}

func routeInk(route models.Route) ink {
	switch route {
	case models.RouteFile:
		return red
	case models.RouteQueue:
		return yellow
	case models.RouteSuspect:
		return cyan
	case models.RouteRejected:
		return green
	default:
		return magenta
	}
}

// marks draws a mark for each attempt. Their shapes differ, so colour is never needed to tell them apart.
func (s screen) marks(run models.Run) string {
	var marks []string
	for _, attempt := range run.Attempts {
		switch attempt.Result {
		case models.ResultReproduced:
			marks = append(marks, s.paint(red, "✗"))
		case models.ResultHeld:
			marks = append(marks, s.paint(green, "✓"))
		case models.ResultBlocked:
			marks = append(marks, s.paint(yellow, "?"))
		case models.ResultError:
			marks = append(marks, s.paint(magenta, "!"))
		}
	}
	return strings.Join(marks, " ")
}

func counts(v models.Verdict) string {
	var parts []string
	for _, result := range []models.Result{models.ResultReproduced, models.ResultHeld, models.ResultBlocked} {
		if number := v.Count(result); number > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", number, result.InWords()))
		}
	}
	if failed := v.Count(models.ResultError); failed > 0 {
		parts = append(parts, fmt.Sprintf("%d could not be made", failed))
	}
	if v.Grade == "" {
		return strings.Join(parts, ", ")
	}
	return strings.Join(parts, ", ") + "; grade " + string(v.Grade)
}

// stops lists, once each, what blocked an attempt or ended it in an error.
func stops(run models.Run) []string {
	var found []string
	for _, attempt := range run.Attempts {
		if attempt.Result != models.ResultBlocked && attempt.Result != models.ResultError {
			continue
		}
		stop := attempt.Message
		if attempt.Step > 0 {
			stop = fmt.Sprintf("step %d: %s", attempt.Step, stop)
		}
		if !slices.Contains(found, stop) {
			found = append(found, stop)
		}
	}
	return found
}

func factors(s models.Score) string {
	if s.Oracle == "" {
		return ""
	}
	weight, reproduction, precision := score.Factors(s)
	return fmt.Sprintf("%s = %s %s oracle × %s reproduction × %s precision", score.Text(s.Value), weight, s.Oracle, reproduction, precision)
}

// needsTelling reports whether the rationale has something to say that the other rows leave out.
func needsTelling(v models.Verdict) bool {
	shown := v.Shown()
	skippedOrUnclean := slices.ContainsFunc(v.Attempts, func(a models.Attempt) bool { return len(a.Skipped) > 0 || a.CleanupFailure != "" })
	return v.Critical || v.Grade == models.GradeMedium || v.Reason == models.ReasonThirdParty || len(v.Hints) > 0 || skippedOrUnclean ||
		(shown >= 0 && len(v.Attempts[shown].OpenRequests)+len(v.Attempts[shown].Refused) > 0)
}
