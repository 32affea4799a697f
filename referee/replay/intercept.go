package replay

import (
	"net/http"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"referee/models"
	"referee/referee/replay/internal/chromium"
)

// The proxy cannot tell a navigation from a resource, so where a tab may go is decided here.

type pausedRequest struct {
	ID proto.FetchRequestID `json:"requestId"`
	// NetworkID is empty for a download that a link began, of which the Network domain knows nothing.
	NetworkID string            `json:"networkId"`
	FrameID   proto.PageFrameID `json:"frameId"`
	Type      string            `json:"resourceType"`
	Request   struct {
		URL    string `json:"url"`
		Method string `json:"method"`
		Body   string `json:"postData"`
	} `json:"request"`
	// Status, Failure and Headers are those of the answer, if the request is paused at that.
	Status  int                      `json:"responseStatusCode"`
	Failure string                   `json:"responseErrorReason"`
	Headers []proto.FetchHeaderEntry `json:"responseHeaders"`
}

func (p pausedRequest) mediaType() string {
	for _, header := range p.Headers {
		if strings.EqualFold(header.Name, "Content-Type") {
			return mediaType(header.Value)
		}
	}
	return ""
}

func (w *watcher) interception() proto.Request {
	patterns := []*proto.FetchRequestPattern{{URLPattern: "*", ResourceType: proto.NetworkResourceTypeDocument}}
	if !w.job.KeepBodies && !w.job.Film {
		return proto.FetchEnable{Patterns: patterns}
	}
	for _, origin := range w.job.Project.FirstPartyOrigins() {
		for _, kind := range []proto.NetworkResourceType{proto.NetworkResourceTypeFetch, proto.NetworkResourceTypeXHR} {
			patterns = append(patterns, &proto.FetchRequestPattern{URLPattern: origin + "/*", ResourceType: kind, RequestStage: proto.FetchRequestStageResponse})
		}
	}
	return proto.FetchEnable{Patterns: patterns}
}

// requestPaused is called for every hop of a redirect.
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
	answered, isDownload := paused.Status != 0 || paused.Failure != "", paused.NetworkID == "" && paused.Type == "Document"
	navigation := from != nil && paused.Type == "Document" && paused.FrameID == from.main && !isDownload

	switch {
	case isDownload:
		w.downloadPaused(id, paused, answered)
		session.Post(proto.FetchContinueRequest{RequestID: paused.ID, InterceptResponse: !answered})
	case answered && w.wantsBody(paused):
		w.takeBody(session, paused)
	case answered:
		session.Post(proto.FetchContinueRequest{RequestID: paused.ID})
	case navigation && !w.job.Project.IsFirstParty(paused.Request.URL):
		from.strayed = clip(paused.Request.URL)
		w.journal.refuse(models.Origin(paused.Request.URL))
		session.Post(proto.FetchFailRequest{RequestID: paused.ID, ErrorReason: proto.NetworkErrorReasonAborted})
	case navigation && from.seeding:
		session.Post(proto.FetchFulfillRequest{
			RequestID: paused.ID, ResponseCode: http.StatusOK, Body: []byte(`<link rel="icon" href="data:,">`),
			ResponseHeaders: []*proto.FetchHeaderEntry{{Name: "Content-Type", Value: "text/html"}},
		})
	default:
		// What a form's page answers is wanted if it fails. Any other page that fails is in the screenshot.
		isForm := w.job.Film && paused.Request.Method != http.MethodGet && w.job.Project.IsFirstParty(paused.Request.URL)
		session.Post(proto.FetchContinueRequest{RequestID: paused.ID, InterceptResponse: isForm})
	}
}

// downloadPaused puts the request of a download among the others.
func (w *watcher) downloadPaused(session proto.TargetSessionID, paused pausedRequest, answered bool) {
	event := networkEvent{ID: string(paused.ID), Type: "Download", LoaderID: "download", Error: paused.Failure}
	if !answered {
		event.Request.URL, event.Request.Method = paused.Request.URL, paused.Request.Method
		w.requestSent(session, event)
		w.traffic.oweDownloads(-1)
		return
	}
	w.responseReceived(event.ID, response{Status: paused.Status, MimeType: paused.mediaType()})
	w.requestEnded(event)
	if paused.Status/100 == 2 {
		// The download itself is announced a moment later.
		w.traffic.expect(string(paused.FrameID), navigationPatience)
	}
}
