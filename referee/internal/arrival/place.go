package arrival

import (
	"cmp"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"referee/models"
	"referee/referee/gate"
)

// missedPlace says why an attempt that held did not get to where the earlier one saw the bug, or returns nil.
func (g Goal) missedPlace(attempt models.Attempt) *Miss {
	now, then := attempt.Trail, g.Earlier.Trail
	if len(then.Steps) != len(now.Steps) {
		then = g.trailOfOlderRelease(attempt)
	}
	for i := range now.Steps {
		if miss := g.strayedAt(i, now.Steps[i], then.Steps[i]); miss != nil {
			return miss
		}
	}
	return cmp.Or(g.newFailure(now, then), g.replacedPage(attempt, then))
}

// trailOfOlderRelease stands in for an attempt that was stored with its final page alone. If this one ended there too,
// it is taken to have come the same way.
func (g Goal) trailOfOlderRelease(attempt models.Attempt) models.Trail {
	steps := make([]models.StepTrail, len(attempt.Trail.Steps))
	for i, step := range attempt.Trail.Steps {
		if g.samePage(attempt.Comparable().URL, g.Earlier.URL) {
			steps[i].To = step.To
		}
	}
	if len(steps) > 0 {
		steps[len(steps)-1].To = g.Earlier.URL
	}
	return models.Trail{Steps: steps}
}

func (g Goal) strayedAt(i int, now, then models.StepTrail) *Miss {
	step := g.Check.Bundle.Steps[i]
	landedElsewhere := !g.samePage(now.To, then.To)
	switch {
	case now.From != "" && then.From != "" && !g.samePage(now.From, then.From):
		return elsewhere("step %d began on %s, and on %s when the bug was seen", i+1, g.short(now.From), g.short(then.From))
	case step.Action == models.ActionGoto && landedElsewhere && !g.samePage(now.To, step.URL):
		return elsewhere("step %d asked for %s, and landed on %s", i+1, g.short(step.URL), g.short(now.To))
	case step.Action != models.ActionGoto && landedElsewhere && slices.ContainsFunc(now.Via, func(via string) bool { return g.samePage(via, then.To) }):
		return elsewhere("step %d led to %s as before, but was sent on from there to %s", i+1, g.short(then.To), g.short(now.To))
	case now.Status >= http.StatusBadRequest && now.Status != then.Status && (then.Status < http.StatusBadRequest || IsRefusal(now.Status)) && !g.Reads("status"):
		return elsewhere("step %d ended on %s, which answered %d, and did not when the bug was seen", i+1, g.short(now.To), now.Status)
	default:
		return nil
	}
}

func (g Goal) newFailure(now, then models.Trail) *Miss {
	for _, failure := range now.Failures {
		known := slices.ContainsFunc(then.Failures, func(old models.Failure) bool {
			return old.Method == failure.Method && g.samePage(old.URL, failure.URL)
		})
		switch {
		case known:
		case failure.Status == 0:
			return elsewhere("%s %s got no answer, and had one when the bug was seen", failure.Method, g.short(failure.URL))
		default:
			return elsewhere("%s %s answered %d, and did not when the bug was seen", failure.Method, g.short(failure.URL), failure.Status)
		}
	}
	return nil
}

// replacedPage finds a notice that stands at the address of the page, and answers 200 like it.
func (g Goal) replacedPage(attempt models.Attempt, then models.Trail) *Miss {
	now := attempt.Trail
	if then.Status >= http.StatusBadRequest || !g.onlyLoadsFinalPage(now, then) {
		return nil
	}
	had := g.marksOf(then)
	has := g.marksOf(now)
	lost := slices.DeleteFunc(slices.Clone(had), func(mark string) bool { return slices.Contains(has, mark) })
	if len(lost)*2 <= len(had) && !lostItsSubject(had, lost) {
		return nil
	}
	return elsewhere("%s is not the page on which the bug was seen: it has lost its %s, and may be a maintenance notice",
		g.short(attempt.URL), strings.Join(lost[:min(len(lost), 4)], ", "))
}

// onlyLoadsFinalPage reports whether no step has shown that the final page is the right one, by acting on it.
func (g Goal) onlyLoadsFinalPage(now, then models.Trail) bool {
	for i, step := range slices.Backward(g.Check.Bundle.Steps) {
		switch step.Action.Spec().Effect {
		case models.EffectLoad:
			return true
		case models.EffectInput:
			// Mending a link may well change the page behind it. But a universal rule holds on any notice.
			return g.Check.Rule.Oracle == models.OracleUniversal && len(now.Steps[i].Via) > 0 && g.samePage(now.Steps[i].To, then.Steps[i].To)
		}
	}
	return false
}

var numbers = regexp.MustCompile(`\d+`)

// marksOf lists the title and the landmarks of a page, but not those that the check reads, which a fix has to change.
func (g Goal) marksOf(trail models.Trail) []string {
	marks := slices.Clone(trail.Landmarks)
	if trail.Title != "" && !g.Reads("title") {
		marks = append(marks, `title "`+trail.Title+`"`)
	}
	for _, value := range g.Earlier.Comparable().Observed {
		for _, text := range append([]string{value.Text}, value.Texts...) {
			marks = slices.DeleteFunc(marks, func(mark string) bool { return strings.HasSuffix(mark, ` "`+text+`"`) })
		}
	}
	for i, mark := range marks {
		marks[i] = numbers.ReplaceAllString(mark, "#")
	}
	return marks
}

// lostItsSubject finds a notice inside the site's own frame, whose header, menu and footer outnumber what has gone.
func lostItsSubject(had, lost []string) bool {
	of := func(marks []string, kinds ...string) int {
		return len(slices.DeleteFunc(slices.Clone(marks), func(mark string) bool {
			kind, _, _ := strings.Cut(mark, " ")
			return !slices.Contains(kinds, kind)
		}))
	}
	content := []string{"form", "table", "list", "button", "field", "image", "subheading"}
	if of(lost, "heading") == 0 || of(lost, "heading") < of(had, "heading") {
		return false
	}
	return of(lost, "title") > 0 || of(lost, content...) == of(had, content...)
}

func elsewhere(format string, args ...any) *Miss {
	return blocked(models.CauseElsewhere, format, args...)
}

func (g Goal) samePage(a, b string) bool { return a != "" && b != "" && gate.SamePage(g.Project, a, b) }

// short leaves out the origin of the base URL, and the query.
func (g Goal) short(address string) string {
	address, _, _ = strings.Cut(strings.TrimPrefix(address, models.Origin(g.Project.BaseURL)), "?")
	if readable, err := url.PathUnescape(address); err == nil {
		return readable
	}
	return address
}
