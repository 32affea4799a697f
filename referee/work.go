package referee

import (
	"context"
	"log/slog"
	"time"

	"github.com/riverqueue/river"
)

const (
	replayQueue = "replay"
	// errandQueue has the short jobs that need no browser. Every process works it, so that they never wait for a replay.
	errandQueue   = "errand"
	errandWorkers = 4
	// runTimeout is far above the longest honest run, and only ends one that hangs.
	runTimeout = time.Hour
)

// Work does the background jobs until ctx ends. A replay that is cut short is made again by the next worker.
func (s *Service) Work(ctx context.Context) error {
	stop := s.repeat(ctx, holdPulse, s.resumeAbandoned)
	defer stop()
	defer s.scanInBackground(ctx)()
	defer s.rescoreInBackground(ctx)()
	defer s.repeat(ctx, probePulse, s.endOutages)()
	defer s.repeat(ctx, schedulePulse, s.checkOnSchedule)()
	defer s.repeat(ctx, deliveryPulse, s.deliverAlerts)()
	defer s.keepJiraCurrent(ctx)()
	workers := river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(s.replay))
	river.AddWorker(workers, river.WorkFunc(s.diagnose))
	queues := map[string]river.QueueConfig{errandQueue: {MaxWorkers: errandWorkers}}
	if s.workers > 0 {
		queues[replayQueue] = river.QueueConfig{MaxWorkers: s.workers}
	}
	if s.workers > 0 && s.diagnoser != nil {
		queues[diagnosisQueue] = river.QueueConfig{MaxWorkers: s.workers}
	}
	return s.store.Work(ctx, river.Config{
		Workers:    workers,
		Queues:     queues,
		JobTimeout: runTimeout,
		Logger:     slog.New(warningsOnly{s.log.Handler()}),
	})
}

// warningsOnly keeps the job queue's running commentary out of the log.
type warningsOnly struct{ slog.Handler }

func (h warningsOnly) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && h.Handler.Enabled(ctx, level)
}
