package judge

import (
	"context"
	"time"

	"referee/models"
	"referee/referee/gate"
	"referee/referee/replay"
)

const (
	triesPerAttempt = 3
	retryDelay      = 250 * time.Millisecond
)

// attempt makes one attempt, and tries twice more if our side fails.
func (t *trial) attempt(ctx context.Context, cutOffThirdParties bool) (replay.Recording, error) {
	job := replay.Job{
		Project: t.c.Project, Check: t.c.Check, Rule: t.rule.ruling,
		IsThirdParty: gate.ThirdParties(t.c.Project), CutOffThirdParties: cutOffThirdParties,
		AllowClientErrors: t.rule.allowsClientErrors(),
		WatchImages:       t.rule.reads(string(models.SignalBrokenImage)),
		Film:              t.opts.Keep != nil,
	}
	for try := 1; ; try++ {
		recording, err := t.replayInTurn(ctx, job)
		if err != nil || recording.Attempt.Result != models.ResultError || try == triesPerAttempt {
			recording.Attempt = t.rule.relevant(recording.Attempt)
			return recording, err
		}
		select {
		case <-time.After(time.Duration(try) * retryDelay):
		case <-ctx.Done():
			return replay.Recording{}, ctx.Err()
		}
	}
}

// allowsClientErrors reports whether a goto may answer 4xx. Anyone can make up an address that does not exist, so a
// broken link has to be followed from a page.
func (r compiledRule) allowsClientErrors() bool {
	return r.Oracle == models.OracleAgent || r.condition.Reads("status") && !r.IsBuiltInUniversal()
}
