package judge

import (
	"context"
	"fmt"
	"time"

	"referee/models"
	"referee/referee/gate"
	"referee/referee/replay"
)

const (
	triesPerAttempt = 3
	retryDelay      = 250 * time.Millisecond
)

func (t *trial) job() replay.Job {
	return replay.Job{
		Project: t.c.Project, Check: t.c.Check.Played(), Rule: t.rule.ruling, Reads: t.rule.reads, Earlier: t.c.Earlier,
		IsThirdParty:      gate.ThirdParties(t.c.Project),
		AllowClientErrors: t.rule.allowsClientErrors(),
		WatchImages:       t.rule.reads(string(models.SignalBrokenImage)),
		KeepBodies:        t.rule.readsBodies(),
		OnlyLastErrors:    t.rule.looksForCause(),
		Witness:           t.c.Project.Backs(),
		OnBaseline:        t.onBaseline,
		ReadOnly:          t.readOnly,
		Film:              t.opts.Keep != nil,
	}
}

// attempt makes one attempt, and tries twice more if our side fails.
func (t *trial) attempt(ctx context.Context, job replay.Job) (replay.Recording, error) {
	var last replay.Recording
	for try := 1; ; try++ {
		recording, err := t.replayInTurn(ctx, job)
		if err != nil {
			return replay.Recording{}, err
		}
		// The refusal that paused the account says more than the pause, and has the evidence.
		if recording.Attempt.Cause == models.CausePaused && last.Attempt.Cause == models.CauseLogin {
			return last, nil
		}
		last = recording
		if recording.Attempt.Result != models.ResultError || recording.Attempt.Cause == models.CausePaused || try == triesPerAttempt || t.opts.NoRetries {
			recording.Attempt = t.rule.relevant(recording.Attempt)
			return recording, nil
		}
		select {
		case <-time.After(time.Duration(try) * retryDelay):
		case <-ctx.Done():
			return replay.Recording{}, ctx.Err()
		}
	}
}

// replayUnlessPaused opens no browser for an account that has been refused too often.
func (t *trial) replayUnlessPaused(ctx context.Context, job replay.Job) (replay.Recording, error) {
	site := job.Project.Site()
	for _, account := range job.Check.Bundle.Accounts() {
		refusal, err := t.opts.Logins.Paused(ctx, site.Account(account))
		if err != nil {
			return replay.Recording{}, err
		}
		if refusal != "" {
			message := fmt.Sprintf("account %s is paused, since its login was refused %d times in a row: %s", account, models.RefusalsToPause, refusal)
			return failedRecording(models.CausePaused, message), nil
		}
	}
	recording, err := t.judge.pool.Replay(ctx, job)
	if err != nil {
		return replay.Recording{}, err
	}
	for _, login := range recording.Logins {
		if err := t.opts.Logins.Tried(ctx, site.Account(login.Account), login.Refusal); err != nil {
			return replay.Recording{}, err
		}
	}
	return recording, nil
}

// failedRecording is an attempt that our side could not begin.
func failedRecording(cause models.Cause, message string) replay.Recording {
	return replay.Recording{Attempt: models.Attempt{Result: models.ResultError, Cause: cause, Message: message}}
}

// allowsClientErrors reports whether a goto may answer 4xx. Anyone can make up an address that does not exist, so a
// broken link has to be followed from a page.
func (r compiledRule) allowsClientErrors() bool {
	return r.TakesAnyCondition() || r.condition.Reads("status") && !r.IsBuiltInUniversal()
}
