package judge

import (
	"context"
	"errors"
	"sync"

	"referee/models"
	"referee/referee/replay"
)

// Turns limits how many attempts use one thing at a time.
type Turns interface {
	// Take waits for one of a line's seats. The turn ends early if the seat is lost. The only error is the context's.
	Take(ctx context.Context, line string, seats int) (turn context.Context, release func(), err error)
}

// WithTurns returns a judge that takes these turns, which other processes may share, in place of its own.
func (j *Judge) WithTurns(turns Turns) *Judge { return &Judge{pool: j.pool, turns: turns} }

// line is something that only so many attempts may use at once.
type line struct {
	name  string
	seats int
}

// linesOf lists what the case's attempts wait for, in one order for all. A reset would wipe the data from under any other
// attempt, a cleanup from under another with one, and an account has one basket. The project's own limit comes last, so
// that waiting for an account takes none of its seats.
func linesOf(c Case) (lines []line) {
	site := models.Origin(c.Project.BaseURL)
	if c.Project.Reset.URL != "" {
		lines = append(lines, line{"reset " + site, 1})
	} else {
		if len(c.Check.Bundle.Cleanup) > 0 {
			lines = append(lines, line{"cleanup " + site, 1})
		}
		for _, account := range c.Check.Bundle.Accounts() {
			lines = append(lines, line{"account " + site + " " + account, 1})
		}
	}
	if seats := c.Project.Replays.Concurrent; seats > 0 {
		lines = append(lines, line{"project " + site + " " + c.Project.Name, seats})
	}
	return lines
}

func (t *trial) replayInTurn(ctx context.Context, job replay.Job) (replay.Recording, error) {
	return t.replayAfter(ctx, linesOf(t.c), job)
}

// replayAfter waits in each line, and then replays. An attempt that loses its turn may have been disturbed, and is made anew.
func (t *trial) replayAfter(ctx context.Context, lines []line, job replay.Job) (replay.Recording, error) {
	if len(lines) == 0 {
		return t.replayUnlessPaused(ctx, job)
	}
	for {
		turn, release, err := t.judge.turns.Take(ctx, lines[0].name, lines[0].seats)
		if err != nil {
			return replay.Recording{}, err
		}
		recording, err := func() (replay.Recording, error) {
			defer release()
			recording, err := t.replayAfter(turn, lines[1:], job)
			if turn.Err() != nil {
				err = errTurnEnded
			}
			return recording, err
		}()
		if !errors.Is(err, errTurnEnded) {
			return recording, err
		}
		if ctx.Err() != nil {
			return replay.Recording{}, context.Cause(ctx)
		}
	}
}

var errTurnEnded = errors.New("the turn has ended")

// localTurns are those of one process, in the order of asking.
type localTurns struct {
	mu    sync.Mutex
	seats map[line]chan struct{}
}

func newTurns() *localTurns { return &localTurns{seats: map[line]chan struct{}{}} }

func (t *localTurns) Take(ctx context.Context, name string, seats int) (turn context.Context, release func(), err error) {
	t.mu.Lock()
	taken, known := t.seats[line{name, seats}]
	if !known {
		taken = make(chan struct{}, seats)
		t.seats[line{name, seats}] = taken
	}
	t.mu.Unlock()
	select {
	case taken <- struct{}{}:
		return ctx, func() { <-taken }, nil
	case <-ctx.Done():
		return nil, nil, ctx.Err()
	}
}
