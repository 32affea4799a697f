package replay

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"referee/models"
)

// networkEvent has the fields that we use from all of the Network domain's events.
type networkEvent struct {
	ID          string            `json:"requestId"`
	LoaderID    string            `json:"loaderId"`
	FrameID     proto.PageFrameID `json:"frameId"`
	Type        string            `json:"type"`
	URL         string            `json:"url"`
	Error       string            `json:"errorText"`
	SocketError string            `json:"errorMessage"`
	Request     struct {
		URL     string `json:"url"`
		Method  string `json:"method"`
		Body    string `json:"postData"`
		Headers struct {
			Authorization string `json:"authorization"`
		} `json:"headers"`
	} `json:"request"`
	Response response `json:"response"`
	Redirect response `json:"redirectResponse"`
}

type response struct {
	Status   int    `json:"status"`
	MimeType string `json:"mimeType"`
}

func (w *watcher) networkEvent(session proto.TargetSessionID, method string, params json.RawMessage) {
	var handle func(networkEvent)
	switch method {
	case "Network.requestWillBeSent":
		handle = func(event networkEvent) { w.requestSent(session, event) }
	case "Network.responseReceived":
		handle = func(event networkEvent) { w.responseReceived(event.ID, event.Response) }
	case "Network.loadingFinished", "Network.loadingFailed", "Network.webSocketClosed":
		handle = w.requestEnded
	case "Network.webSocketCreated":
		handle = func(event networkEvent) {
			event.Type, event.Request.URL, event.Request.Method = "WebSocket", event.URL, http.MethodGet
			w.requestSent(session, event)
		}
	case "Network.webSocketHandshakeResponseReceived":
		handle = func(event networkEvent) { w.responseReceived(event.ID, event.Response) }
	case "Network.webSocketFrameError":
		handle = func(event networkEvent) {
			if r := w.traffic.open[event.ID]; r != nil && r.Status == 0 && !strings.Contains(event.SocketError, "closed before") {
				r.Failure = event.SocketError
			}
		}
	case "Network.webSocketFrameSent":
		handle = func(event networkEvent) { w.traffic.messageSent(event.ID) }
	case "Network.webSocketFrameReceived", "Network.eventSourceMessageReceived":
		handle = func(event networkEvent) { w.traffic.met(event.ID) }
	default:
		return
	}
	decode(params, handle)
}

func (w *watcher) requestSent(session proto.TargetSessionID, event networkEvent) {
	if strings.HasPrefix(event.Request.URL, "data:") {
		return
	}
	if event.Redirect.Status != 0 {
		w.responseReceived(event.ID, event.Redirect)
		w.requestEnded(networkEvent{ID: event.ID})
	}
	if event.Request.Headers.Authorization != "" {
		w.secrets.AddHeader(event.Request.Headers.Authorization)
	}
	r := &request{id: event.ID, session: session, frame: event.FrameID, loader: event.LoaderID, began: time.Now()}
	r.TimedRequest = models.TimedRequest{
		Request: models.Request{Method: event.Request.Method, URL: clip(event.Request.URL), ThirdParty: w.job.IsThirdParty(event.Request.URL)},
		Step:    w.step, StartMS: w.nowMS(), Type: event.Type,
	}
	r.writes = !slices.Contains([]string{http.MethodGet, http.MethodHead, http.MethodOptions}, r.Method) && r.Type != "Ping" && r.Type != "CSPViolationReport"
	w.traffic.begin(r, event.Request.Body)
	w.journal.addRequest(r)
	if event.Type == "Document" {
		r.writes, w.formSent = r.writes || w.formSent, false
		w.traffic.met(string(event.FrameID))
		if t := w.tabOf(session); t != nil && event.FrameID == t.main {
			t.loading = r
			if r.Method == http.MethodGet {
				w.passThrough(t, r.URL)
			}
		}
	}
}

func (w *watcher) responseReceived(id string, answer response) {
	r := w.traffic.open[id]
	if r == nil {
		return
	}
	r.Status, r.MimeType, r.DurationMS = answer.Status, answer.MimeType, w.nowMS()-r.StartMS
	w.traffic.answered(r)
	w.suspectOutage(r)
	if r.Status >= http.StatusInternalServerError && !r.isIcon() {
		w.signal(models.SignalServerError, fmt.Sprintf("%d %s %s", r.Status, r.Method, r.URL), r.URL, 0)
	}
}

func (w *watcher) requestEnded(event networkEvent) {
	r := w.traffic.open[event.ID]
	if r == nil {
		return
	}
	r.DurationMS = w.nowMS() - r.StartMS
	// The browser also reports a failure for an answer whose body nobody wanted.
	if r.Status == 0 {
		r.Failure = cmp.Or(event.Error, r.Failure)
		w.suspectOutage(r)
	}
	w.traffic.end(r)
	// A download, an empty answer or a refusal leaves the tab on its page.
	if t := w.tabOf(r.session); t != nil && t.loading == r && event.Error == aborted {
		t.loading = nil
	}
}

const (
	aborted     = "net::ERR_ABORTED"
	refusedByUs = "refused by the network boundary"
)
