package referee

import (
	"context"
	"log/slog"

	"referee/models/store"
	"referee/referee/internal/lease"
	"referee/referee/internal/worker"
)

// Work does all background work until ctx ends. A replay that is cut short is made again by the next worker.
func (s *Service) Work(ctx context.Context) error {
	defer s.triage.StartRescoring(ctx)()
	defer s.alerts.Start(ctx)()
	defer s.filing.Start(ctx)()
	chores := worker.Chores{
		CheckOnSchedule: s.triage.CheckOnSchedule, ExpirePreviews: s.triage.ExpirePreviews, QueueDigests: s.alerts.QueueDigests, SweepEvidence: s.artifacts.SweepOrphans,
	}
	if s.artifacts.Life > 0 {
		chores.ExpireEvidence = s.artifacts.Expire
	}
	return s.worker.Work(ctx, chores)
}

// WorkOnReplays is the part of Work that needs a browser: replays, diagnoses and scans.
func (s *Service) WorkOnReplays(ctx context.Context) error {
	return s.worker.Work(ctx, worker.Chores{})
}

// Turns are a judge's turns, kept in the database so that they hold across processes and across its restarts.
type Turns struct{ leases lease.Keeper }

// NewTurns returns the turns of every process on a database.
func NewTurns(db *store.Store, log *slog.Logger) *Turns {
	return &Turns{lease.Keeper{Store: db, Log: log}}
}

// Take waits for one of a line's seats, in the order of asking. It also waits out a database that is down.
func (t *Turns) Take(ctx context.Context, line string, seats int) (turn context.Context, release func(), err error) {
	return t.leases.Wait(ctx, line, seats)
}
