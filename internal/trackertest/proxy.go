// Package trackertest has a proxy that loses and delays a tracker's answers, and a person who uses GitHub or Gitea.
package trackertest

import (
	"bytes"
	"context"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"testing"
)

// Fault is what a proxy does to a write. Forward sends it on, and returns the tracker's answer.
type Fault func(w http.ResponseWriter, forward func() *httptest.ResponseRecorder)

// Dropped loses the request.
func Dropped(http.ResponseWriter, func() *httptest.ResponseRecorder) { panic(http.ErrAbortHandler) }

// Unanswered loses the answer to a request that was carried out.
func Unanswered(_ http.ResponseWriter, forward func() *httptest.ResponseRecorder) {
	forward()
	panic(http.ErrAbortHandler)
}

// BadGateway gives an error page for a request that was carried out.
func BadGateway(w http.ResponseWriter, forward func() *httptest.ResponseRecorder) {
	forward()
	http.Error(w, "<h1>Bad gateway</h1>", http.StatusBadGateway)
}

// Proxy stands in front of a tracker.
type Proxy struct {
	URL string

	mu     sync.Mutex
	writes int
	faults map[int]Fault
	late   []func() *httptest.ResponseRecorder
}

// NewProxy keeps the path of the tracker's address in its own. The transport may be nil.
func NewProxy(t testing.TB, tracker string, transport http.RoundTripper) *Proxy {
	t.Helper()
	target, err := url.Parse(tracker)
	if err != nil {
		t.Fatal(err)
	}
	p, path := &Proxy{faults: map[int]Fault{}}, target.Path
	target.Path = ""
	upstream := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(target) }, Transport: transport}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		forward := func() *httptest.ResponseRecorder {
			answer, request := httptest.NewRecorder(), r.Clone(context.Background())
			request.Body = io.NopCloser(bytes.NewReader(body))
			upstream.ServeHTTP(answer, request)
			return answer
		}
		p.faultOf(r)(w, forward)
	}))
	t.Cleanup(server.Close)
	p.URL = server.URL + path
	return p
}

func (p *Proxy) faultOf(r *http.Request) Fault {
	p.mu.Lock()
	defer p.mu.Unlock()
	// Jira takes a search as a POST.
	if r.Method == http.MethodGet || strings.Contains(r.URL.Path, "/search") {
		return passed
	}
	if p.writes++; p.faults[p.writes] == nil {
		return passed
	}
	return p.faults[p.writes]
}

func passed(w http.ResponseWriter, forward func() *httptest.ResponseRecorder) {
	answer := forward()
	maps.Copy(w.Header(), answer.Header())
	w.WriteHeader(answer.Code)
	_, _ = w.Write(answer.Body.Bytes())
}

// Writes counts those so far.
func (p *Proxy) Writes() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.writes
}

// Fail has a fault strike the nth write from now, counted from 1.
func (p *Proxy) Fail(nth int, fault Fault) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.faults[p.writes+nth] = fault
}

// Delayed is a fault that gives up on a request, which reaches the tracker only with DeliverLate.
func (p *Proxy) Delayed(w http.ResponseWriter, forward func() *httptest.ResponseRecorder) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.late = append(p.late, forward)
	w.WriteHeader(http.StatusGatewayTimeout)
}

// DeliverLate sends on the requests that were delayed.
func (p *Proxy) DeliverLate() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, forward := range p.late {
		forward()
	}
	p.late = nil
}
