// Package judge takes one finding to its verdict, with no database. The check command and the workers both call it.
package judge

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"referee/models"
	"referee/referee/replay"
	"referee/referee/score"
)

// Judge replays findings in a pool of browsers.
type Judge struct {
	pool  *replay.Pool
	turns Turns
}

// New returns a judge that replays in the pool.
func New(pool *replay.Pool) *Judge { return &Judge{pool: pool, turns: newTurns()} }

// Replay makes as many attempts as the case needs, and keeps their evidence. An attempt that fails is part of the
// run: an error means that the context ended, or that the evidence could not be kept.
func (j *Judge) Replay(ctx context.Context, c Case, opts Options) (models.Run, error) {
	if c.suppressed() == models.ReasonRuleOff {
		return models.Run{}, nil
	}
	c = c.onItsSite()
	rule, err := compileRule(c.Check)
	if err != nil {
		return models.Run{}, err
	}
	t := j.newTrial(c, opts, rule)
	pace := opts.pace(t.run())
	for ; pace == Another; pace = opts.pace(t.run()) {
		if err := t.attemptSideBySide(ctx, 1); err != nil {
			return models.Run{}, err
		}
	}
	if pace == Stop {
		return t.keepEvidence(ctx)
	}
	if err := t.attemptSideBySide(ctx, score.FirstAttempts-len(t.recordings)); err != nil {
		return models.Run{}, err
	}
	if err := t.testDoubts(ctx); err != nil {
		return models.Run{}, err
	}
	// One at a time, since the first miss ends the run.
	for t.run().Count(models.ResultError) == 0 && wantsAnother(c, t.run()) {
		if err := t.attemptSideBySide(ctx, 1); err != nil {
			return models.Run{}, err
		}
	}
	if err := t.compareWithBaseline(ctx); err != nil {
		return models.Run{}, err
	}
	for wantsAnotherForBacking(c, t.run()) {
		recording, err := t.further(ctx, t.job())
		if err != nil {
			return models.Run{}, err
		}
		t.forBacking = append(t.forBacking, *recording)
	}
	return t.keepEvidence(ctx)
}

// trial is a run in the making.
type trial struct {
	judge *Judge
	c     Case
	opts  Options
	rule  compiledRule

	mu         sync.Mutex
	recordings []replay.Recording
	// cutOff and unique are the further, uncounted, replays.
	cutOff, unique *replay.Recording
	forBacking     []replay.Recording
	// baseline is the trial on the baseline, if one was made. That one has onBaseline set.
	baseline             *trial
	onBaseline, readOnly bool
	// needsAccount is set once an attempt could not share its account.
	needsAccount atomic.Bool
}

func (j *Judge) newTrial(c Case, opts Options, rule compiledRule) *trial {
	if opts.Logins == nil {
		opts.Logins = NewLogins()
	}
	return &trial{judge: j, c: c, opts: opts, rule: rule}
}

func (t *trial) run() models.Run {
	var run models.Run
	for _, recording := range t.recordings {
		run.Attempts = append(run.Attempts, recording.Attempt)
	}
	for _, recording := range t.forBacking {
		run.ForBacking = append(run.ForBacking, recording.Attempt)
	}
	if t.baseline != nil {
		run.Baseline = t.baseline.asBaseline()
	}
	if t.cutOff != nil {
		run.WithoutThirdParties = new(t.cutOff.Attempt)
	}
	if t.unique != nil {
		run.WithUniqueTexts = new(t.unique.Attempt)
	}
	return run
}

// testDoubts makes one uncounted replay for each thing, other than a bug, that could explain the failures.
func (t *trial) testDoubts(ctx context.Context) (err error) {
	job := t.job()
	// These ask whether the check can pass at all, and not whether the bug is fixed.
	job.Earlier = nil
	if mayBeThirdParties(t.run()) {
		cutOff := job
		cutOff.CutOffThirdParties = true
		if t.cutOff, err = t.further(ctx, cutOff); err != nil {
			return err
		}
		t.tellProgress()
	}
	if t.c.mayBeUsedValue(t.run()) && heldOnlyFirst(t.recordings) {
		job.UniqueTexts = true
		if t.unique, err = t.further(ctx, job); err != nil {
			return err
		}
		t.tellProgress()
	}
	return nil
}

func (t *trial) further(ctx context.Context, job replay.Job) (*replay.Recording, error) {
	recording, err := t.attempt(ctx, job)
	return &recording, err
}

func (t *trial) attemptSideBySide(ctx context.Context, count int) error {
	group, ctx := errgroup.WithContext(ctx)
	for range count {
		group.Go(func() error {
			recording, err := t.attempt(ctx, t.job())
			if err != nil {
				return err
			}
			t.mu.Lock()
			defer t.mu.Unlock()
			t.recordings = append(t.recordings, recording)
			t.tellProgress()
			return nil
		})
	}
	return group.Wait()
}

func (t *trial) tellProgress() {
	if t.opts.Progress != nil {
		t.opts.Progress(t.run())
	}
}

// mayBeThirdParties reports whether the finding failed every time on a page that a third party had a hand in.
func mayBeThirdParties(run models.Run) bool {
	return run.Count(models.ResultReproduced) == len(run.Attempts) &&
		slices.ContainsFunc(run.Attempts, func(attempt models.Attempt) bool { return len(attempt.ThirdParties) > 0 })
}
