package judge

import (
	"context"
	"sync"

	"referee/models"
)

// Logins keeps count of the logins that a project's site has refused. It is asked and told while the attempt has its
// turn at the account, so no two attempts race.
type Logins interface {
	// Paused returns the last refusal if the account may not be tried, or else nothing.
	Paused(ctx context.Context, account string) (refusal string, err error)
	// Tried takes note of a login. The refusal is empty if the site accepted it.
	Tried(ctx context.Context, account, refusal string) error
}

// NewLogins returns a count that is kept in memory.
func NewLogins() Logins { return &localLogins{refusals: map[string][]string{}} }

type localLogins struct {
	mu       sync.Mutex
	refusals map[string][]string
}

func (l *localLogins) Paused(_ context.Context, account string) (string, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if refusals := l.refusals[account]; len(refusals) >= models.RefusalsToPause {
		return refusals[len(refusals)-1], nil
	}
	return "", nil
}

func (l *localLogins) Tried(_ context.Context, account, refusal string) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if refusal == "" {
		delete(l.refusals, account)
	} else {
		l.refusals[account] = append(l.refusals[account], refusal)
	}
	return nil
}
