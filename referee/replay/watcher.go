package replay

import (
	"context"
	"encoding/json"
	"strings"
	"sync"
	"time"

	"github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/proto"

	"referee/models"
	"referee/referee/replay/internal/boundary"
	"referee/referee/replay/internal/chromium"
	"referee/referee/replay/internal/secrets"
)

// watcher follows a context through its events, and answers those that cannot wait: new tabs, dialogs, paused requests.
type watcher struct {
	job     Job
	secrets *secrets.Set
	abort   context.CancelCauseFunc
	changed chan struct{}
	outage  *outageWatch
	// scripts are what each new document runs in our world, and clock what it runs in its own, if anything.
	scripts, clock string

	mu      sync.Mutex
	setup   models.Setup
	began   time.Time
	step    int
	tabs    []*tab
	current *tab
	workers map[proto.TargetSessionID]chromium.Session
	traffic traffic
	journal journal
	// answer is for the next dialog.
	answer *proto.PageHandleJavaScriptDialog
	drag   *proto.InputDragData
	// chooser is the file chooser that the page last opened, while the tab intercepts them.
	chooser *proto.PageFileChooserOpened
	// via has the pages that the step has passed through, and formSent is set until a form's request has come.
	via      []string
	formSent bool
	glimpses glimpses
	// downloadIn is the number, in the traffic, of the last step that began a download.
	downloadIn int
	// untrusted is set if the browser itself has refused a first-party certificate.
	untrusted *boundary.AccessError
}

func newWatcher(job Job, setup models.Setup, known *secrets.Set) *watcher {
	script := commandScript
	if job.Survey {
		script = surveyScript()
	}
	return &watcher{
		job: job, setup: setup, secrets: known, began: time.Now(), changed: make(chan struct{}, 1),
		scripts: script + watchScript(job), clock: clockScript(setup.Time), glimpses: glimpses{appeared: map[string]bool{}},
		workers: map[proto.TargetSessionID]chromium.Session{}, traffic: newTraffic(job),
	}
}

// inspect runs a function under the lock.
func (w *watcher) inspect(use func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	use()
}

// update runs a change under the lock, and wakes the attempt if it is waiting for one.
func (w *watcher) update(change func()) {
	w.inspect(change)
	select {
	case w.changed <- struct{}{}:
	default:
	}
}

// await returns once a test, which runs under the lock, is true.
func (w *watcher) await(ctx context.Context, test func() bool) error {
	for !locked(w, test) {
		select {
		case <-w.changed:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return nil
}

func locked[T any](w *watcher, read func() T) T {
	w.mu.Lock()
	defer w.mu.Unlock()
	return read()
}

func (w *watcher) startRecording() { w.update(func() { w.began = time.Now() }) }

// unrecorded has the journal forget all that happens until resume is called, as it must a login.
func (w *watcher) unrecorded() (resume func()) {
	var kept journal
	var actedOn bool
	w.update(func() { kept, actedOn, w.journal = w.journal, w.glimpses.actedOn, journal{} })
	return func() {
		w.update(func() {
			w.journal, w.via, w.glimpses = kept, nil, glimpses{appeared: map[string]bool{}, actedOn: actedOn}
		})
	}
}

func (w *watcher) noteStep(step int) { w.update(func() { w.step = step }) }

func (w *watcher) elapsedMS() float64 { return locked(w, w.nowMS) }

func (w *watcher) nowMS() float64 { return float64(time.Since(w.began).Microseconds()) / 1000 }

func (w *watcher) attached(owner *visitor, session chromium.Session, target chromium.Target) {
	w.update(func() {
		switch {
		case target.Type == "page":
			w.tabOpened(owner, session, target)
		case strings.HasSuffix(target.Type, "worker"):
			w.workers[session.GetSessionID()] = session
			session.Post(w.workerCommands(target)...)
		}
	})
}

// Detached implements chromium.Listener.
func (w *watcher) Detached(session proto.TargetSessionID) {
	w.update(func() {
		delete(w.workers, session)
		w.tabClosed(session)
		w.traffic.abandon(func(r *request) bool { return r.session == session })
	})
}

// Event implements chromium.Listener.
func (w *watcher) Event(session proto.TargetSessionID, method string, params json.RawMessage) {
	w.update(func() {
		from := w.tabOf(session)
		switch domain, _, _ := strings.Cut(method, "."); {
		case domain == "Network":
			w.networkEvent(session, method, params)
		case method == "Fetch.requestPaused":
			decode(params, func(paused pausedRequest) { w.requestPaused(session, paused) })
		case method == chromium.EventOutOfMemory:
			w.abort(blocked(models.CauseUnsettled, "the page used more than the limit of %d MiB of memory", chromium.MaxPageMemory>>20))
		case method == chromium.EventTooLarge:
			w.abort(blocked(models.CauseUnsettled, "the page logged or showed a single text of more than 32 MB"))
		case method == "Runtime.consoleAPICalled" && w.mayLog(from, len(params)):
			decode(params, w.consoleCalled)
		case method == "Runtime.exceptionThrown" && w.mayLog(from, len(params)):
			decode(params, func(thrown thrownException) { w.exceptionThrown(from, thrown) })
		case method == "Runtime.exceptionRevoked":
			decode(params, func(revoked proto.RuntimeExceptionRevoked) { w.journal.revoke(revoked.ExceptionID) })
		case from == nil:
		case method == chromium.EventPostFailed:
			decode(params, w.postFailed)
		default:
			w.tabEvent(from, method, params)
		}
	})
}

// postFailed ends an attempt whose setup the browser refuses. Other posted commands may lose a race with the page.
func (w *watcher) postFailed(refusal cdp.Error) {
	if lower := strings.ToLower(refusal.Message); strings.HasPrefix(lower, "invalid") &&
		(strings.Contains(lower, "timezone") || strings.Contains(lower, "locale") || strings.Contains(lower, "characters")) {
		w.abort(blocked(models.CauseUnusable, "the browser refuses the setup: %s", refusal.Message))
	}
}

// decode hands an event to its handler. Our own small types outlast changes of the protocol that rod's would not.
func decode[Event any](params json.RawMessage, handle func(Event)) {
	var event Event
	if json.Unmarshal(params, &event) == nil {
		handle(event)
	}
}
