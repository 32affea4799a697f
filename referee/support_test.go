package referee_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"referee/models"
	"referee/referee"
	"referee/referee/refereetest"
)

const universal = "no-js-error"

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	near := cmp.Comparer(func(a, b float64) bool { return math.Abs(a-b) < 1e-9 })
	if diff := cmp.Diff(want, got, near); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// refused checks the kind of an error, and the fields that it blames if any are given.
func refused(t *testing.T, err error, kind models.ErrorKind, fields ...string) {
	t.Helper()
	known, found := errors.AsType[*models.Error](err)
	if !found || known.Kind != kind {
		t.Fatalf("got the error %v, want one of the kind %s", err, kind)
	}
	var blamed []string
	for _, fault := range known.Faults {
		blamed = append(blamed, fault.Field)
	}
	if len(fields) > 0 {
		equal(t, "fields at fault", blamed, fields)
	}
}

func atOnce(n int, work func(i int)) {
	var all sync.WaitGroup
	for i := range n {
		all.Go(func() { work(i) })
	}
	all.Wait()
}

func history(t *testing.T, h *refereetest.Harness, id int64) []string {
	t.Helper()
	events, err := h.Store.History(t.Context(), id)
	ok(t, err)
	var lines []string
	for _, event := range events {
		lines = append(lines, string(event.Kind)+" "+event.Actor+" > "+string(event.State))
	}
	return lines
}

func counts(t *testing.T, h *refereetest.Harness) map[models.State]int {
	t.Helper()
	counts, err := h.Store.CountFindings(t.Context(), refereetest.Project)
	ok(t, err)
	return counts
}

func standing(t *testing.T, h *refereetest.Harness, id string) models.RuleStanding {
	t.Helper()
	rules, err := h.Service.Rules(t.Context(), refereetest.Project)
	ok(t, err)
	i := slices.IndexFunc(rules, func(rule models.RuleStanding) bool { return rule.ID == id })
	if i < 0 {
		t.Fatalf("the rule %s is not listed", id)
	}
	return rules[i]
}

// fileAtOnce lowers the threshold so far that a new universal rule files on three replays.
func fileAtOnce(p *models.Project) { p.Thresholds.File = 0.55 }

// anHourAgo sets the service's clock back, so that what it puts off for a while is due at once.
func anHourAgo(config *referee.Config) {
	config.Store = config.Store.WithClock(func() time.Time { return time.Now().Add(-time.Hour) })
}

// calendar is a clock that begins two years ago, so that no job has to wait for the real one.
type calendar struct{ behind atomic.Int64 }

func newCalendar() *calendar {
	c := &calendar{}
	c.pass(-2 * 365 * 24 * time.Hour)
	return c
}

func (c *calendar) pass(span time.Duration) { c.behind.Add(-int64(span)) }

func (c *calendar) use(config *referee.Config) {
	config.Store = config.Store.WithClock(func() time.Time { return time.Now().Add(-time.Duration(c.behind.Load())) })
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}
