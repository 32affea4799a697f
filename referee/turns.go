package referee

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"referee/models/store"
)

const (
	// A dead worker keeps its turns for up to turnTerm. A live one that cannot renew a turn gives it up a pulse before that.
	turnTerm  = 20 * time.Second
	turnPulse = 3 * time.Second
	// turnPoll is the pause between two looks of the next in line. Those further back look less often.
	turnPoll = 20 * time.Millisecond
)

// Turns are a judge's turns, kept in the database so that they hold across processes and across its restarts.
type Turns struct {
	store *store.Store
	log   *slog.Logger
}

// NewTurns returns the turns of every process on a database.
func NewTurns(db *store.Store, log *slog.Logger) *Turns { return &Turns{store: db, log: log} }

// Take waits for one of a line's seats, in the order of asking. It also waits out a database that is down.
func (t *Turns) Take(ctx context.Context, line string, seats int) (turn context.Context, release func(), err error) {
	for ctx.Err() == nil {
		asked := time.Now()
		place, err := t.store.JoinLine(ctx, line, turnTerm)
		if err != nil {
			t.warn(ctx, err)
			pause(ctx, time.Second)
			continue
		}
		turn, release := t.keep(ctx, place, asked)
		if t.await(turn, place, seats) {
			return turn, release, nil
		}
		release()
	}
	return nil, nil, ctx.Err()
}

// keep renews a place until release is called. The context ends before anyone else can take the place for lapsed.
func (t *Turns) keep(ctx context.Context, place int64, since time.Time) (turn context.Context, release func()) {
	turn, end := context.WithCancel(ctx)
	lapse := time.AfterFunc(time.Until(since.Add(turnTerm-turnPulse)), end)
	var renewing sync.WaitGroup
	renewing.Go(func() {
		for pause(turn, turnPulse) {
			asked := time.Now()
			switch kept, err := t.store.KeepPlace(turn, place, turnTerm); {
			case err != nil:
				t.warn(turn, err)
			case kept:
				lapse.Reset(time.Until(asked.Add(turnTerm - turnPulse)))
			default:
				end()
			}
		}
	})
	return turn, func() {
		end()
		renewing.Wait()
		lapse.Stop()
		ctx, cancel := uninterrupted(ctx)
		defer cancel()
		if err := t.store.LeaveLine(ctx, place); err != nil {
			t.warn(ctx, err)
		}
	}
}

// await reports whether the place came to a seat before it was lost.
func (t *Turns) await(ctx context.Context, place int64, seats int) bool {
	for {
		ahead, kept, err := t.store.AheadInLine(ctx, place)
		wait := min(turnPoll*time.Duration(1+4*(ahead-seats)), time.Second)
		switch {
		case err != nil:
			t.warn(ctx, err)
			wait = time.Second
		case !kept || ahead < seats:
			return kept
		}
		if !pause(ctx, wait) {
			return false
		}
	}
}

func (t *Turns) warn(ctx context.Context, err error) {
	if ctx.Err() == nil {
		t.log.WarnContext(ctx, "an attempt is waiting for the database", "error", err)
	}
}

// pause waits, and reports whether ctx has lasted through that.
func pause(ctx context.Context, wait time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(wait):
		return true
	}
}
