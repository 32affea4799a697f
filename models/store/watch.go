package store

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
)

const (
	changesChannel = "referee_findings"
	reconnectPause = time.Second
)

// Interest names the findings that a watcher cares about. A field that is zero does not narrow them.
type Interest struct {
	Project string
	Finding int64
}

func (i Interest) overlaps(other Interest) bool {
	return (i.Project == "" || other.Project == "" || i.Project == other.Project) &&
		(i.Finding == 0 || other.Finding == 0 || i.Finding == other.Finding)
}

// Watch signals, until ctx ends, that a finding of interest may have been changed by any process. Signals carry
// nothing and run together, so a slow watcher holds nobody up: watch first, then read, and read again at each signal.
func (s *Store) Watch(ctx context.Context, interest Interest) <-chan struct{} {
	return s.watchers.add(ctx, interest)
}

// announce tells the watchers of a change when the transaction commits.
func (s *Store) announce(ctx context.Context, change Interest) error {
	if err := s.db.WithContext(ctx).Exec("SELECT pg_notify(?, ?)", changesChannel, document[Interest]{change}).Error; err != nil {
		return fmt.Errorf("announcing a change: %w", err)
	}
	return nil
}

// watchers share one listening connection, which is made when the first of them arrives.
type watchers struct {
	start    func()
	stop     context.CancelFunc
	listener sync.WaitGroup

	mu      sync.Mutex
	signals map[chan struct{}]Interest
}

func newWatchers(config *pgx.ConnConfig) *watchers {
	ctx, stop := context.WithCancel(context.Background())
	w := &watchers{stop: stop, signals: map[chan struct{}]Interest{}}
	w.start = sync.OnceFunc(func() {
		w.listener.Go(func() {
			for ctx.Err() == nil {
				w.listen(ctx, config)
				select {
				case <-ctx.Done():
				case <-time.After(reconnectPause):
				}
			}
		})
	})
	return w
}

func (w *watchers) add(ctx context.Context, interest Interest) <-chan struct{} {
	signal := make(chan struct{}, 1)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.signals[signal] = interest
	context.AfterFunc(ctx, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.signals, signal)
	})
	w.start()
	return signal
}

// listen passes changes on until the connection fails. Failures need no report: the watchers' own reads meet them too.
func (w *watchers) listen(ctx context.Context, config *pgx.ConnConfig) {
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return
	}
	defer conn.Close(ctx)
	if _, err := conn.Exec(ctx, "LISTEN "+changesChannel); err != nil {
		return
	}
	// Anything may have changed while nobody listened.
	w.wake(Interest{})
	for {
		notification, err := conn.WaitForNotification(ctx)
		if err != nil {
			return
		}
		var change Interest
		if json.Unmarshal([]byte(notification.Payload), &change) == nil {
			w.wake(change)
		}
	}
}

func (w *watchers) wake(change Interest) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for signal, interest := range w.signals {
		if interest.overlaps(change) {
			select {
			case signal <- struct{}{}:
			default:
			}
		}
	}
}

func (w *watchers) close() {
	w.stop()
	w.listener.Wait()
}
