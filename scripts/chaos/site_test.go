//go:build chaos

package chaos

import (
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// site has a page for each shelf, which fetches its stock. That of a shelf named "short-…" is below zero.
// Each answer has a serial number, by which an attempt that counts twice would show.
type site struct {
	t       *testing.T
	address string
	server  *http.Server
	// inMaintenance has every address answer 503, with a page on which the rule would pass.
	inMaintenance atomic.Bool

	mu     sync.Mutex
	serial int
	visits map[string][]time.Time
	// onVisit, if set, is called before a shelf's page is served.
	onVisit func()
}

const shelfPage = `<!doctype html><title>Shelf</title><h1>Shelf</h1><p id="stock"></p><p id="serial"></p><script>
fetch(location.pathname + "/stock").then(r => r.json()).then(answer => {
  for (const id in answer) document.getElementById(id).textContent = answer[id];
});
</script>`

func startSite(t *testing.T) *site {
	s := &site{t: t, address: freeAddress(t), visits: map[string][]time.Time{}}
	s.start()
	t.Cleanup(s.stop)
	return s
}

func (s *site) start() {
	listener, err := net.Listen("tcp", s.address)
	must(s.t, err)
	routes := http.NewServeMux()
	routes.HandleFunc("GET /{$}", func(http.ResponseWriter, *http.Request) {})
	routes.HandleFunc("GET /shelves/{shelf}", s.servePage)
	routes.HandleFunc("GET /shelves/{shelf}/stock", s.serveStock)
	server := &http.Server{ReadHeaderTimeout: time.Minute, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !s.inMaintenance.Load() {
			routes.ServeHTTP(w, r)
			return
		}
		w.WriteHeader(http.StatusServiceUnavailable)
		fmt.Fprint(w, `<!doctype html><title>Back soon</title><p id="stock">0</p><p id="serial">1</p>`)
	})}
	s.server = server
	go func() { _ = server.Serve(listener) }()
}

func (s *site) stop() { _ = s.server.Close() }

func (s *site) servePage(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	s.visits[r.PathValue("shelf")] = append(s.visits[r.PathValue("shelf")], time.Now())
	onVisit := s.onVisit
	s.mu.Unlock()
	if onVisit != nil {
		onVisit()
	}
	fmt.Fprint(w, shelfPage)
}

func (s *site) serveStock(w http.ResponseWriter, r *http.Request) {
	stock := 4
	if isShort(r.PathValue("shelf")) {
		stock = -1
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.serial++
	fmt.Fprintf(w, `{"stock": %d, "serial": %d}`, stock, s.serial)
}

// firstVisit returns the first visit to a shelf after a moment.
func (s *site) firstVisit(shelf string, after time.Time) (at time.Time, visited bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, visit := range s.visits[shelf] {
		if visit.After(after) {
			return visit, true
		}
	}
	return time.Time{}, false
}

// shelfName spells the number in letters, since paths that differ only in an id are one page. One in four is short.
func shelfName(number int) string {
	letters := string([]rune{rune('a' + number/26), rune('a' + number%26)})
	if number%4 == 0 {
		return "short-" + letters
	}
	return "full-" + letters
}

func isShort(shelf string) bool { return strings.HasPrefix(shelf, "short-") }

func freeAddress(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	return listener.Addr().String()
}
