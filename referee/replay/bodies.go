package replay

import (
	"encoding/base64"
	"mime"
	"net/http"
	"slices"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"referee/models"
	"referee/referee/replay/internal/chromium"
)

const (
	maxBody = 64 << 10
	// maxBodies holds for all of an attempt's together, since they are stored with it.
	maxBodies      = 4 << 20
	maxFailedCalls = 20
)

func mediaType(contentType string) string {
	// A type with a faulty parameter is still given.
	kind, _, _ := mime.ParseMediaType(contentType)
	return kind
}

// isText leaves out the streams, which have no end to wait for.
func isText(kind string) bool {
	return (strings.HasPrefix(kind, "text/") && kind != "text/event-stream") || kind == "application/json" || strings.HasSuffix(kind, "+json")
}

// failedCall is what a first-party call that failed has sent, and what it was answered.
type failedCall struct{ sent, answer string }

func (w *watcher) wantsBody(paused pausedRequest) bool {
	return paused.Status/100 != 3 && isText(paused.mediaType()) && w.job.KeepBodies || w.isEvidence(paused)
}

// isEvidence leaves out a stream, and whatever else would be read for nothing.
func (w *watcher) isEvidence(paused pausedRequest) bool {
	kind := paused.mediaType()
	return w.job.Film && paused.Status >= http.StatusBadRequest && len(w.journal.failedCalls) < maxFailedCalls &&
		(kind == "" || isText(kind) || strings.HasSuffix(kind, "xml"))
}

// takeBody holds an answer back from the page until its body has been read. The browser keeps none that the page does
// not read, or that belongs to a page which it has left.
func (w *watcher) takeBody(session chromium.Session, paused pausedRequest) {
	w.traffic.expect(string(paused.ID), settleLimit)
	go func() {
		reply, err := chromium.Ask[proto.FetchGetResponseBodyResult](session, proto.FetchGetResponseBody{RequestID: paused.ID})
		body := []byte(reply.Body)
		if reply.Base64Encoded {
			body, _ = base64.StdEncoding.DecodeString(reply.Body)
		}
		w.update(func() {
			w.traffic.met(string(paused.ID))
			if err == nil && paused.Type != "Document" && isText(paused.mediaType()) {
				w.keepBody(paused.NetworkID, body)
			}
			if w.isEvidence(paused) {
				w.keepFailedCall(paused, body)
			}
		})
		session.Post(proto.FetchContinueRequest{RequestID: paused.ID})
	}()
}

func (w *watcher) keepFailedCall(paused pausedRequest, answer []byte) {
	if w.journal.failedCalls == nil {
		w.journal.failedCalls = map[string]failedCall{}
	}
	start := func(body string) string {
		return strings.ToValidUTF8(strings.Clone(body[:min(len(body), maxBody)]), "")
	}
	w.journal.failedCalls[paused.NetworkID] = failedCall{sent: start(paused.Request.Body), answer: start(string(answer))}
}

// keepBody goes by the request's ID, since a busy page may tell of a request only after its answer has come.
func (w *watcher) keepBody(id string, body []byte) {
	body = body[:min(len(body), maxBody)]
	if !w.job.KeepBodies || w.journal.bodiesSize+len(body) > maxBodies {
		return
	}
	if w.journal.bodies == nil {
		w.journal.bodies = map[string]string{}
	}
	w.journal.bodiesSize += len(body)
	w.journal.bodies[id] = strings.ToValidUTF8(string(body), "")
}

// requireBodies gives the requests their bodies. It blocks a condition that would take a body that was lost for an empty one.
func (w *watcher) requireBodies() error {
	return locked(w, func() error {
		for _, r := range w.journal.requests {
			// The hops of a redirect share an ID.
			if body, kept := w.journal.bodies[r.id]; kept && r.Status/100 != 3 {
				r.Body, r.hasBody = body, true
			}
		}
		for _, r := range w.journal.requests {
			wanted := r.Status/100 != 3 && r.Status != 0 && isText(r.MimeType) && w.job.Project.IsFirstParty(r.URL) && (r.Type == "Fetch" || r.Type == "XHR")
			if !w.job.KeepBodies || !wanted || r.hasBody {
				continue
			}
			// A service worker has passed the request on as one of its own.
			passed := slices.IndexFunc(w.journal.requests, func(other *request) bool {
				return other.hasBody && other.session != r.session && other.URL == r.URL && other.Method == r.Method && other.StartMS >= r.StartMS
			})
			if passed < 0 {
				return blocked(models.CauseUnreadable, "the body of %s %s could not be kept: it came from a service worker, or after %d MiB of others",
					r.Method, r.URL, maxBodies>>20)
			}
			r.Body, r.hasBody = w.journal.requests[passed].Body, true
		}
		return nil
	})
}
