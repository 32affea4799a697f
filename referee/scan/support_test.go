package scan_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"referee/models"
	"referee/referee/judge"
	"referee/referee/replay"
	"referee/referee/scan"
)

var referee *judge.Judge

func TestMain(m *testing.M) {
	pool, err := replay.NewPool(replay.Config{Browser: os.Getenv("REFEREE_BROWSER")})
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	referee = judge.New(pool)
	code := m.Run()
	pool.Close()
	os.Exit(code)
}

// site is a loopback server that remembers what it was asked, as in "POST /orders".
type site struct {
	*httptest.Server
	mu    sync.Mutex
	asked []string
}

func serve(t *testing.T, handler http.HandlerFunc) *site {
	s := &site{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.asked = append(s.asked, r.Method+" "+r.URL.Path)
		s.mu.Unlock()
		handler(w, r)
	}))
	t.Cleanup(s.Close)
	return s
}

// showing answers any other address with an empty page.
func showing(pages map[string]string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) { show(w, pages[r.URL.Path]) }
}

func show(w http.ResponseWriter, body string) {
	fmt.Fprint(w, `<!doctype html><html lang="en"><meta charset="utf-8"><body>`+body)
}

// times counts the requests that begin so.
func (s *site) times(request string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(slices.DeleteFunc(slices.Clone(s.asked), func(asked string) bool { return !strings.HasPrefix(asked, request) }))
}

func (s *site) scan(t *testing.T, settings string) scan.Report {
	t.Helper()
	report, err := scan.Run(t.Context(), referee, projectOf(t, s.URL, settings), quietly)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func titlesOf(report scan.Report) (titles []string) {
	for _, found := range report.Findings {
		titles = append(titles, found.Check.Bundle.Title)
	}
	slices.Sort(titles)
	return titles
}

// requireReproduced replays each finding once, as the judge would.
func (s *site) requireReproduced(t *testing.T, settings string, report scan.Report) {
	t.Helper()
	once := judge.Options{Pace: func(sofar models.Run) judge.Pace { return []judge.Pace{judge.Another, judge.Stop}[len(sofar.Attempts)] }}
	for _, found := range report.Findings {
		run, err := referee.Replay(t.Context(), judge.Case{Project: projectOf(t, s.URL, settings), Check: found.Check}, once)
		if err != nil || run.Count(models.ResultReproduced) != 1 {
			t.Errorf("%s does not reproduce with %v: %+v, %v", found.Check.Bundle.Title, found.Check.Bundle.Steps, run, err)
		}
	}
}
