package offline

import (
	"context"
	"os"
	"slices"

	"referee/models"
	"referee/referee/judge"
	"referee/referee/replay"
)

// judgeAll judges the findings in a browser, which it starts only if some finding can be replayed.
func (j *judging) judgeAll(ctx context.Context, findings []finding) error {
	if !slices.ContainsFunc(findings, func(f finding) bool { return f.empty == nil }) {
		return j.judgeWith(ctx, nil, 1, findings)
	}
	pool, err := replay.NewPool(replay.Config{Browser: os.Getenv("REFEREE_BROWSER"), Slots: j.flags.workers})
	if err != nil {
		// The reports are still written, with each finding as not judged.
		noBrowser := func(context.Context, judge.Case, judge.Options) (models.Run, error) { return models.Run{}, err }
		return j.judgeWith(ctx, noBrowser, 1, findings)
	}
	defer pool.Close()
	// A finding always has an attempt under way or waiting, so one more than the slots keeps them full.
	return j.judgeWith(ctx, judge.New(pool).Replay, pool.Slots()+1, findings)
}
