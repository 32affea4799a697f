// Package chromium runs one browser process, and routes its protocol messages to and from its contexts.
package chromium

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/proto"
)

const (
	startPatience = 60 * time.Second
	exitPatience  = 2 * time.Second
	// AnswerPatience is how long the browser itself, as opposed to a page, may take to answer before it counts as hung.
	AnswerPatience = 15 * time.Second
)

// ErrGone is the error of every call once the browser has ended.
var ErrGone = errors.New("the browser ended unexpectedly")

// Browser is a running browser.
type Browser struct {
	// UserAgent is the browser's own, less the mark of a headless one, which some sites treat differently.
	UserAgent string

	process *process
	client  *cdp.Client
	flush   chan struct{}
	life    context.Context
	end     context.CancelCauseFunc
	// outgrownAt is when a page was last ended for its memory, in Unix nanoseconds.
	outgrownAt atomic.Int64

	mu       sync.Mutex
	contexts map[proto.BrowserBrowserContextID]*Context
	sessions map[proto.TargetSessionID]*Context
}

// Launch starts the browser and waits until it answers.
func Launch(ctx context.Context, binary string, moreFlags ...string) (*Browser, error) {
	started, err := startProcess(binary, moreFlags)
	if err != nil {
		return nil, err
	}
	b := &Browser{
		process:  started,
		flush:    make(chan struct{}),
		contexts: map[proto.BrowserBrowserContextID]*Context{},
		sessions: map[proto.TargetSessionID]*Context{},
	}
	started.pipe.heard = func(session string) bool { return b.owner(proto.TargetSessionID(session)) != nil }
	b.client = cdp.New().Start(started.pipe)
	b.life, b.end = context.WithCancelCause(context.Background())
	go b.dispatch()

	ctx, cancel := context.WithTimeout(ctx, startPatience)
	defer cancel()
	// Each new tab or worker waits for us, so that none runs a line before it has been set up.
	b.root(ctx).Post(proto.TargetSetAutoAttach{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: true})
	version, err := proto.BrowserGetVersion{}.Call(b.root(ctx))
	if err != nil {
		b.Close()
		return nil, fmt.Errorf("%s did not start: %s", binary, cmp.Or(started.output.cause(), err.Error()))
	}
	go b.watchMemory()
	b.UserAgent = strings.Replace(version.UserAgent, "HeadlessChrome", "Chrome", 1)
	return b, nil
}

// Close ends the browser and removes its files.
func (b *Browser) Close() {
	b.end(ErrGone)
	b.process.stop()
}

// Life is done once the browser has ended.
func (b *Browser) Life() context.Context { return b.life }

// ProcessGroup is the id of the group that all of the browser's processes are in.
func (b *Browser) ProcessGroup() int { return b.process.pid }

// CloseIfHung ends a browser that does not answer, and reports whether it is gone.
func (b *Browser) CloseIfHung() bool {
	ctx, cancel := context.WithTimeout(context.Background(), AnswerPatience)
	defer cancel()
	if _, err := (proto.BrowserGetVersion{}).Call(b.root(ctx)); err != nil {
		b.Close()
	}
	return b.life.Err() != nil
}

// Flush returns once every event that came before the latest reply has been handled.
func (b *Browser) Flush() {
	select {
	case b.flush <- struct{}{}:
	case <-b.life.Done():
	}
}

func (b *Browser) root(ctx context.Context) Session { return Session{browser: b, ctx: ctx} }

func (b *Browser) dispatch() {
	defer b.Close()
	for {
		select {
		case <-b.flush:
		case event, open := <-b.client.Event():
			if !open {
				return
			}
			b.route(event)
		}
	}
}

func (b *Browser) route(event *cdp.Event) {
	switch event.Method {
	case "Target.attachedToTarget":
		b.attached(event)
	case "Target.detachedFromTarget":
		var detached proto.TargetDetachedFromTarget
		if json.Unmarshal(event.Params, &detached) == nil {
			if owner := b.owner(detached.SessionID); owner != nil {
				owner.listener.Detached(detached.SessionID)
			}
		}
	default:
		if event.Method == "Inspector.targetCrashed" && b.justEndedAPage() {
			event.Method = EventOutOfMemory
		}
		session := proto.TargetSessionID(event.SessionID)
		if owner := b.owner(session); owner != nil {
			owner.listener.Event(session, event.Method, event.Params)
		}
	}
}

func (b *Browser) owner(session proto.TargetSessionID) *Context {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.sessions[session]
}

func (b *Browser) attached(event *cdp.Event) {
	var attached struct {
		SessionID  proto.TargetSessionID `json:"sessionId"`
		TargetInfo Target                `json:"targetInfo"`
	}
	if json.Unmarshal(event.Params, &attached) != nil {
		return
	}
	b.mu.Lock()
	owner := cmp.Or(b.sessions[proto.TargetSessionID(event.SessionID)], b.contexts[attached.TargetInfo.ContextID])
	if owner != nil {
		b.sessions[attached.SessionID] = owner
	}
	b.mu.Unlock()

	session := Session{browser: b, id: attached.SessionID, ctx: b.life}
	if owner != nil {
		owner.listener.Attached(session, attached.TargetInfo)
	}
	session.Post(proto.RuntimeRunIfWaitingForDebugger{})
}
