package judge

import (
	"context"
	"maps"
	"slices"
	"time"

	"referee/models"
)

// Budget bounds a diagnosis. The search for the shortest steps gets two thirds of the time.
type Budget struct {
	// Replays is the most that the search may make. Confirming its result and the controls take up to ten more.
	Replays int
	Time    time.Duration
}

// Diagnose finds the shortest steps of a finding that reproduced in the run, and what it depends on. Its replays
// count for nothing and keep no evidence. When the budget or the context ends, it returns what it has established.
func (j *Judge) Diagnose(ctx context.Context, c Case, run models.Run, budget Budget) (models.Diagnosis, error) {
	rule, err := compileRule(c.Check.Unbacked())
	if err != nil {
		return models.Diagnosis{}, err
	}
	c, logins := c.onItsSite(), NewLogins()
	return diagnose(ctx, c.Check, run, budget, func(ctx context.Context, b models.Bundle) (models.Attempt, error) {
		varied := c
		varied.Check = c.Check.Unbacked()
		varied.Check.Bundle, varied.Earlier = b, nil
		t := j.newTrial(varied, Options{Logins: logins}, rule)
		recording, err := t.attempt(ctx, t.job())
		if c.Check.Claimed != nil {
			return judgeUnder(c.Check.Rule, recording.Attempt), err
		}
		return recording.Attempt, err
	}), nil
}

// replayOnce makes one attempt at a changed bundle. An error means that the time is up.
type replayOnce func(context.Context, models.Bundle) (models.Attempt, error)

// inquiry is a diagnosis in the making.
type inquiry struct {
	check   models.Check
	run     models.Run
	once    replayOnce
	replays int
}

func diagnose(ctx context.Context, check models.Check, run models.Run, budget Budget, once replayOnce) models.Diagnosis {
	if k, n := run.Tally(); k == 0 || k < n {
		return models.Diagnosis{Note: "The finding did not reproduce every time, so a replay with fewer steps or another setup would prove nothing."}
	}
	ctx, cancel := context.WithTimeout(ctx, budget.Time)
	defer cancel()
	searchEnds := time.Now().Add(budget.Time * 2 / 3)
	q := &inquiry{check: check, run: run, once: once}

	// The site may have changed since the verdict. If it has been fixed, every control would hold, and mislead.
	var found models.Diagnosis
	switch baseline := q.replay(ctx, check.Bundle); {
	case baseline.Result == models.ResultHeld:
		return models.Diagnosis{Replays: q.replays, Note: "The steps did not fail when they were replayed for the ticket, so nothing was varied."}
	case baseline.Result != models.ResultReproduced:
		return models.Diagnosis{Replays: q.replays, Note: "The steps could not be replayed for the ticket: " + baseline.Message}
	case q.showsTheSame(baseline):
		found.Shortest, found.Note = q.shorten(ctx, searchEnds, budget.Replays)
	default:
		found.Note = "The steps now fail with other evidence than in the verdict, so they were not shortened."
	}
	subject := check.Bundle
	if len(found.Shortest) > 0 {
		subject.Steps = found.ShortestOf(subject.Steps)
	}
	for _, change := range variations(subject.Setup) {
		found.Controls = append(found.Controls, q.control(ctx, subject, change))
	}
	found.Replays = q.replays
	return found
}

func (q *inquiry) replay(ctx context.Context, b models.Bundle) models.Attempt {
	if ctx.Err() == nil {
		if attempt, err := q.once(ctx, b); err == nil {
			q.replays++
			return attempt
		}
	}
	return models.Attempt{Result: models.ResultError, Message: "the time ran out"}
}

// showsTheSame reports whether an attempt failed with the evidence of one of the verdict's attempts.
func (q *inquiry) showsTheSame(attempt models.Attempt) bool {
	attempt = attempt.Comparable()
	return attempt.Result == models.ResultReproduced && slices.ContainsFunc(q.run.Attempts, func(counted models.Attempt) bool {
		counted = counted.Comparable()
		// A universal finding is its signals, and its steps may have wandered on to any page.
		signalsSuffice := q.check.Rule.Oracle == models.OracleUniversal && len(ownSignals(counted)) > 0
		return (signalsSuffice || models.PathOf(attempt.URL) == models.PathOf(counted.URL)) &&
			attempt.Status == counted.Status && attempt.Title == counted.Title &&
			maps.EqualFunc(attempt.Observed, counted.Observed, models.Value.Equal) &&
			maps.Equal(ownSignals(attempt), ownSignals(counted))
	})
}

func ownSignals(attempt models.Attempt) map[string]bool {
	signals := map[string]bool{}
	for _, signal := range attempt.Signals {
		if isOwn(signal) {
			signals[string(signal.Kind)+" "+signal.Text] = true
		}
	}
	return signals
}
