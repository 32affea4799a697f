package localpg

import (
	"context"
	"log/slog"
	"os"
	"sync"
	"time"
)

const restartPause = 2 * time.Second

// restartWhenEnded keeps the server running at its address, for as long as it takes someone to free the disk.
func (s *Server) restartWhenEnded(c cluster) {
	ctx, cancel := context.WithCancel(context.Background())
	c.socketDir = s.socketDir
	var watching sync.WaitGroup
	watching.Go(func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-s.process.ended:
			}
			log, _ := os.ReadFile(c.logPath()) // Without it the message is only shorter.
			slog.Error("PostgreSQL has stopped, and is started again", "why", complaint(log))
			s.process.lifeline.Close()
			s.process = c.startWhenItCan(ctx)
			if s.process == nil {
				return
			}
		}
	})
	s.stopRestarts = func() {
		cancel()
		watching.Wait()
	}
}

// startWhenItCan returns nil if ctx ends first.
func (c cluster) startWhenItCan(ctx context.Context) *process {
	for told := false; ; told = true {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(restartPause):
		}
		again, err := c.start(ctx)
		if err == nil {
			return again.process
		}
		if !told && ctx.Err() == nil {
			slog.Error("PostgreSQL cannot start, and is tried every few seconds", "error", err)
		}
	}
}
