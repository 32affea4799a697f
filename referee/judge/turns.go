package judge

import (
	"context"
	"sync"

	"referee/models"
)

// exclusiveKey names what the case's attempts must have to themselves, or is empty if they may run side by side.
// A reset would wipe the data from under any other attempt, and an account has one basket.
func exclusiveKey(c Case) string {
	site := models.Origin(c.Project.BaseURL)
	switch account := c.Check.Bundle.Setup.Account; {
	case c.Project.Reset.URL != "":
		return "reset " + site
	case account != "":
		return "account " + site + " " + account
	default:
		return ""
	}
}

// turns lets one holder at a time have each key, in the order of asking.
type turns struct {
	mu    sync.Mutex
	seats map[string]chan struct{}
}

func newTurns() *turns { return &turns{seats: map[string]chan struct{}{}} }

func (t *turns) take(ctx context.Context, key string) (release func(), err error) {
	t.mu.Lock()
	seat, known := t.seats[key]
	if !known {
		seat = make(chan struct{}, 1)
		t.seats[key] = seat
	}
	t.mu.Unlock()
	select {
	case seat <- struct{}{}:
		return func() { <-seat }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
