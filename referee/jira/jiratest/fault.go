package jiratest

import (
	"bytes"
	"io"
	"maps"
	"net/http"
	"strconv"
	"time"

	"referee/internal/openapitest"
)

// Operation is a kind of request.
type Operation string

// The operations that can be made to fail. Every stretch of work begins with ServerInfo.
const (
	ServerInfo Operation = "server info"
	Create     Operation = "create"
	Get        Operation = "get"
	Search     Operation = "search"
	Comment    Operation = "comment"
	Upload     Operation = "upload"
	Transition Operation = "transition"
	other      Operation = "other"
)

// Fault is a way for a request to go wrong.
type Fault string

// These strike after the request has been carried out.
const (
	Hang       Fault = "hang"
	Reset      Fault = "reset"
	BadGateway Fault = "502"
	CutBody    Fault = "cut body"
	EmptyReply Fault = "empty reply"
)

// These strike instead. A Late request is dropped too, but is carried out at CommitLate.
const (
	Late           Fault = "late"
	Dropped        Fault = "dropped"
	Unavailable    Fault = "503"
	Conflict       Fault = "409"
	Redirect       Fault = "302"
	LoginPage      Fault = "login page"
	RateLimit      Fault = "429"
	RateLimitTimed Fault = "429 with Retry-After"
)

// RetryAfter is the pause that RateLimitTimed asks for.
const RetryAfter = 10 * time.Minute

// Fail has the next requests of an operation go wrong, one fault each.
func (s *Server) Fail(operation Operation, faults ...Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.faults[operation] = append(s.faults[operation], faults...)
}

// Pending counts the faults that have not struck yet.
func (s *Server) Pending() (count int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, faults := range s.faults {
		count += len(faults)
	}
	return count
}

// During calls hook when a request of an operation arrives, and again when it has been dealt with but not answered.
func (s *Server) During(operation Operation, hook func(done bool)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.hooks[operation] = hook
}

// CommitLate carries out the Late requests, whose clients have long given up.
func (s *Server) CommitLate() {
	s.mu.Lock()
	late := s.late
	s.late = nil
	s.mu.Unlock()
	for _, commit := range late {
		commit()
	}
}

// Requests counts the requests of an operation that have arrived.
func (s *Server) Requests(operation Operation) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.requests[operation]
}

func (s *Server) arrive(operation Operation, commit func()) (fault Fault, hook func(bool)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests[operation]++
	if faults := s.faults[operation]; len(faults) > 0 {
		fault, s.faults[operation] = faults[0], faults[1:]
	}
	if fault == Late {
		s.late = append(s.late, commit)
	}
	if hook = s.hooks[operation]; hook == nil {
		hook = func(bool) {}
	}
	return fault, hook
}

func (s *Server) serve(operation Operation, path string, answer endpoint) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return
		}
		if r.Header.Get("Idempotency-Key") != "" {
			s.t.Error("an Idempotency-Key lets Go's transport repeat a request")
		}
		fresh := func() *http.Request {
			again := r.Clone(r.Context())
			again.Body = io.NopCloser(bytes.NewReader(body))
			return again
		}
		fault, hook := s.arrive(operation, func() { s.answer(fresh(), answer) })
		hook(false)
		if failInstead(w, r, fault) {
			return
		}
		made := s.answer(fresh(), answer)
		openapitest.Check(s.t, s.spec, path, fresh(), made)
		hook(true)

		switch fault {
		case Hang:
			<-r.Context().Done()
		case Reset:
			panic(http.ErrAbortHandler)
		case BadGateway:
			http.Error(w, "<html><h1>502 Bad Gateway</h1></html>", http.StatusBadGateway)
			return
		case CutBody:
			w.Header().Set("Content-Length", strconv.Itoa(made.Body.Len()))
			made.Body.Truncate(made.Body.Len() / 2)
		case EmptyReply:
			made.Body = bytes.NewBufferString("{}")
		}
		maps.Copy(w.Header(), made.Header())
		w.WriteHeader(made.Code)
		_, _ = made.Body.WriteTo(w)
	}
}

func failInstead(w http.ResponseWriter, r *http.Request, fault Fault) bool {
	switch fault {
	case Late, Dropped:
		panic(http.ErrAbortHandler)
	case Unavailable:
		http.Error(w, "maintenance", http.StatusServiceUnavailable)
	case Conflict:
		http.Error(w, "the issue is being changed", http.StatusConflict)
	case Redirect:
		http.Redirect(w, r, "/login", http.StatusFound)
	case LoginPage:
		_, _ = io.WriteString(w, "<!doctype html><title>Sign in</title>")
	case RateLimitTimed:
		w.Header().Set("Retry-After", strconv.Itoa(int(RetryAfter.Seconds())))
		fallthrough
	case RateLimit:
		w.Header().Set("RateLimit-Reason", "jira-burst-based")
		w.WriteHeader(http.StatusTooManyRequests)
	default:
		return false
	}
	return true
}
