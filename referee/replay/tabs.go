package replay

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"referee/models"
	"referee/referee/replay/internal/chromium"
)

// maxTabs ends an attempt on a page that opens them without end.
const maxTabs = 20

// tab is a page with its frames. The watcher's lock guards all but its session and main frame.
type tab struct {
	session chromium.Session
	main    proto.PageFrameID
	owner   *visitor
	worlds  map[world]proto.RuntimeExecutionContextID
	document
	// parsed is set once the document is whole, and navigations counts the documents and changes of address so far.
	parsed      bool
	navigations int
	// loading is the request for the next document, while there is one.
	loading *request
	// strayed is the address off the site that the tab was last kept from going to.
	strayed string
	// seeding answers its navigations with an empty page, to put an account's storage in place.
	seeding bool
}

// document describes what a tab shows.
type document struct {
	url    string
	status int
	// failure is the network error that the tab shows instead of a page.
	failure string
}

// world is one of the two sets of JavaScript objects that each frame has: the page's own, and ours.
type world struct {
	frame    proto.PageFrameID
	isolated bool
}

// frame is a frame of a tab.
type frame struct {
	tab *tab
	id  proto.PageFrameID
}

func (t *tab) top() frame { return frame{t, t.main} }

func (t *tab) isOurWorld(id proto.RuntimeExecutionContextID) bool {
	for known, itsID := range t.worlds {
		if known.isolated && itsID == id {
			return true
		}
	}
	return false
}

func (w *watcher) tabOpened(owner *visitor, session chromium.Session, target chromium.Target) {
	opened := &tab{
		session: session, owner: owner, main: proto.PageFrameID(target.ID), worlds: map[world]proto.RuntimeExecutionContextID{},
		document: document{url: "about:blank"},
	}
	session.Post(w.tabCommands(owner.current != nil)...)
	if owner.current != nil {
		w.traffic.expect(string(opened.main), navigationPatience)
	}
	w.tabs = append(w.tabs, opened)
	owner.current = cmp.Or(owner.current, opened)
	if len(w.tabs) > maxTabs {
		w.abort(blocked(models.CauseUnsettled, "the page never settled: it opened more than %d tabs", maxTabs))
	}
}

// tabClosed goes back to the first tab when the one in use closes itself, as a sign-in popup does.
func (w *watcher) tabClosed(session proto.TargetSessionID) {
	closed := w.tabOf(session)
	if closed == nil {
		return
	}
	w.traffic.met(string(closed.main))
	w.tabs = slices.DeleteFunc(w.tabs, func(t *tab) bool { return t == closed })
	switch left := w.tabsOf(closed.owner); {
	case len(left) == 0:
		w.abort(blocked(models.CauseNavigation, "the page closed its only tab"))
	case w.current == closed:
		w.use(left[0])
	case closed.owner.current == closed:
		closed.owner.current = left[0]
	}
}

func (w *watcher) use(t *tab) { w.current, t.owner.current = t, t }

func (w *watcher) tabsOf(owner *visitor) []*tab {
	return slices.DeleteFunc(slices.Clone(w.tabs), func(t *tab) bool { return t.owner != owner })
}

func (w *watcher) tabOf(session proto.TargetSessionID) *tab {
	for _, t := range w.tabs {
		if t.session.GetSessionID() == session {
			return t
		}
	}
	return nil
}

func (w *watcher) tab() *tab { return locked(w, func() *tab { return w.current }) }

func (w *watcher) page() document {
	return locked(w, func() document {
		if w.current == nil {
			return document{}
		}
		return w.current.document
	})
}

// isBlank reports whether the visitor has yet to open a page. A blank popup that a page writes into is one.
func (w *watcher) isBlank() bool {
	return locked(w, func() bool {
		t := w.current
		return (t.url == "about:blank" && len(w.tabsOf(t.owner)) == 1) || strings.HasSuffix(t.url, seedPath)
	})
}

// worldOf tells the document that a frame shows from those before and after it.
func (w *watcher) worldOf(in frame) proto.RuntimeExecutionContextID {
	return locked(w, func() proto.RuntimeExecutionContextID { return in.tab.worlds[world{in.id, true}] })
}

// frames lists every frame of every tab that runs scripts.
func (w *watcher) frames() []frame {
	return locked(w, func() (frames []frame) {
		for _, t := range w.tabs {
			for known := range t.worlds {
				if !known.isolated {
					frames = append(frames, frame{t, known.frame})
				}
			}
		}
		return frames
	})
}

// framesInUse lists those of the tab in use.
func (w *watcher) framesInUse() []frame {
	current := w.tab()
	return slices.DeleteFunc(w.frames(), func(in frame) bool { return in.tab != current })
}

type frameEvent struct {
	FrameID proto.PageFrameID `json:"frameId"`
	URL     string            `json:"url"`
	// Disposition says in which tab a navigation is to happen.
	Disposition  string  `json:"disposition"`
	Reason       string  `json:"reason"`
	DelaySeconds float64 `json:"delay"`
}

