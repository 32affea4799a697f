package judge

import (
	"context"
	"errors"
	"slices"
	"sync"

	"referee/models"
	"referee/referee/replay"
)

// Turns limits how many attempts use one thing at a time.
type Turns interface {
	// Take waits until fewer than seats of those who asked earlier are still in a line. The turn ends early if the seat is lost. The only error is the context's.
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
			if c.Project.Accounts[account].ReuseLogin {
				lines = append(lines, line{"readers " + site + " " + account, 1})
			}
		}
	}
	if seats := c.Project.Replays.Concurrent; seats > 0 {
		lines = append(lines, line{"project " + site + " " + c.Project.Name, seats})
	}
	return lines
}

func (t *trial) replayInTurn(ctx context.Context, job replay.Job) (replay.Recording, error) {
	if t.mayShareAccount(job) {
		recording, err := t.replayBesideReaders(ctx, job)
		if !recording.NeedsAccount && !errors.Is(err, errTurnEnded) {
			return recording, err
		}
		t.needsAccount.Store(true)
	}
	return t.replayAfter(ctx, linesOf(t.c), job)
}

// mayShareAccount is true of a flow under one kept login, until one of its attempts has been about to write.
func (t *trial) mayShareAccount(job replay.Job) bool {
	accounts := t.c.Check.Bundle.Accounts()
	switch {
	case len(accounts) != 1 || !t.c.Project.Accounts[accounts[0]].ReuseLogin:
		return false
	case t.c.Project.Reset.URL != "" || len(t.c.Check.Bundle.Cleanup) > 0:
		return false
	case job.Survey || job.ReadOnly:
		// A scan would have to begin again, and a read-only replay goes on past a write that is refused.
		return false
	default:
		return !t.needsAccount.Load()
	}
}

// replayBesideReaders holds the account's line only to join its readers. Whoever needs the account alone keeps that line,
// and so has just the earlier readers to wait for. That includes the attempt that must log in first.
func (t *trial) replayBesideReaders(ctx context.Context, job replay.Job) (replay.Recording, error) {
	lines := linesOf(t.c)
	account, readers := lines[0], lines[1]
	turn, release, err := t.judge.turns.Take(ctx, account.name, account.seats)
	if err != nil {
		return replay.Recording{}, err
	}
	release = sync.OnceFunc(release)
	defer release()
	if !t.judge.pool.KeepsLogin(job.Project, t.c.Check.Bundle.Accounts()[0]) {
		return t.replayDuring(turn, lines[1:], job)
	}
	turn, leave, err := t.judge.turns.Take(ctx, readers.name, mostReaders)
	if err != nil {
		return replay.Recording{}, err
	}
	defer leave()
	release()
	job.SharesAccount = true
	return t.replayDuring(turn, lines[2:], job)
}

// mostReaders bounds the attempts that a site sees under one session at a time.
const mostReaders = 8

func (t *trial) replayDuring(turn context.Context, lines []line, job replay.Job) (replay.Recording, error) {
	recording, err := t.replayAfter(turn, lines, job)
	if turn.Err() != nil {
		return replay.Recording{}, errTurnEnded
	}
	return recording, err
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
			return t.replayDuring(turn, lines[1:], job)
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

// localTurns are those of one process.
type localTurns struct {
	mu    sync.Mutex
	lines map[string][]*place
}

type place struct {
	seats  int
	seated func()
}

func newTurns() *localTurns { return &localTurns{lines: map[string][]*place{}} }

func (t *localTurns) Take(ctx context.Context, name string, seats int) (turn context.Context, release func(), err error) {
	seated := make(chan struct{})
	own := &place{seats, sync.OnceFunc(func() { close(seated) })}
	t.change(name, func(line []*place) []*place { return append(line, own) })
	leave := func() {
		t.change(name, func(line []*place) []*place { return slices.DeleteFunc(line, func(p *place) bool { return p == own }) })
	}
	select {
	case <-seated:
		return ctx, leave, nil
	case <-ctx.Done():
		leave()
		return nil, nil, ctx.Err()
	}
}

func (t *localTurns) change(name string, edit func([]*place) []*place) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.lines[name] = edit(t.lines[name])
	for ahead, waiting := range t.lines[name] {
		if ahead < waiting.seats {
			waiting.seated()
		}
	}
}
