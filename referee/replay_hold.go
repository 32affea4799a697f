package referee

import (
	"context"
	"errors"
	"sync"
	"time"

	"referee/models"
	"referee/models/store"
)

// A run can have several jobs. So a worker holds its run for a short term, which it keeps renewing, and a run whose
// hold lapses gets a new job.
const (
	holdTerm  = 30 * time.Second
	holdPulse = 5 * time.Second
)

// holding does work unless another worker holds the run. If work fails, the run is free for the job's next attempt.
func (s *Service) holding(ctx context.Context, run models.FindingRun, work func() error) error {
	held, err := s.store.HoldRun(ctx, run, holdTerm)
	if err == nil && held {
		stop := s.repeat(ctx, holdPulse, func(ctx context.Context) error { return s.store.RenewHold(ctx, run, holdTerm) })
		defer stop() // Also after a panic, so that the hold lapses.
		err = work()
		stop()
	}
	if err != nil {
		ctx, cancel := uninterrupted(ctx)
		defer cancel()
		return errors.Join(err, s.store.ReleaseRun(ctx, run))
	}
	return nil
}

// resumeAbandoned gives a new job to each run whose worker has died.
func (s *Service) resumeAbandoned(ctx context.Context) error {
	return s.store.InTx(ctx, func(tx *store.Store) error {
		runs, err := tx.ReleaseAbandonedRuns(ctx)
		if err != nil {
			return err
		}
		for _, run := range runs {
			if err := enqueueResumed(ctx, tx, run); err != nil {
				return err
			}
		}
		return nil
	})
}

// repeat does a chore in the background, at once and then after each pause. Stop ends that, and waits for it.
func (s *Service) repeat(ctx context.Context, pause time.Duration, chore func(context.Context) error) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() {
		for ctx.Err() == nil {
			choreCtx, done := uninterrupted(ctx)
			if err := chore(choreCtx); err != nil {
				s.log.WarnContext(ctx, "a background task failed, and will be tried again", "error", err)
			}
			done()
			select {
			case <-ctx.Done():
			case <-time.After(pause):
			}
		}
	})
	return func() {
		cancel()
		running.Wait()
	}
}

// uninterrupted is for a short write that is worth finishing even when the process is stopping.
func uninterrupted(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), 20*time.Second)
}
