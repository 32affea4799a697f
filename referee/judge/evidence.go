package judge

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"referee/models"
	"referee/referee/replay"
)

// keepEvidence returns the run with its evidence stored. Which attempts keep a screenshot of every step is known
// only now: the one that is shown, and the first that disagrees with it.
func (t *trial) keepEvidence(ctx context.Context) (models.Run, error) {
	run := t.run()
	if t.opts.Keep == nil {
		return run, nil
	}
	shown := run.Shown()
	disagreeing := slices.IndexFunc(run.Attempts, func(attempt models.Attempt) bool {
		return attempt.Result != run.Attempts[shown].Result && attempt.Result != models.ResultError
	})
	var err error
	for i, recording := range t.recordings {
		if run.Attempts[i].Evidence, err = t.keep(ctx, fmt.Sprintf("attempt-%d", i+1), recording, i == shown || i == disagreeing); err != nil {
			return models.Run{}, err
		}
	}
	for i, recording := range t.forBacking {
		if run.ForBacking[i].Evidence, err = t.keep(ctx, fmt.Sprintf("attempt-%d", len(t.recordings)+i+1), recording, false); err != nil {
			return models.Run{}, err
		}
	}
	if t.baseline != nil {
		for i, recording := range t.baseline.recordings {
			if run.Baseline.Attempts[i].Evidence, err = t.keep(ctx, fmt.Sprintf("baseline-%d", i+1), recording, false); err != nil {
				return models.Run{}, err
			}
		}
	}
	if t.cutOff != nil {
		if run.WithoutThirdParties.Evidence, err = t.keep(ctx, "without-third-parties", *t.cutOff, false); err != nil {
			return models.Run{}, err
		}
	}
	if t.unique != nil {
		if run.WithUniqueTexts.Evidence, err = t.keep(ctx, "with-unique-texts", *t.unique, false); err != nil {
			return models.Run{}, err
		}
	}
	return run, nil
}

func (t *trial) keep(ctx context.Context, folder string, recording replay.Recording, everyStep bool) (evidence models.Evidence, err error) {
	if len(recording.Frames) == 0 {
		return models.Evidence{}, nil
	}
	store := func(name string, content []byte) (location string) {
		if err == nil && content != nil {
			location, err = t.opts.Keep(ctx, folder+"/"+name, content)
		}
		return location
	}
	timeline, err := json.Marshal(recording.Timeline)
	if err != nil {
		return models.Evidence{}, err
	}
	trace, err := recording.Trace(t.c.Check.Bundle.Title, everyStep)
	last := len(recording.Frames) - 1
	evidence = models.Evidence{
		Screenshot: store("screenshot.jpg", recording.Frames[last]), Trace: store("trace.zip", trace), Timeline: store("timeline.json", timeline),
	}
	if everyStep {
		for i, frame := range recording.Frames[:last] {
			evidence.Steps = append(evidence.Steps, store(fmt.Sprintf("step-%02d.jpg", i+1), frame))
		}
		evidence.Steps = append(evidence.Steps, evidence.Screenshot)
	}
	if err != nil {
		return models.Evidence{}, fmt.Errorf("the evidence could not be kept: %w", err)
	}
	return evidence, nil
}
