package replay_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"referee/models"
	"referee/referee/bundle"
	"referee/referee/condition"
	"referee/referee/gate"
	"referee/referee/replay"
)

// pool is shared, as in production, so every test also shows that it leaves nothing behind for the next.
var pool *replay.Pool

func TestMain(m *testing.M) {
	if os.Getenv(holdBrowserVariable) != "" {
		holdBrowser()
	}
	var err error
	if pool, err = replay.NewPool(replay.Config{Browser: os.Getenv("REFEREE_BROWSER"), Slots: 6}); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	code := m.Run()
	pool.Close()
	os.Exit(code)
}

type routes map[string]http.HandlerFunc

// site is a loopback server that remembers what it was asked.
type site struct {
	*httptest.Server
	mu       sync.Mutex
	requests []*http.Request
}

func serve(t *testing.T, table routes) *site {
	t.Helper()
	s := &site{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.requests = append(s.requests, r)
		s.mu.Unlock()
		if handler, known := table[r.URL.Path]; known {
			handler(w, r)
		} else {
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(func() {
		s.CloseClientConnections()
		s.Close()
	})
	return s
}

// byName is the server's address under another host, which makes it another site to the browser.
func (s *site) byName() string { return strings.Replace(s.URL, "127.0.0.1", "localhost", 1) }

func (s *site) asked() []*http.Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return append([]*http.Request(nil), s.requests...)
}

func reply(kind, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", kind)
		_, _ = io.WriteString(w, body)
	}
}

// page serves markup whose scripts may use $(selector), and say(text) to write into #out.
func page(body string) http.HandlerFunc {
	return reply("text/html; charset=utf-8", `<!doctype html><html lang="en"><title>Page</title><link rel="icon" href="data:,">
		<script>const $ = s => document.querySelector(s), say = text => { $('#out').textContent = text }</script>
		<p id="out">untouched</p>`+body)
}

func script(source string) http.HandlerFunc { return reply("text/javascript", source) }

func status(code int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
}

func redirect(to string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, to, http.StatusFound) }
}

// slow plays a server that takes its time.
func slow(latency time.Duration, handler http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-time.After(latency):
			handler(w, r)
		case <-r.Context().Done():
		}
	}
}

func never(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

// jobFor reads a bundle in YAML, to which it adds a title.
func jobFor(t *testing.T, project models.Project, source string) replay.Job {
	t.Helper()
	entries, err := bundle.ReadFor([]byte("title: test\n"+source), project, "test")
	if err == nil {
		err = entries[0].Err
	}
	if err != nil {
		t.Fatal(err)
	}
	check := entries[0].Check
	compiled, err := condition.Compile(check.Rule.Condition, check.Variables())
	if err != nil {
		t.Fatal(err)
	}
	return replay.Job{
		Project: project, Check: check, IsThirdParty: gate.ThirdParties(project), WatchImages: compiled.Reads("broken_images"),
		Reads: compiled.Reads, KeepBodies: compiled.ReadsBodies(),
		Rule: func(state models.PageState) replay.Ruling {
			if holds, _ := compiled.Holds(state); holds {
				return replay.Ruling{Result: models.ResultHeld}
			}
			_, offending := compiled.Explain(state)
			return replay.Ruling{Result: models.ResultReproduced, Offending: offending}
		},
	}
}

func record(t *testing.T, job replay.Job) replay.Recording {
	t.Helper()
	recording, err := pool.Replay(t.Context(), job)
	if err != nil {
		t.Fatal(err)
	}
	return recording
}

// steps writes a bundle that does the steps and reads #out. A step is in its short form, or a YAML object.
func steps(condition string, list ...string) string {
	source := "observe: {out: {selector: '#out', as: text}}\ncondition: '" + condition + "'\nsteps:\n"
	for _, step := range list {
		if !strings.HasPrefix(step, "{") {
			step = "'" + strings.ReplaceAll(step, "'", "''") + "'"
		}
		source += "  - " + step + "\n"
	}
	return source
}

// scene is a page, what is done to it after it has been opened, and how that ends.
type scene struct {
	body   string
	routes routes
	steps  []string
	// says is what #out must read at the end. With blocks, the attempt must be blocked with those words instead.
	says, blocks string
	// failing makes the condition false, which gives the page the longer second look. Otherwise it is always true,
	// so that settling alone decides what is read.
	failing bool
}

func playScenes(t *testing.T, scenes map[string]scene) {
	t.Parallel()
	for name, s := range scenes {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			table := routes{"/": page(s.body)}
			for path, handler := range s.routes {
				table[path] = handler
			}
			holds := `out != ""`
			if s.failing {
				holds = `out == ""`
			}
			got := record(t, jobFor(t, models.NewProject(serve(t, table).URL), steps(holds, append([]string{"goto /"}, s.steps...)...))).Attempt
			if s.blocks != "" {
				requireStopped(t, got, models.ResultBlocked, s.blocks)
			} else {
				requireOut(t, got, s.says)
			}
		})
	}
}

func requireOut(t *testing.T, got models.Attempt, want string) {
	t.Helper()
	if out := got.Observed["out"].Text; out != want || got.Message != "" {
		t.Fatalf("#out reads %q, want %q (%s at step %d: %s)", out, want, got.Result, got.Step, got.Message)
	}
}

func requireStopped(t *testing.T, got models.Attempt, result models.Result, words string) {
	t.Helper()
	if got.Result != result || !strings.Contains(got.Message, words) {
		t.Fatalf("got %s %q, having seen %v; want %s with %q", got.Result, got.Message, got.Observed, result, words)
	}
}
