package store_test

import (
	"context"
	"log/slog"
	"sync"
	"testing"

	"github.com/riverqueue/river"

	"referee/models/store"
	"referee/models/storetest"
)

type greeting struct{}

func (greeting) Kind() string { return "greeting" }

// logSignal is closed by the first line that is logged.
type logSignal struct {
	once   sync.Once
	logged chan struct{}
}

func (l *logSignal) Write(line []byte) (int, error) {
	l.once.Do(func() { close(l.logged) })
	return len(line), nil
}

func TestWorkersThatStartWhileTheDatabaseIsDownWaitForIt(t *testing.T) {
	address := storetest.URL(t)
	s, err := store.Open(t.Context(), address)
	if err == nil {
		defer s.Close()
		err = s.Enqueue(t.Context(), greeting{}, nil)
	}
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	workers := river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(func(context.Context, *river.Job[greeting]) error { stop(); return nil }))
	warnings, ended := &logSignal{logged: make(chan struct{})}, make(chan error)

	bringUp := storetest.TakeDown(t, address)
	go func() {
		ended <- s.Work(ctx, river.Config{
			Workers: workers, Queues: map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: 1}},
			Logger: slog.New(slog.NewTextHandler(warnings, &slog.HandlerOptions{Level: slog.LevelWarn})),
		}, func(string) map[string]river.QueueConfig { return nil })
	}()
	select {
	case <-warnings.logged:
		bringUp()
		err = <-ended
	case err = <-ended:
	}
	if err != nil || ctx.Err() == nil {
		t.Errorf("the workers ended with %v, and did not do the job", err)
	}
}
