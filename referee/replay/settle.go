package replay

import (
	"context"
	"errors"
	"strings"
	"time"

	"referee/models"
)

const settleLimit = 10 * time.Second

// pageWork is the answer of js/tracker.js.
type pageWork struct {
	// Busy names work of this step that has yet to end.
	Busy      string `json:"busy"`
	Loaded    bool   `json:"loaded"`
	Animating bool   `json:"animating"`
	// LoopPeriodMS is that of the slowest clock or poll, or negative if none is running.
	LoopPeriodMS float64 `json:"loopPeriod"`
	// NewLoop is set if one of them began in this step, and WorkerAsked if the step sent a worker a message.
	NewLoop     bool `json:"newLoop"`
	WorkerAsked bool `json:"workerAsked"`
	// LateTimerMS is the time left on a timer of this step that is a little too long for settling to wait for.
	LateTimerMS float64 `json:"lateTimer"`
	// Reading has a line for each response whose body is being read.
	Reading string `json:"reading"`
}

func (p pageWork) reading() []string { return strings.Fields(p.Reading) }

func (p *pageWork) add(other pageWork) {
	if p.Busy == "" {
		p.Busy = other.Busy
	}
	p.Animating, p.NewLoop, p.WorkerAsked = p.Animating || other.Animating, p.NewLoop || other.NewLoop, p.WorkerAsked || other.WorkerAsked
	p.LoopPeriodMS, p.LateTimerMS = max(p.LoopPeriodMS, other.LoopPeriodMS), max(p.LateTimerMS, other.LateTimerMS)
	p.Reading += other.Reading
}

// calm describes a page that has settled, by what still goes on in it.
type calm struct {
	pageWork
	background
	// limit is when settling after the current step must end.
	limit time.Time
}

// still reports whether nothing on the page can move by itself.
func (c calm) still() bool {
	return c.Loaded && !c.Animating && c.LoopPeriodMS < 0 && !c.streaming && !c.inFlight
}

// beginWork makes what the page does from now on the work of a new step.
func (a *attempt) beginWork(step models.Step) {
	for _, in := range a.watch.frames() {
		a.post(in, false, "__refereeTracker.nextStep()")
	}
	a.watch.update(func() { a.watch.traffic.nextStep(!step.Action.Navigates()) })
}

// settleAfterAction waits for the document that an action may have asked for, and then for the page to settle.
func (a *attempt) settleAfterAction(ctx context.Context) error {
	a.stepEnded = time.Now()
	a.calm.limit = a.stepEnded.Add(settleLimit)
	return a.settle(ctx)
}

// settle returns once the work of the step has ended, and a frame has passed in which no more began.
func (a *attempt) settle(ctx context.Context) error {
	var work pageWork
	for {
		if err := a.awaitNetwork(ctx); err != nil {
			return err
		}
		before := locked(a.watch, func() int { return a.watch.traffic.activity })
		late := time.Now().After(a.calm.limit)
		var err error
		if work, err = a.pageWork(ctx); err != nil && !errors.Is(err, errStale) {
			return err
		}
		a.browser.Flush()

		quiet, onlyRequests := false, err == nil && work.Busy == ""
		a.watch.inspect(func() {
			traffic := &a.watch.traffic
			// Between the last request and the load event, a page may still have scripts to run.
			loading := !work.Loaded && len(traffic.open) == 0 && time.Since(a.stepEnded) < pollBudget
			quiet = onlyRequests && !loading && traffic.activity == before &&
				len(traffic.awaitedRequests(work.reading())) == 0 && traffic.expectedUntil().IsZero()
			if late && onlyRequests {
				traffic.giveUp(work.reading())
			}
			a.calm.pageWork, a.calm.background = work, traffic.background()
		})
		switch {
		case quiet, late && onlyRequests:
			return nil
		case time.Since(a.calm.limit) > replyPatience:
			return unsettled(work, err)
		case err != nil:
			if err := pause(ctx, 5*time.Millisecond); err != nil {
				return err
			}
		}
	}
}

func unsettled(work pageWork, err error) error {
	doing := "waiting for " + work.Busy
	switch {
	case err != nil, work.Busy == "loading":
		doing = "loading one document after another"
	case work.Busy == "changes":
		doing = "changing"
	}
	return blocked(models.CauseUnsettled, "the page never settled: after %s it was still %s", seconds(settleLimit), doing)
}

// awaitNetwork returns once no request of the step is open, or at the limit. A document that is slow to come gets
// the time of a navigation, and the page then has its own time to settle.
func (a *attempt) awaitNetwork(ctx context.Context) error {
	for {
		var until time.Time
		var loading *request
		a.watch.inspect(func() {
			traffic := &a.watch.traffic
			if until, loading = traffic.expectedUntil(), a.watch.current.loading; len(traffic.awaitedRequests(nil)) > 0 {
				until = a.calm.limit
			}
			if until.After(a.calm.limit) {
				until = a.calm.limit
			}
			if loading != nil && loading.began.Before(a.stepEnded.Add(navigationPatience)) {
				until = loading.began.Add(a.navigationLimit)
				a.calm.limit = time.Now().Add(settleLimit)
			} else {
				loading = nil
			}
		})
		if !time.Now().Before(until) {
			if loading != nil {
				return blocked(models.CauseNavigation, "%s did not answer within %s", loading.URL, seconds(a.navigationLimit))
			}
			return nil
		}
		select {
		case <-a.watch.changed:
		case <-time.After(min(time.Until(until), replyPatience)):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// pageWork waits for a quiet frame in the tab in use, and then asks every other frame what it has left to do.
func (a *attempt) pageWork(ctx context.Context) (pageWork, error) {
	top := a.watch.tab().top()
	if a.watch.isBlank() {
		return pageWork{Loaded: true, LoopPeriodMS: -1}, nil
	}
	work, err := evaluate[pageWork](ctx, a, top, false, "__refereeTracker.quiet(200)")
	if err != nil {
		return work, err
	}
	for _, other := range a.watch.frames() {
		// A tab that is waiting for its document would hold the answer back.
		if other == top || locked(a.watch, func() bool { return other.tab.loading != nil }) {
			continue
		}
		more, err := evaluate[pageWork](ctx, a, other, false, "__refereeTracker.status()")
		if err == nil {
			work.add(more)
		} else if !errors.Is(err, errStale) {
			return work, err
		}
	}
	return work, nil
}