func (w *watcher) tabEvent(t *tab, method string, params json.RawMessage) {
	switch method {
	case "Runtime.executionContextCreated":
		decode(params, t.worldCreated)
	case "Runtime.executionContextDestroyed":
		decode(params, func(gone proto.RuntimeExecutionContextDestroyed) {
			maps.DeleteFunc(t.worlds, func(_ world, id proto.RuntimeExecutionContextID) bool { return id == gone.ExecutionContextID })
		})
	case "Runtime.executionContextsCleared":
		clear(t.worlds)
	case "Page.frameNavigated":
		decode(params, func(event struct{ Frame navigatedFrame }) { w.frameNavigated(t, event.Frame) })
	case "Page.domContentEventFired":
		t.parsed = true
	case "Page.javascriptDialogOpening":
		decode(params, func(dialog proto.PageJavascriptDialogOpening) { w.dialogOpening(t, dialog) })
	case "Input.dragIntercepted":
		decode(params, func(drag proto.InputDragIntercepted) { w.drag = drag.Data })
	case "Page.fileChooserOpened":
		decode(params, func(chooser proto.PageFileChooserOpened) { w.chooser = &chooser })
	case "Page.downloadWillBegin":
		decode(params, func(event frameEvent) { w.traffic.met(string(event.FrameID)) })
		decode(params, w.downloadBegan)
	case "Page.downloadProgress":
		decode(params, w.downloadProgressed)
	case "Runtime.bindingCalled":
		decode(params, func(call proto.RuntimeBindingCalled) { w.glimpsed(t, call) })
	case "Inspector.targetCrashed":
		w.abort(failed(models.CauseBrowser, "the browser's page process crashed"))
	default:
		decode(params, func(event frameEvent) { w.frameEvent(t, method, event) })
	}
}

func (w *watcher) frameEvent(t *tab, method string, event frameEvent) {
	switch method {
	case "Page.frameRequestedNavigation":
		w.formSent = strings.HasPrefix(event.Reason, "formSubmission")
		// The request itself comes a moment later, from another process.
		if event.Disposition == "currentTab" && models.Origin(event.URL) != "" {
			w.traffic.expect(string(event.FrameID), navigationPatience)
		}
	case "Page.frameScheduledNavigation":
		// A refresh is a timer that the page script cannot see.
		if event.DelaySeconds <= 1 && strings.Contains(event.Reason, "Refresh") {
			w.traffic.expect("refresh "+string(event.FrameID), time.Second+navigationPatience)
		}
	case "Page.frameClearedScheduledNavigation":
		w.traffic.met("refresh " + string(event.FrameID))
	case "Page.navigatedWithinDocument":
		w.traffic.met(string(event.FrameID))
		if event.FrameID == t.main {
			t.url = clipTo(models.LongestAddress, event.URL)
			w.passThrough(t, t.url)
			t.navigations++
		}
	case "Page.frameStoppedLoading":
		w.traffic.met(string(event.FrameID))
		if event.FrameID == t.main {
			t.parsed, t.loading = true, nil
		}
	case "Page.frameDetached":
		w.traffic.met(string(event.FrameID))
		w.traffic.abandon(func(r *request) bool { return r.frame == event.FrameID })
	}
}

type createdWorld struct {
	Context struct {
		ID      proto.RuntimeExecutionContextID `json:"id"`
		Name    string                          `json:"name"`
		AuxData struct {
			FrameID   proto.PageFrameID `json:"frameId"`
			IsDefault bool              `json:"isDefault"`
		} `json:"auxData"`
	} `json:"context"`
}

func (t *tab) worldCreated(event createdWorld) {
	if created := event.Context; created.AuxData.IsDefault || created.Name == ourWorld {
		t.worlds[world{created.AuxData.FrameID, !created.AuxData.IsDefault}] = created.ID
	}
}

type navigatedFrame struct {
	ID          proto.PageFrameID `json:"id"`
	LoaderID    string            `json:"loaderId"`
	URL         string            `json:"url"`
	Fragment    string            `json:"urlFragment"`
	Unreachable string            `json:"unreachableUrl"`
}

func (w *watcher) frameNavigated(t *tab, event navigatedFrame) {
	w.traffic.met(string(event.ID))
	// The browser does not always report the end of the old document's requests.
	w.traffic.abandon(func(r *request) bool {
		replaced := r.frame == event.ID || (event.ID == t.main && r.session == t.session.GetSessionID())
		return replaced && r.loader != event.LoaderID && r.Type != "Document"
	})
	if event.ID != t.main {
		return
	}
	t.document = document{url: clipTo(models.LongestAddress, cmp.Or(event.Unreachable, event.URL+event.Fragment))}
	if loaded := t.loading; loaded != nil && loaded.loader == event.LoaderID {
		t.status, t.loading = loaded.Status, nil
		// An error status with no body also shows the browser's own page.
		if event.Unreachable != "" && loaded.Status < 400 {
			t.failure = cmp.Or(loaded.Failure, "a network error")
		}
	}
	t.parsed = false
	t.navigations++
	w.journal.documentBegan()
}

func (w *watcher) dialogOpening(t *tab, dialog proto.PageJavascriptDialogOpening) {
	// A driver does not know what it would agree to.
	asks := dialog.Type == proto.PageDialogTypeConfirm || dialog.Type == proto.PageDialogTypePrompt
	answer := proto.PageHandleJavaScriptDialog{Accept: w.job.Drive == nil || !asks}
	if w.answer != nil {
		answer, w.answer = *w.answer, nil
	}
	answer.PromptText = cmp.Or(answer.PromptText, dialog.DefaultPrompt)
	t.session.Post(answer)
	if len(w.journal.dialogs) < maxSignals {
		w.journal.dialogs = append(w.journal.dialogs, models.Dialog{Type: string(dialog.Type), Message: clip(dialog.Message)})
	}
	outcome := "dismissed"
	if answer.Accept {
		outcome = "accepted"
	}
	w.log("dialog", string(dialog.Type)+" "+outcome+": "+dialog.Message, source{URL: dialog.URL})
}
