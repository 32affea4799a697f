package replay

import (
	"context"
	"time"

	"referee/models"
)

// restingPatience is how long an element is looked for on a page that has nothing left to do.
const restingPatience = 600 * time.Millisecond

// waitsInVain reports whether a step can stop looking for its element before its time is up.
func (a *attempt) waitsInVain(ctx context.Context, step models.Step, obstacle *stop, began time.Time) bool {
	switch {
	case obstacle.cause != models.CauseMissing || time.Since(began) < restingPatience:
		return false
	case step.TimeoutMS != 0:
		return false
	case step.Action == models.ActionWaitFor, step.Action == models.ActionExpect, step.Action == "":
		// Waiting is what these are for.
		return false
	default:
		return a.restsUntil(ctx, began.Add(step.Timeout()))
	}
}

// restsUntil is false if any timer, request, stream, worker or animation could change a page before a time.
func (a *attempt) restsUntil(ctx context.Context, end time.Time) bool {
	activity := locked(a.watch, func() int { return a.watch.traffic.activity })
	for _, in := range a.watch.frames() {
		restMS, err := evaluate[float64](ctx, a, in, false, "__refereeTracker.restsFor()")
		if err != nil || restMS < float64(time.Until(end).Milliseconds()) {
			return false
		}
	}
	a.browser.Flush()
	return locked(a.watch, func() bool {
		traffic := &a.watch.traffic
		return len(traffic.open) == 0 && traffic.activity == activity && traffic.expectedUntil().IsZero() && len(a.watch.workers) == 0
	})
}
