package lifecycle

import (
	"context"
	"slices"
	"time"

	"github.com/riverqueue/river"

	"referee/models"
	"referee/models/store"
)

// A project's jobs go by these priorities, and within one by their times.
const (
	priorityCritical = 1 + iota
	priorityNew
	priorityAsked
	priorityRoutine
)

// A new finding's time lies in the past, and is the later the more its source and its sender have waiting. So sources take
// turns, and one with nothing waiting goes first.
const (
	headStart  = 30 * 24 * time.Hour
	sourceTurn = time.Minute
	senderTurn = time.Second
	// mostTurns bounds the counting where there is no limit on a backlog.
	mostTurns = 10_000
)

// FirstInLine is for a job that a person is watching.
func FirstInLine(project string) *river.InsertOpts {
	return &river.InsertOpts{Queue: ReplayQueue(project), Priority: priorityCritical, ScheduledAt: time.Now().Add(-2 * headStart)}
}

// StartFirstRun is StartRun for a new finding. It refuses a sender who has most findings waiting in the project, unless that is 0.
func (f *Locked) StartFirstRun(ctx context.Context, project models.Project, sender string, most int) error {
	place := store.Place{Sender: f.Project + " " + sender, Source: f.Check.Bundle.Source, Priority: priorityNew}
	backlog, err := f.tx.Backlog(ctx, place.Sender, place.Source, max(most, mostTurns))
	if err != nil {
		return err
	}
	if most > 0 && backlog.OfSender >= most {
		refusal := models.Errorf(models.ErrRateLimited,
			"this token has %d findings waiting for their verdicts, which is the limit; send this one again once some have been judged", backlog.OfSender)
		refusal.RetryAfter = 30 * time.Second
		return refusal
	}
	turn := time.Duration(backlog.OfSource)*sourceTurn + time.Duration(backlog.OfSender)*senderTurn
	place.Time = time.Now().Add(min(turn-headStart, 0))
	// A source's findings keep their order, also when its backlog has shrunk.
	if backlog.Last.Time.After(place.Time) {
		place.Time = backlog.Last.Time
	}
	if mayBeCritical(project, f.Check) {
		place.Priority = priorityCritical
	}
	run, err := f.tx.AddRun(ctx, f.ID, models.TriggerSubmission)
	if err != nil {
		return err
	}
	f.Replaying = true
	if err := f.tx.SetPlace(ctx, run.ID, place); err != nil {
		return err
	}
	return f.tx.Enqueue(ctx, ReplayJob{Finding: f.ID, Run: run.ID}, &river.InsertOpts{Queue: ReplayQueue(f.Project), Priority: place.Priority, ScheduledAt: place.Time})
}

// mayBeCritical goes by what can be known before a replay. Where a click leads cannot.
func mayBeCritical(project models.Project, check models.Check) bool {
	rule := check.Rule
	opensCriticalPage := slices.ContainsFunc(check.Bundle.Steps, func(step models.Step) bool {
		address, err := project.Resolve(step.URL)
		return step.URL != "" && err == nil && project.SurfaceAt(address.Path).Critical
	})
	switch {
	case rule.Severity == models.SeverityCritical, rule.BuiltIn().Critical != nil:
		return true
	default:
		return rule.Oracle == models.OracleUniversal && opensCriticalPage
	}
}
