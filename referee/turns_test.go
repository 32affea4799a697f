package referee_test

import (
	"context"
	"log/slog"
	"sync/atomic"
	"testing"
	"time"

	"referee/models"
	"referee/referee"
	"referee/referee/judge"
	"referee/referee/refereetest"
)

func TestTurnsHoldAcrossProcesses(t *testing.T) {
	h := refereetest.New(t, refereetest.NoWorkers)
	log := slog.New(slog.NewTextHandler(t.Output(), nil))
	processes := []*referee.Turns{referee.NewTurns(h.Store, log), referee.NewTurns(h.Beside(t, refereetest.NoWorkers).Store, log)}
	for _, seats := range []int{1, 3} {
		var seated, arrived atomic.Int32
		full := make(chan struct{})
		atOnce(8, func(i int) {
			_, release, err := processes[i%2].Take(t.Context(), "account\x00", seats)
			if err != nil {
				t.Error(err)
				return
			}
			defer release()
			defer seated.Add(-1)
			if now := int(seated.Add(1)); now > seats {
				t.Errorf("%d sit on %d seats", now, seats)
			}
			// Nobody leaves until every seat is in use, and then not before others have had time to barge in.
			if int(arrived.Add(1)) == seats {
				close(full)
			}
			<-full
			_, leave, err := processes[i%2].Take(t.Context(), "another line", 8)
			if err != nil {
				t.Error(err)
				return
			}
			leave()
		})
	}
}

func TestTheTurnOfADeadProcessLapses(t *testing.T) {
	h := refereetest.New(t, refereetest.NoWorkers)
	dead, err := h.Store.JoinLine(t.Context(), "reset", time.Second)
	ok(t, err)
	_, release, err := referee.NewTurns(h.Store, slog.Default()).Take(t.Context(), "reset", 1)
	ok(t, err)
	defer release()
	kept, err := h.Store.KeepPlace(t.Context(), dead, time.Minute)
	ok(t, err)
	equal(t, "the dead process has its place", kept, false)
}

func TestATurnEndsWhenItsPlaceIsLost(t *testing.T) {
	t.Parallel()
	h := refereetest.New(t, refereetest.NoWorkers)
	turn, release, err := referee.NewTurns(h.Store, slog.Default()).Take(t.Context(), "reset", 1)
	ok(t, err)
	defer release()
	const first = 1
	ok(t, h.Store.LeaveLine(t.Context(), first))
	select {
	case <-turn.Done():
	case <-time.After(refereetest.Patience):
		t.Error("the turn goes on")
	}
}

func TestABacklogThatWaitsDoesNotHoldUpAnotherProject(t *testing.T) {
	h := refereetest.New(t, func(config *referee.Config) { config.Workers = 1 })
	waiting := make(chan struct{}, 5)
	h.Replayer.Follow(func(ctx context.Context, c judge.Case) models.Run {
		if c.Check.Bundle.Title != "Elsewhere" {
			waiting <- struct{}{}
			<-ctx.Done()
		}
		return refereetest.Run("RRR")
	})
	for _, title := range []string{"One", "Two", "Three"} {
		h.Submit(t, refereetest.Bundle(title, universal))
	}
	<-waiting

	_, err := h.Service.ApplyProject(t.Context(), "blog", models.NewProject(refereetest.BaseURL), "lead")
	ok(t, err)
	report := refereetest.Report(t, refereetest.Bundle("Elsewhere", universal))
	report.Project = "blog"
	finding, err := h.Service.Submit(t.Context(), report)
	ok(t, err)
	equal(t, "state", h.Verdict(t, finding.ID).State, models.StateQueued)
	equal(t, "the backlog", counts(t, h)[models.StatePending], 3)
}

func TestAStoppingWorkerEndsTheRunThatIsUnderWay(t *testing.T) {
	h := refereetest.New(t, refereetest.NoWorkers)
	ctx, stop := context.WithCancel(t.Context())
	var config referee.Config
	h.Beside(t, func(c *referee.Config) { config, c.Workers = *c, 0 })
	replayer := &refereetest.Replayer{}
	replayer.Follow(func(context.Context, judge.Case) models.Run {
		stop()
		return refereetest.Run("RRR")
	})
	config.Replayer, config.Drain = replayer, refereetest.Patience
	worker, err := referee.New(config)
	ok(t, err)

	id := h.Submit(t, refereetest.Bundle("Drained", universal)).ID
	ok(t, worker.WorkOnReplays(ctx))
	equal(t, "history", history(t, h, id), []string{"submitted agent > pending", "judged  > queued"})
}
