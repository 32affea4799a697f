package recording

import (
	"cmp"
	"math"
	"path"
	"regexp"
	"slices"
	"strings"
)

// trace is the lists of events of one test, or of one visit.
type trace struct {
	// runner is empty if no test made the trace.
	runner *context
	calls  []*call
}

var testPlace = regexp.MustCompile(`^\S+:\d+ › `)

// ReadTrace reads a trace.zip, or one .trace of it. TestID is the attribute behind the project's getByTestId.
func ReadTrace(file []byte, testID string) (Recording, error) {
	lists, err := eventListsOf(file)
	if err != nil {
		return Recording{}, err
	}
	r, t := Recording{Kind: "a Playwright trace"}, trace{runner: &context{}}
	for _, list := range lists {
		if path.Ext(list.name) != ".trace" {
			continue
		}
		read, err := readContext(list)
		if err != nil {
			return Recording{}, err
		}
		if read.Origin == "testRunner" || path.Base(list.name) == "test.trace" {
			t.runner = read
			continue
		}
		if t.calls = append(t.calls, read.calls...); len(t.calls) > maxCalls {
			return Recording{}, invalid("the trace has more than %d calls", maxCalls)
		}
		r.Passwords = append(r.Passwords, read.passwords...)
	}
	slices.SortStableFunc(t.calls, func(a, b *call) int { return cmp.Compare(a.StartTime, b.StartTime) })

	failed, end := t.failure()
	s := stepper{Recording: &r, testID: testID}
	for _, next := range t.calls {
		if next.StartTime < end {
			s.add(next)
		} else if next != failed && stepsOf[next.name()] != nil {
			r.warn("The calls after the failure are left out.")
		}
	}
	s.addFailure(failed, t.runner)
	if s.visit == nil {
		return Recording{}, invalid("the trace has no action on a page")
	}
	if len(s.reads) > 0 {
		r.warn("These calls only read the page, and are left out: %s.", strings.Join(s.reads, ", "))
	}
	r.Title, r.BaseURL = testPlace.ReplaceAllString(s.visit.Title, ""), s.visit.Options.BaseURL
	return r, r.takeSetup(s.visit, t.runner, lists)
}

// failure returns the call that failed the test, if one did, and the time from which calls are left out.
func (t trace) failure() (failed *call, end float64) {
	if len(t.runner.calls) == 0 {
		if at := slices.IndexFunc(t.calls, func(c *call) bool { return c.failed && c.isExpect() }); at >= 0 {
			return t.calls[at], t.calls[at].StartTime
		}
		return nil, math.Inf(1)
	}
	end = math.Inf(1)
	if at := slices.IndexFunc(t.runner.calls, func(c *call) bool { return cmp.Or(c.Title, c.APIName) == "After Hooks" }); at >= 0 {
		end = t.runner.calls[at].StartTime
	}
	// An error that was caught, as toPass catches those of its early tries, is none of the test's.
	for _, message := range t.runner.errors {
		isIt := func(step *call) bool {
			return step != nil && step.failure != "" && strings.Contains(message, gist(step.failure))
		}
		for _, c := range slices.Backward(t.calls) {
			if c.StartTime < end && isIt(t.runner.byID[cmp.Or(c.StepID, c.CallID)]) {
				return c, c.StartTime
			}
		}
		// A test.step around it has the same error, and begins earlier.
		for _, step := range slices.Backward(t.runner.calls) {
			if step.StartTime < end && isIt(step) && (step.Method == "expect" || strings.HasPrefix(step.APIName, "expect")) {
				return nil, step.StartTime
			}
		}
	}
	return nil, end
}

// gist leaves out the log of an error, which grows with each try.
func gist(message string) string {
	message, _, _ = strings.Cut(message, "Call log:")
	return strings.TrimSpace(strings.TrimPrefix(message, "Error: "))
}
