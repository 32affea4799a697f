package referee

import (
	"context"
	"log/slog"
	"time"

	"github.com/riverqueue/river"
)

const (
	replayQueue = "replay"
	// runTimeout is far above the longest honest run, and only ends one that hangs.
	runTimeout = time.Hour
)

// Work does the background jobs until ctx ends. A replay that is cut short is made again by the next worker.
func (s *Service) Work(ctx context.Context) error {
	if s.workers == 0 {
		<-ctx.Done()
		return nil
	}
	stop := s.repeat(ctx, holdPulse, s.resumeAbandoned)
	defer stop()
	workers := river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(s.replay))
	return s.store.Work(ctx, river.Config{
		Workers:    workers,
		Queues:     map[string]river.QueueConfig{replayQueue: {MaxWorkers: s.workers}},
		JobTimeout: runTimeout,
		Logger:     slog.New(warningsOnly{s.log.Handler()}),
	})
}

// warningsOnly keeps the job queue's running commentary out of the log.
type warningsOnly struct{ slog.Handler }

func (h warningsOnly) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && h.Handler.Enabled(ctx, level)
}
