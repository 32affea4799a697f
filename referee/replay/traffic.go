package replay

import (
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"referee/models"
)

const (
	// replyPatience is how long a message, or a stream that has just opened, is expected to bring an answer.
	replyPatience      = time.Second
	navigationPatience = 2 * time.Second
	// downloadPatience is how long a busy browser may take to begin a download that a link has asked for.
	downloadPatience = 4 * time.Second
	// surveyPatience takes its place for a stream or a worker in a survey, which opens many pages and gives no verdict.
	surveyPatience = 200 * time.Millisecond
	// pollBudget is how long the same request may come again and again before it counts as a poll.
	pollBudget = 3 * time.Second
	maxOpen    = 5000
)

// request is one request of the page, or one hop of a redirect.
type request struct {
	models.TimedRequest
	id      string
	session proto.TargetSessionID
	frame   proto.PageFrameID
	loader  string
	began   time.Time
	series  *series
	// awaited is set while the request belongs to the work of the current step.
	awaited bool
	// overdue is set if settling gave up on it.
	overdue bool
	// writes is set for a form, and for any request whose method may change the site's data.
	writes  bool
	hasBody bool
}

func (r *request) gotNoAnswer() bool { return r.Status == 0 && isFailure(r.Failure) }

// isFailure leaves out what the page has cancelled, and what we have refused.
func isFailure(failure string) bool {
	return failure != "" && failure != aborted && failure != refusedByUs
}

// The browser asks for the icon by itself, so it is no work of the page and no fault of it.
func (r *request) isIcon() bool {
	return r.Type == "Other" && strings.Contains(models.PathOf(r.URL), "favicon")
}

func (r *request) isStream() bool {
	return r.Type == "WebSocket" || r.Type == "EventSource" || r.MimeType == "text/event-stream" || r.MimeType == "multipart/x-mixed-replace"
}

// series is the requests or messages that differ only in their numbers: a poll, or a walk through pages.
type series struct {
	step  int
	since time.Time
	done  int
	// answeredAt is when one of it was last answered.
	answeredAt time.Time
	// poll is set once it has outlasted its budget, and endless once one of it has outlasted a whole settling.
	poll, endless bool
	// byAction is set if it began with something other than the loading of a page.
	byAction bool
}

// traffic knows which of the page's network work the current step has to wait for.
type traffic struct {
	ignored        []string
	streamPatience time.Duration
	open           map[string]*request
	series         map[string]*series
	// expected has, for each frame about to navigate and each stream that owes a message, when to stop waiting.
	expected map[string]time.Time
	step     int
	byAction bool
	// socketWrittenAt is when a step last wrote to a WebSocket, and socketWrittenIn is that step.
	socketWrittenAt time.Time
	socketWrittenIn int
	// downloadsOwed is the downloads that links have asked for in this step, less those that have begun.
	downloadsOwed int
	// activity grows with every change to the awaited work.
	activity int
}

func newTraffic(job Job) traffic {
	t := traffic{
		ignored: job.Project.IgnoreRequests, streamPatience: replyPatience,
		open: map[string]*request{}, series: map[string]*series{}, expected: map[string]time.Time{},
	}
	if job.Survey {
		t.streamPatience = surveyPatience
	}
	return t
}

func (t *traffic) nextStep(byAction bool) {
	t.step++
	t.byAction, t.downloadsOwed = byAction, 0
}

func (t *traffic) begin(r *request, body string) {
	if len(t.open) >= maxOpen {
		return
	}
	t.open[r.id] = r
	switch {
	case r.isIcon(), r.Type == "Ping", r.Type == "Media", r.Type == "Prefetch", r.Type == "Preflight", r.Type == "CSPViolationReport", t.ignores(r.URL):
	case r.isStream():
		if t.counts(t.seriesOf(seriesKey(r, ""))) {
			t.expect(r.id, t.streamPatience)
		}
	case r.loader == "" && r.Type != "Fetch" && r.Type != "XHR":
		// The end of a worker's script is not always reported.
		t.expect(r.id, t.streamPatience)
	case r.Type == "Fetch" || r.Type == "XHR":
		r.series = t.seriesOf(seriesKey(r, body))
		r.awaited = t.counts(r.series)
	default:
		r.awaited = true
	}
	t.touch(r)
}

func (t *traffic) answered(r *request) {
	t.touch(r)
	if r.series != nil {
		r.series.answeredAt = time.Now()
	}
	if r.awaited && r.isStream() {
		r.awaited = false
	}
}

func (t *traffic) end(r *request) {
	t.touch(r)
	t.met(r.id)
	delete(t.open, r.id)
	if r.series != nil && r.Failure != aborted {
		r.series.done++
	}
}

func (t *traffic) abandon(gone func(*request) bool) {
	for _, r := range t.open {
		if gone(r) {
			t.end(r)
		}
	}
}

func (t *traffic) touch(r *request) {
	if r.awaited {
		t.activity++
	}
}

