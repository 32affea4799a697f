package replay

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// settleIfBusy lets the page settle in the middle of a step. A page with nothing to do does not cost a frame.
func (a *attempt) settleIfBusy(ctx context.Context, in frame) error {
	busy, err := a.scriptsBusy(ctx, in, "status()")
	if err != nil {
		return err
	}
	requesting := locked(a.watch, func() bool { return len(a.watch.traffic.awaitedRequests(nil)) > 0 })
	if !busy && !requesting {
		return nil
	}
	return a.settleAfterAction(ctx)
}

// awaitScripts gives a frame's timers and animations some time to end. It does not wait for the network.
func (a *attempt) awaitScripts(ctx context.Context, in frame, limit time.Duration) error {
	deadline := time.Now().Add(limit)
	busy, err := a.scriptsBusy(ctx, in, "status()")
	for busy && time.Now().Before(deadline) {
		busy, err = a.scriptsBusy(ctx, in, fmt.Sprintf("quiet(%d)", time.Until(deadline).Milliseconds()))
	}
	return err
}

// scriptsBusy asks a frame's tracker. A frame that has gone, or that may run no scripts, has nothing to wait for.
func (a *attempt) scriptsBusy(ctx context.Context, in frame, question string) (bool, error) {
	work, err := evaluate[pageWork](ctx, a, in, false, "__refereeTracker."+question)
	if errors.Is(err, errStale) {
		return false, nil
	}
	return work.Busy != "", err
}
