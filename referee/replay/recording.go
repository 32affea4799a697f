package replay

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"referee/models"
	"referee/referee/replay/internal/trace"
)

const screenshotQuality = 70

// screenshot returns nil where the page gives none. The verdict does not depend on it.
func (a *attempt) screenshot(ctx context.Context) []byte {
	quality := screenshotQuality
	shot, _ := ask[proto.PageCaptureScreenshotResult](ctx, a, a.watch.tab(), proto.PageCaptureScreenshot{
		Format: proto.PageCaptureScreenshotFormatJpeg, Quality: &quality, OptimizeForSpeed: true,
	})
	return shot.Data
}

func (a *attempt) filmStep(ctx context.Context, step models.Step) {
	switch {
	case !a.job.Film:
	case len(a.frames) > 0 && step.Action.Spec().Effect == models.EffectNone:
		a.frames = append(a.frames, a.frames[len(a.frames)-1])
	default:
		a.frames = append(a.frames, a.screenshot(ctx))
	}
}

func (a *attempt) filmFinalPage(ctx context.Context, last look) {
	if !a.job.Film || len(a.steps) == 0 {
		return
	}
	// The browser would hold the screenshot back until a document came that may never come.
	if t := a.watch.tab(); locked(a.watch, func() bool { return t.loading != nil }) {
		t.session.Post(proto.PageStopLoading{})
	}
	places := last.places
	if a.job.WatchImages {
		places = append(places, a.watch.frames()...)
	}
	places = append(places, a.faultsIn...)
	for i, in := range places {
		if slices.Index(places, in) == i {
			_, _ = runIn[struct{}](ctx, a, in, "the page", "outline", arguments{Offending: last.ruling.Offending})
		}
	}
	a.frames = append(a.frames, a.screenshot(ctx))
}

// copyDocument keeps the DOM of a page that has failed. The verdict does not depend on it.
func (a *attempt) copyDocument(ctx context.Context, result models.Attempt) {
	if !a.job.Film || len(a.steps) == 0 || result.Result == models.ResultHeld || result.Result == models.ResultError {
		return
	}
	// As one text, which the browser hands over much faster than a list.
	encoded, _ := runIn[string](ctx, a, a.watch.tab().top(), "the page", "copyDocument", arguments{})
	if json.Unmarshal([]byte(encoded), &a.document) == nil {
		a.document.Rewrite(a.secrets.FromBody)
	}
}

func (a *attempt) refused() []string {
	var refused []string
	for _, v := range a.visitors {
		refused = append(refused, v.proxy.Refused()...)
	}
	slices.Sort(refused)
	return append(slices.Compact(refused), locked(a.watch, func() []string { return slices.Clone(a.watch.journal.refused) })...)
}

// refusedWrites lists those that the page may have needed. It never hears what became of a beacon.
func (a *attempt) refusedWrites() (writes []string) {
	for _, v := range a.visitors {
		for _, write := range v.proxy.RefusedWrites() {
			isBeacon := locked(a.watch, func() bool {
				sent := slices.DeleteFunc(slices.Clone(a.watch.journal.requests), func(r *request) bool { return r.URL != write.URL || r.Method != write.Method })
				return len(sent) > 0 && !slices.ContainsFunc(sent, func(r *request) bool { return r.writes })
			})
			if address, _, _ := strings.Cut(write.URL, "?"); !isBeacon {
				writes = append(writes, a.secrets.Clean(write.Method+" "+clip(address)))
			}
		}
	}
	return slices.Compact(writes)
}

// timedRequests lists the requests so far. The status of one that the proxy refused is ours, and is left out.
func (a *attempt) timedRequests() []models.TimedRequest {
	refused := a.refused()
	return locked(a.watch, func() []models.TimedRequest {
		requests := make([]models.TimedRequest, 0, len(a.watch.journal.requests))
		for _, r := range a.watch.journal.requests {
			timed := r.TimedRequest
			if len(refused) > 0 && (slices.Contains(refused, models.Endpoint(r.URL)) || slices.Contains(refused, models.Origin(r.URL)) && r.Type == "Document") {
				timed.Status, timed.Failure = 0, refusedByUs
			}
			// The hops of a redirect share an ID.
			if call := a.watch.journal.failedCalls[r.id]; r.Status >= http.StatusBadRequest {
				timed.Sent, timed.Answer = call.sent, call.answer
			}
			if !r.isIcon() {
				requests = append(requests, timed)
			}
		}
		return requests
	})
}

func (a *attempt) recording(result models.Attempt, began time.Time) Recording {
	timeline := models.Timeline{Steps: a.steps, Requests: a.timedRequests()}
	for i, r := range timeline.Requests {
		// They are cut only once they are masked, so that no half of a secret is left.
		timeline.Requests[i].Body, timeline.Requests[i].Sent, timeline.Requests[i].Answer = "", clip(a.secrets.FromBody(r.Sent)), clip(a.secrets.FromBody(r.Answer))
	}
	a.watch.inspect(func() {
		timeline.Console, timeline.Dropped = append([]models.ConsoleLine{}, a.watch.journal.console...), a.watch.journal.dropped
	})
	result.Message = a.secrets.Clean(result.Message)
	for len(a.frames) < len(a.steps) {
		a.frames = append(a.frames, nil)
	}
	return Recording{
		Attempt: result, Timeline: a.secrets.FromTimeline(timeline), Frames: a.frames, Links: a.links, Inventory: a.inventory,
		viewport: a.setup.Viewport, began: began, document: a.document,
	}
}

// Trace returns the recording as a trace.zip for Playwright's trace viewer, with all of its frames and the final
// page's DOM, or with only the last frame.
func (r Recording) Trace(title string, allFrames bool) ([]byte, error) {
	frames := slices.Clone(r.Frames)
	if !allFrames && len(frames) > 0 {
		clear(frames[:len(frames)-1])
		r.document = nil
	}
	return trace.Zip(trace.Trace{
		Title: title, Began: r.began, Viewport: r.viewport, Attempt: r.Attempt, Timeline: r.Timeline, Frames: frames, Document: r.document,
	})
}
