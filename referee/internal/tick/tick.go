// Package tick has the waits and the loops of background work.
package tick

import (
	"context"
	"log/slog"
	"math/rand/v2"
	"sync"
	"time"
)

// Task is background work. After an error it is simply done again.
type Task func(context.Context) error

// Repeat does a task in the background, at once and then after each interval. Stop ends that, and waits for it.
func Repeat(ctx context.Context, log *slog.Logger, interval time.Duration, task Task) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() {
		for again := ctx.Err() == nil; again; again = Sleep(ctx, interval) {
			if err := task(ctx); err != nil && ctx.Err() == nil {
				log.WarnContext(ctx, "a background task failed, and will be tried again", "error", err)
			}
		}
	})
	return func() {
		cancel()
		running.Wait()
	}
}

// ToItsEnd lets a short task finish when the process is stopping.
func ToItsEnd(task Task) Task {
	return func(ctx context.Context) error {
		ctx, cancel := Uninterrupted(ctx)
		defer cancel()
		return task(ctx)
	}
}

// Sleep waits, and reports whether ctx has lasted through that.
func Sleep(ctx context.Context, wait time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(wait):
		return true
	}
}

// Backoff doubles from two seconds, and adds up to a quarter so that processes do not return in step.
func Backoff(failures int, longest time.Duration) time.Duration {
	pause := min(2*time.Second<<min(failures, 20), longest)
	return pause + rand.N(pause/4)
}

// RetryPause doubles from ten seconds after the first try, up to LongestRetryPause.
func RetryPause(tries int) time.Duration {
	return min(10*time.Second<<min(tries-1, 10), LongestRetryPause)
}

// LongestRetryPause bounds the wait of a replay or an alert that keeps failing.
const LongestRetryPause = 10 * time.Minute

// Uninterrupted is for a short write that is worth finishing even when the process is stopping.
func Uninterrupted(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), 20*time.Second)
}

// WithGrace returns a context that ends a few seconds after ctx.
func WithGrace(ctx context.Context) (context.Context, context.CancelFunc) {
	lasting, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(3*time.Second, cancel) })
	return lasting, func() {
		stop()
		cancel()
	}
}
