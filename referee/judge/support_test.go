package judge_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"

	"referee/models"
	"referee/referee/bundle"
	"referee/referee/judge"
	"referee/referee/replay"
)

// newBench starts a browser for one test and its subtests.
func newBench(t *testing.T) bench {
	t.Helper()
	pool, err := replay.NewPool(replay.Config{Browser: os.Getenv("REFEREE_BROWSER")})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(pool.Close)
	return bench{judge.New(pool)}
}

// site is a loopback server whose pages can be changed, and which counts what it is asked.
type site struct {
	*httptest.Server
	mu    sync.Mutex
	pages pages
	asked map[string]int
}

// pages are handlers by their path. * stands for all others.
type pages map[string]http.HandlerFunc

func unstarted(t *testing.T, table pages) *site {
	s := &site{pages: pages{"*": http.NotFound}, asked: map[string]int{}}
	s.change(table)
	s.Server = httptest.NewUnstartedServer(s)
	t.Cleanup(s.Close)
	return s
}

func serve(t *testing.T, table pages) *site {
	s := unstarted(t, table)
	s.Start()
	return s
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	s.asked[r.URL.Path]++
	s.asked["*"]++
	page := s.pages[r.URL.Path]
	if page == nil {
		page = s.pages["*"]
	}
	s.mu.Unlock()
	page(w, r)
}

func (s *site) change(table pages) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for path, page := range table {
		s.pages[path] = page
	}
}

func (s *site) count(path string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.asked[path]
}

func (s *site) host() string { return s.Listener.Addr().String() }

// page serves markup whose scripts may use $(selector), and say(text) to write into #out.
func page(body string) http.HandlerFunc { return answer(http.StatusOK, body) }

func answer(status int, body string) http.HandlerFunc {
	return typed(status, "text/html; charset=utf-8", `<!doctype html><html lang="en"><link rel="icon" href="data:,">
		<script>const $ = s => document.querySelector(s), say = text => { $('#out').textContent = text }</script>`+body)
}

func typed(status int, kind, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", kind)
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func redirect(to string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, to, http.StatusSeeOther) }
}

func withCookie(cookie string, next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Add("Set-Cookie", cookie)
		next(w, r)
	}
}

func caseAt(t *testing.T, baseURL, settings, finding string) judge.Case {
	t.Helper()
	project, err := bundle.ReadProject([]byte("name: Shop\nbase_url: " + baseURL + "\n" + settings))
	if err != nil {
		t.Fatal(err)
	}
	entries, err := bundle.ReadFor([]byte("title: test\n"+finding), project, "test")
	if err != nil || entries[0].Err != nil {
		t.Fatal(err, entries)
	}
	return judge.Case{Project: project, Check: entries[0].Check}
}

// says is the end of a bundle whose #out should read a text.
func says(text string) string {
	return fmt.Sprintf("\nobserve: {out: {selector: '#out', as: text}}\ncondition: 'out == %q'", text)
}

// once makes a single attempt.
func (b bench) once(t *testing.T, c judge.Case) models.Attempt {
	t.Helper()
	return b.verdict(t, c, judge.Options{Pace: func(sofar models.Run) judge.Pace {
		if len(sofar.Attempts) == 0 {
			return judge.Another
		}
		return judge.Stop
	}}).Attempts[0]
}

// ending is how an attempt should end: its result and cause, and some words of its message.
type ending struct {
	result models.Result
	cause  models.Cause
	words  string
}

var (
	held       = ending{result: models.ResultHeld}
	reproduced = ending{result: models.ResultReproduced}
)

func blockedBy(cause models.Cause, words string) ending {
	return ending{models.ResultBlocked, cause, words}
}

func errorOf(cause models.Cause, words string) ending {
	return ending{models.ResultError, cause, words}
}

func (want ending) require(t *testing.T, got models.Attempt) {
	t.Helper()
	if got.Result != want.result || got.Cause != want.cause || !strings.Contains(got.Message, want.words) {
		t.Fatalf("got %s (%s) %q, having seen %v %+v %v; want %+v", got.Result, got.Cause, got.Message, got.Observed, got.Happenings, got.Signals, want)
	}
}

// scene is a site, a finding on it, and how an attempt at that ends.
type scene struct {
	pages             pages
	settings, finding string
	want              ending
}

func playScenes(t *testing.T, scenes map[string]scene) {
	b := newBench(t)
	for name, s := range scenes {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s.want.require(t, b.once(t, caseAt(t, serve(t, s.pages).URL, s.settings, s.finding)))
		})
	}
}
