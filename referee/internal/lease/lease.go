// Package lease lets one process at a time, or a few, do a piece of work. A lease has an owner, and lapses by the
// database's clock unless that owner renews it.
package lease

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"referee/models/store"
	"referee/referee/internal/tick"
)

const (
	// A dead process keeps its leases for up to ttl. A live one that cannot renew a lease gives it up an interval before that.
	ttl      = 20 * time.Second
	interval = 3 * time.Second
	// poll is the pause between two looks of the next in line. Those further back look less often.
	poll = 20 * time.Millisecond
)

// Keeper takes leases and renews them. The context of a lease ends before anyone else can take it for lapsed.
type Keeper struct {
	Store *store.Store
	Log   *slog.Logger
}

// Try does work under the lease of a name, unless another holds it, and reports whether it did.
func (k Keeper) Try(ctx context.Context, name string, work func(context.Context) error) (bool, error) {
	id, held, release, err := k.ask(ctx, name)
	if err != nil {
		return false, err
	}
	defer release()
	ahead, kept, err := k.Store.AheadInLine(ctx, id)
	if err != nil {
		return false, err
	}
	if !kept || ahead > 0 {
		return false, nil
	}
	return true, work(held)
}

// Wait waits for one of several leases of a name, in the order of asking. It also waits out a database that is down.
func (k Keeper) Wait(ctx context.Context, name string, leases int) (held context.Context, release func(), err error) {
	for ctx.Err() == nil {
		id, held, release, err := k.ask(ctx, name)
		if err != nil {
			k.warn(ctx, err)
			tick.Sleep(ctx, time.Second)
			continue
		}
		if k.await(held, id, leases) {
			return held, release, nil
		}
		release()
	}
	return nil, nil, ctx.Err()
}

// ask joins the line for a name, and renews the place until release is called.
func (k Keeper) ask(ctx context.Context, name string) (id int64, held context.Context, release func(), err error) {
	safeUntil := time.Now().Add(ttl - interval)
	if id, err = k.Store.JoinLine(ctx, name, ttl); err != nil {
		return 0, nil, nil, err
	}
	held, end := context.WithCancel(ctx)
	lapse := time.AfterFunc(time.Until(safeUntil), end)
	var renewing sync.WaitGroup
	renewing.Go(func() {
		for tick.Sleep(held, interval) {
			safeUntil := time.Now().Add(ttl - interval)
			switch kept, err := k.Store.KeepPlace(held, id, ttl); {
			case err != nil:
				k.warn(held, err)
			case kept:
				lapse.Reset(time.Until(safeUntil))
			default:
				end()
			}
		}
	})
	return id, held, func() {
		end()
		renewing.Wait()
		lapse.Stop()
		ctx, cancel := tick.Uninterrupted(ctx)
		defer cancel()
		if err := k.Store.LeaveLine(ctx, id); err != nil {
			k.warn(ctx, err)
		}
	}, nil
}

// await reports whether a place came to be among the first before it was lost.
func (k Keeper) await(ctx context.Context, id int64, leases int) bool {
	for {
		ahead, kept, err := k.Store.AheadInLine(ctx, id)
		wait := min(poll*time.Duration(1+4*(ahead-leases)), time.Second)
		switch {
		case err != nil:
			k.warn(ctx, err)
			wait = time.Second
		case !kept || ahead < leases:
			return kept
		}
		if !tick.Sleep(ctx, wait) {
			return false
		}
	}
}

func (k Keeper) warn(ctx context.Context, err error) {
	if ctx.Err() == nil {
		k.Log.WarnContext(ctx, "a lease is waiting for the database", "error", err)
	}
}