func (t *traffic) messageSent(socket string) {
	r := t.open[socket]
	if r == nil || t.ignores(r.URL) {
		return
	}
	messages := t.seriesOf(socket)
	if t.counts(messages) {
		t.expect(socket, replyPatience)
		t.socketWrittenAt, t.socketWrittenIn = time.Now(), t.step
	}
	messages.done++
}

func (t *traffic) expect(key string, patience time.Duration) {
	t.expected[key] = time.Now().Add(patience)
	t.activity++
}

func (t *traffic) met(key string) {
	if _, was := t.expected[key]; was {
		delete(t.expected, key)
		t.activity++
	}
}

// oweDownloads keeps a count, since the page's word and the browser's come in either order.
func (t *traffic) oweDownloads(more int) {
	if t.downloadsOwed += more; t.downloadsOwed > 0 {
		t.expect("downloads", downloadPatience)
	} else {
		t.met("downloads")
	}
}

func (t *traffic) ignores(address string) bool { return matchesURL(t.ignored, address) }

// matchesURL holds each pattern against the URL from its scheme, its host and its path on, with and without its query.
func matchesURL(patterns []string, address string) bool {
	if len(patterns) == 0 || address == "" {
		return false
	}
	_, fromHost, _ := strings.Cut(address, "://")
	_, path, _ := strings.Cut(fromHost, "/")
	for _, form := range []string{address, fromHost, "/" + path} {
		bare, _, _ := strings.Cut(form, "?")
		for _, pattern := range patterns {
			if models.Match(pattern, form) || models.Match(pattern, bare) {
				return true
			}
		}
	}
	return false
}

var digits = regexp.MustCompile(`\d+`)

func seriesKey(r *request, body string) string {
	address, query, _ := strings.Cut(r.URL, "?")
	parameters, _ := url.ParseQuery(query)
	return digits.ReplaceAllString(r.Method+address+"?"+strings.Join(slices.Sorted(maps.Keys(parameters)), "&")+body, "0")
}

func (t *traffic) seriesOf(key string) *series {
	s := t.series[key]
	if s == nil {
		if len(t.series) >= maxOpen {
			clear(t.series)
		}
		s = &series{step: -1, byAction: t.byAction}
		t.series[key] = s
	}
	if s.step != t.step {
		s.step, s.since, s.done = t.step, time.Now(), 0
	}
	return s
}

// counts says whether one more of a series is work of this step. The first two always are, even of a known poll,
// since a step may ask for the very thing that the page also polls.
func (t *traffic) counts(s *series) bool {
	if s.done >= 2 && time.Since(s.since) > pollBudget {
		s.poll = true
	}
	return !s.endless && (!s.poll || s.done < 2)
}

// awaitedRequests lists what the step still waits for. A fetch that has been answered counts only while it is read.
func (t *traffic) awaitedRequests(reading []string) []*request {
	var awaited []*request
	for _, r := range t.open {
		if r.awaited && (r.Type != "Fetch" || r.Status == 0 || slices.Contains(reading, r.URL)) {
			awaited = append(awaited, r)
		}
	}
	return awaited
}

// expectedUntil is when the last expectation lapses, or the zero time if there is none.
func (t *traffic) expectedUntil() time.Time {
	var last time.Time
	for key, until := range t.expected {
		if time.Now().After(until) {
			delete(t.expected, key)
		} else if until.After(last) {
			last = until
		}
	}
	return last
}

// giveUp stops waiting for what is open, and for its like in later steps.
func (t *traffic) giveUp(reading []string) {
	for _, r := range t.awaitedRequests(reading) {
		r.awaited, r.overdue = false, true
		if r.series != nil {
			r.series.endless = true
		}
	}
}

// background describes the network work that goes on, but that settling does not wait for.
type background struct {
	streaming bool
	// socketWritten is set if this step, or one just before it, has written to a WebSocket.
	socketWritten bool
	// inFlight is set while a poll is waiting for its answer, and until the page has had time to plan the next one.
	inFlight bool
	// repeating is set if a request has come several times in this step, and byAction if no page load began that.
	repeating, byAction bool
}

func (t *traffic) background() (b background) {
	b.socketWritten = !t.socketWrittenAt.IsZero() && (t.socketWrittenIn == t.step || time.Since(t.socketWrittenAt) < watchSocketFailure)
	for _, r := range t.open {
		b.streaming = b.streaming || (r.isStream() && !t.ignores(r.URL))
		b.inFlight = b.inFlight || (r.series != nil && r.series.poll && !r.series.endless && r.Status == 0)
	}
	for _, s := range t.series {
		b.inFlight = b.inFlight || (s.poll && !s.endless && time.Since(s.answeredAt) < replyPatience)
		if s.step == t.step && s.done >= 2 {
			b.repeating, b.byAction = true, b.byAction || s.byAction
		}
	}
	return b
}
