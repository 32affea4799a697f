package referee

import (
	"context"
	"crypto/sha256"
	"fmt"
	"log/slog"
	"time"

	"github.com/riverqueue/river"
)

const (
	replayQueue = "replay"
	// idleQueue gets no jobs. River does not start without a queue, and there may be no project yet.
	idleQueue = "idle"
	// runTimeout is far above the longest honest run, and only ends one that hangs.
	runTimeout = time.Hour
)

// Work does all background work until ctx ends. A replay that is cut short is made again by the next worker.
func (s *Service) Work(ctx context.Context) error {
	defer s.rescoreInBackground(ctx)()
	defer s.expireInBackground(ctx)()
	defer s.repeat(ctx, schedulePulse, s.checkOnSchedule)()
	defer s.repeat(ctx, deliveryPulse, s.deliverAlerts)()
	defer s.keepJiraCurrent(ctx)()
	return s.WorkOnReplays(ctx)
}

// WorkOnReplays is the part of Work that needs a browser: replays, diagnoses and scans.
func (s *Service) WorkOnReplays(ctx context.Context) error {
	defer s.repeat(ctx, holdPulse, s.resumeAbandoned)()
	defer s.scanInBackground(ctx)()
	defer s.repeat(ctx, probePulse, s.endOutages)()
	workers := river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(s.replay))
	river.AddWorker(workers, river.WorkFunc(s.diagnose))
	return s.store.Work(ctx, river.Config{
		Workers:         workers,
		Queues:          map[string]river.QueueConfig{idleQueue: {MaxWorkers: 1, FetchPollInterval: time.Hour}},
		JobTimeout:      runTimeout,
		SoftStopTimeout: s.drain,
		Logger:          slog.New(warningsOnly{s.log.Handler()}),
	}, s.queuesOf)
}

// queuesOf gives each project queues of its own, so that neither its backlog nor its findings that wait for a turn
// keep another's from starting. Projects meet only at the browser, which takes attempts in the order of asking.
func (s *Service) queuesOf(project string) map[string]river.QueueConfig {
	queues := map[string]river.QueueConfig{}
	if s.workers > 0 {
		queues[queueOf(replayQueue, project)] = river.QueueConfig{MaxWorkers: s.workers}
	}
	if s.workers > 0 && s.diagnoser != nil {
		queues[queueOf(diagnosisQueue, project)] = river.QueueConfig{MaxWorkers: s.workers}
	}
	return queues
}

// queueOf uses a digest, since not every slug fits in the name of a queue.
func queueOf(kind, project string) string {
	return fmt.Sprintf("%s-%.8x", kind, sha256.Sum256([]byte(project)))
}

// warningsOnly keeps the job queue's running commentary out of the log.
type warningsOnly struct{ slog.Handler }

func (h warningsOnly) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && h.Handler.Enabled(ctx, level)
}
