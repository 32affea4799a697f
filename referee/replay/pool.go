// Package replay does a finding's steps in a browser context that has never been used, and reports what it saw.
package replay

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"sync"

	"referee/referee/replay/internal/boundary"
	"referee/referee/replay/internal/chromium"
)

// attemptsPerBrowser bounds the life of a browser process, and with it whatever the process leaks.
const attemptsPerBrowser = 250

// Config describes a pool.
type Config struct {
	// Browser is the name or path of the browser. Empty means the first one that FindBrowser finds.
	Browser string
	// Slots is the number of attempts at once. 0 means three for each core, as an attempt spends much time waiting.
	Slots int
}

// Pool runs attempts side by side in long-lived browser processes, and replaces a process that ends or grows old.
type Pool struct {
	binary   string
	identity boundary.Identity
	logins   savedLogins
	slots    chan struct{}
	life     context.Context
	end      context.CancelCauseFunc
	living   sync.WaitGroup

	mu      sync.Mutex
	current *host
}

// host is a browser process, from before it has started until its last attempt has ended.
type host struct {
	started chan struct{}
	browser *chromium.Browser
	err     error
	uses    int
	running sync.WaitGroup
	retire  context.CancelFunc
}

var errPoolClosed = errors.New("the browser pool is closed")

// NewPool finds the browser and starts it in the background.
func NewPool(config Config) (*Pool, error) {
	binary, err := FindBrowser(config.Browser)
	if err != nil {
		return nil, err
	}
	identity, err := boundary.NewIdentity()
	if err != nil {
		return nil, err
	}
	slots := cmp.Or(config.Slots, min(3*runtime.GOMAXPROCS(0), 16))
	p := &Pool{binary: binary, identity: identity, slots: make(chan struct{}, slots)}
	p.life, p.end = context.WithCancelCause(context.Background())
	p.current = p.launch()
	return p, nil
}

// Slots is the number of attempts that run at once.
func (p *Pool) Slots() int { return cap(p.slots) }

// Close ends the browsers and removes their files. Attempts under way end in an error.
func (p *Pool) Close() {
	p.mu.Lock()
	p.end(errPoolClosed)
	p.mu.Unlock()
	p.living.Wait()
}

func (p *Pool) launch() *host {
	serving, retire := context.WithCancel(p.life)
	h := &host{started: make(chan struct{}), retire: retire}
	p.living.Go(func() {
		h.browser, h.err = chromium.Launch(p.life, p.binary, chromium.TrustKey(p.identity.Pin))
		close(h.started)
		if h.err != nil {
			return
		}
		defer context.AfterFunc(p.life, h.browser.Close)()
		<-serving.Done()
		h.running.Wait()
		h.browser.Close()
	})
	return h
}

func (h *host) spent() bool {
	select {
	case <-h.started:
		return h.err != nil || h.browser.Life().Err() != nil || h.uses >= attemptsPerBrowser
	default:
		return false
	}
}

// withBrowser calls use once a slot is free and a browser runs.
func (p *Pool) withBrowser(ctx context.Context, use func(*chromium.Browser)) error {
	select {
	case p.slots <- struct{}{}:
		defer func() { <-p.slots }()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	h, err := p.join()
	if err != nil {
		return err
	}
	defer h.running.Done()
	select {
	case <-h.started:
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	if h.err != nil {
		return h.err
	}
	use(h.browser)
	return nil
}

func (p *Pool) join() (*host, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.life.Err() != nil {
		return nil, errPoolClosed
	}
	if p.current.spent() {
		p.current.retire()
		p.current = p.launch()
	}
	p.current.uses++
	p.current.running.Add(1)
	return p.current, nil
}
