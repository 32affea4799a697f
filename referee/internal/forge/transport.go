package forge

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"referee/models"
	"referee/referee/internal/tick"
	"referee/referee/internal/tracker"
)

const (
	requestTimeout = 30 * time.Second
	uploadTimeout  = 3 * time.Minute
	maxAnswer      = 32 << 20
	// GitHub asks for at least a minute's pause after a rate limit that names none.
	shortestLimitPause, longestLimitPause = time.Minute, 24 * time.Hour
)

// transport stands between a library and the network. The library gets only whole successes, and so follows no redirect,
// which would take the token along and turn a POST into a GET.
type transport struct {
	settings models.Tracker
	// writePause is kept between two writes. A client is used by one goroutine at a time.
	writePause time.Duration
	lastWrite  time.Time
}

func newHTTPClient(settings models.Tracker, writePause time.Duration) *http.Client {
	return &http.Client{Transport: &transport{settings: settings, writePause: writePause}}
}

func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Method != http.MethodGet {
		tick.Sleep(request.Context(), t.writePause-time.Since(t.lastWrite))
		defer func() { t.lastWrite = time.Now() }()
	}
	timeout := requestTimeout
	if strings.HasPrefix(request.Header.Get("Content-Type"), "multipart/") {
		timeout = uploadTimeout
	}
	ctx, cancel := context.WithTimeout(request.Context(), timeout)
	defer cancel()
	var connected atomic.Bool
	request = request.Clone(httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }}))
	request.Header.Set("Authorization", "Bearer "+t.settings.Token)
	request.Header.Set("User-Agent", "Referee")

	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil && !connected.Load() {
		return nil, &tracker.Error{SiteWide: true, Message: fmt.Sprintf("%s cannot be reached: %v", t.settings.Kind.Name(), err)}
	}
	if err != nil {
		return nil, &tracker.Error{SiteWide: true, Unsure: true, Message: t.settings.Kind.Name() + " gave no answer"}
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxAnswer))
	if response.StatusCode >= http.StatusMultipleChoices {
		return nil, t.failure(response, body)
	}
	if err != nil {
		return nil, unreadable(t.settings)
	}
	whole := *response
	whole.Body = io.NopCloser(bytes.NewReader(body))
	return &whole, nil
}

// failure says what an answer that is no success means for the request, and for those after it.
func (t *transport) failure(response *http.Response, body []byte) *tracker.Error {
	name, status, said := t.settings.Kind.Name(), response.StatusCode, t.reasonIn(body)
	failed := &tracker.Error{Message: strings.TrimSuffix(fmt.Sprintf("%s answered %d %s: %s", name, status, http.StatusText(status), said), ": ")}
	pause, isLimited := limitIn(response, said)
	switch {
	case isLimited:
		failed.SiteWide, failed.RetryAfter, failed.Message = true, pause, name+"'s rate limit is reached; Referee waits for as long as it asks"
	case status == http.StatusUnauthorized:
		failed.SiteWide, failed.Message = true, name+" does not accept the token, which may have expired: give a new one"
	case status == http.StatusNotFound, status == http.StatusGone:
		failed.NotFound = true
	case status < http.StatusBadRequest:
		failed.NotFound, failed.Message = true, name+" says that this has moved: check the address, and the name of the repository"
	case status == http.StatusInternalServerError:
		failed.Unsure, failed.Passing = true, true
	case status > http.StatusInternalServerError, status == http.StatusRequestTimeout:
		failed.Unsure, failed.SiteWide = true, true
	}
	return failed
}

// limitIn reads a rate limit. GitHub answers 403 or 429 for both of its kinds, and a secondary one may come with no header.
func limitIn(response *http.Response, said string) (pause time.Duration, isLimited bool) {
	seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
	reset, _ := strconv.ParseInt(response.Header.Get("X-RateLimit-Reset"), 10, 64)
	switch status := response.StatusCode; {
	case status != http.StatusForbidden && status != http.StatusTooManyRequests:
		return 0, false
	case seconds > 0:
		return time.Duration(min(seconds, int(longestLimitPause.Seconds()))) * time.Second, true
	case response.Header.Get("X-RateLimit-Remaining") == "0":
		return min(max(time.Until(time.Unix(reset, 0)), shortestLimitPause), longestLimitPause), true
	default:
		return shortestLimitPause, status == http.StatusTooManyRequests || strings.Contains(strings.ToLower(said), "rate limit")
	}
}

// reasonIn is empty for a body that is not the tracker's own, such as a proxy's error page.
func (t *transport) reasonIn(body []byte) string {
	var answer struct {
		Message string
		Errors  []struct{ Message, Field, Code string }
	}
	// Errors has other shapes too, and the message is read all the same.
	_ = json.Unmarshal(body, &answer)
	said := answer.Message
	for _, detail := range answer.Errors {
		said += " (" + cmp.Or(detail.Message, detail.Field+" is "+detail.Code) + ")"
	}
	if t.settings.Token != "" {
		said = strings.ReplaceAll(said, t.settings.Token, models.Masked)
	}
	return fmt.Sprintf("%.300s", said)
}

func unreadable(settings models.Tracker) *tracker.Error {
	return &tracker.Error{Unsure: true, SiteWide: true, Message: settings.Kind.Name() + "'s answer could not be read: check its address"}
}

// plain takes a library's wrapping off. The only errors that a library adds are those of decoding a success.
func plain(settings models.Tracker, err error) error {
	if failed, ok := errors.AsType[*tracker.Error](err); ok {
		return failed
	}
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	return unreadable(settings)
}
