package replay

import (
	"encoding/base64"
	"net/http"
	"slices"

	"github.com/go-rod/rod/lib/proto"

	"referee/models"
	"referee/referee/replay/internal/chromium"
)

// The proxy cannot see inside TLS, so two things are decided here: where a tab may go, and who gets an account's headers.

type pausedRequest struct {
	ID      proto.FetchRequestID `json:"requestId"`
	FrameID proto.PageFrameID    `json:"frameId"`
	Type    string               `json:"resourceType"`
	Request struct {
		URL     string            `json:"url"`
		Headers map[string]string `json:"headers"`
	} `json:"request"`
}

func (w *watcher) interception() proto.Request {
	patterns := []*proto.FetchRequestPattern{{URLPattern: "*", ResourceType: proto.NetworkResourceTypeDocument}}
	if len(accountHeaders(w.account, nil)) > 0 {
		for _, origin := range w.job.Project.FirstPartyOrigins() {
			patterns = append(patterns, &proto.FetchRequestPattern{URLPattern: origin + "/*"})
		}
	}
	return proto.FetchEnable{Patterns: patterns}
}

// requestPaused is called for every hop of a redirect, and the headers that it adds hold for that hop alone.
func (w *watcher) requestPaused(id proto.TargetSessionID, paused pausedRequest) {
	var session chromium.Session
	from := w.tabOf(id)
	if from != nil {
		session = from.session
	} else if worker, known := w.workers[id]; known {
		session = worker
	} else {
		return
	}
	firstParty := w.job.Project.IsFirstParty(paused.Request.URL)
	navigation := from != nil && paused.Type == "Document" && paused.FrameID == from.main

	switch {
	case navigation && !firstParty:
		from.strayed = paused.Request.URL
		w.journal.refuse(models.Origin(paused.Request.URL))
		session.Post(proto.FetchFailRequest{RequestID: paused.ID, ErrorReason: proto.NetworkErrorReasonAborted})
	case navigation && w.seeding:
		session.Post(proto.FetchFulfillRequest{
			RequestID: paused.ID, ResponseCode: http.StatusOK, Body: []byte(`<link rel="icon" href="data:,">`),
			ResponseHeaders: []*proto.FetchHeaderEntry{{Name: "Content-Type", Value: "text/html"}},
		})
	case firstParty && len(accountHeaders(w.account, nil)) > 0:
		var entries []*proto.FetchHeaderEntry
		for name, values := range accountHeaders(w.account, paused.Request.Headers) {
			entries = append(entries, &proto.FetchHeaderEntry{Name: name, Value: values[0]})
		}
		session.Post(proto.FetchContinueRequest{RequestID: paused.ID, Headers: slices.Clip(entries)})
	default:
		session.Post(proto.FetchContinueRequest{RequestID: paused.ID})
	}
}

// accountHeaders adds an account's headers to a request's own. A page's bearer token stands over basic authentication.
func accountHeaders(account models.Account, own map[string]string) http.Header {
	headers := http.Header{}
	if auth := account.BasicAuth; auth != (models.BasicAuth{}) {
		headers.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(auth.Username+":"+auth.Password)))
	}
	for _, layer := range []map[string]string{own, account.Headers} {
		for name, value := range layer {
			headers.Set(name, value)
		}
	}
	return headers
}
