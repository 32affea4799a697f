//go:build node

package convert_test

import (
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"referee/models"
	"referee/referee/bundle"
	"referee/referee/convert"
)

const stagingProject = `
base_url: %s
tls: {ca: ca.pem}
proxy: {url: "http://qa:open%%23sesame@%s"}
headers: {X-Pass: gate-pass}
basic_auth: {username: gate-user, password: gate-word}
third_party: [%[3]q]
block: [%[3]q]
ignore_errors: ["*slow init*"]
overlays: [{when: "#consent", click: text=Accept}]
test_id: data-test
health: {url: "/status?key=health-key", contains: well}
observe: {out: {selector: "#out", as: text}, who: {selector: "#who", as: text}}
accounts:
  buyer: {login: [goto /login, 'fill [name=user] "buyer"', press Enter], signed_in: text=Signed in, reuse_login: true}
  seller: {login: [{action: request, method: POST, url: /login, body: user=seller, headers: {Content-Type: application/x-www-form-urlencoded}}]}
  stranger: {login: [goto /], signed_in: text=Signed in}
  stored: {storage_state: stored.json, signed_in: text=Signed in}
  expired: {storage_state: stored.json}
`

const storedSession = `{"cookies": [], "origins": [{"origin": %q, "localStorage": [], "indexedDB": [{"name": "auth", "version": 1,
  "stores": [{"name": "keys", "autoIncrement": false, "indexes": [], "records": [{"key": "user", "value": "kim"}]}]}]}]}`

// staging is a site on HTTPS with a gate, which answers only what comes through its proxy.
type staging struct {
	project models.Project
	env     []string
	bug     bool
	page    string
	unwell  atomic.Bool
	// tunnels has the addresses from which the proxy has connected.
	tunnels sync.Map

	mu   sync.Mutex
	list map[string]string
}

func startStaging(t *testing.T, bug bool) *staging {
	t.Helper()
	s := &staging{bug: bug, list: map[string]string{}}
	tracker := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the blocked host was contacted") }))
	t.Cleanup(tracker.Close)
	s.page = strings.NewReplacer("{{BUG}}", fmt.Sprint(bug), "{{TRACKER}}", tracker.URL).Replace(string(must(os.ReadFile("testdata/staging.html"))(t)))
	site := httptest.NewUnstartedServer(s)
	// A browser that is told to accept a certificate still refuses it once.
	site.Config.ErrorLog = log.New(io.Discard, "", 0)
	site.StartTLS()
	t.Cleanup(site.Close)
	proxy := httptest.NewServer(s.proxyTo(t, site.Listener.Addr().String(), tracker.Listener.Addr().String()))
	t.Cleanup(proxy.Close)

	folder := nodeFolder(t.TempDir())
	folder.write(t, "ca.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: site.Certificate().Raw})))
	folder.write(t, "stored.json", fmt.Sprintf(storedSession, site.URL))
	folder.write(t, "project.yaml", fmt.Sprintf(stagingProject, site.URL, proxy.Listener.Addr(), tracker.Listener.Addr().String()))
	s.project = must(bundle.LoadProject(filepath.Join(string(folder), "project.yaml"), ""))(t)
	state := filepath.Join(string(folder), "stored.json")
	s.env = []string{
		"PROXY_USER=qa", "PROXY_PASSWORD=open%23sesame", "SITE_X_PASS_HEADER=gate-pass", "SITE_BASIC_USER=gate-user", "SITE_BASIC_PASSWORD=gate-word",
		"HEALTH_URL=/status?key=health-key", "BUYER_USER=buyer", "SELLER_LOGIN_BODY=user=seller",
		"SELLER_LOGIN_CONTENT_TYPE_HEADER=application/x-www-form-urlencoded", "STORED_STORAGE_STATE=" + state, "EXPIRED_STORAGE_STATE=" + state,
	}
	return s
}

// proxyTo connects to the site and to nothing else.
func (s *staging) proxyTo(t *testing.T, site, blocked string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Host == blocked:
			t.Error("the proxy was asked for the blocked host")
			return
		case r.Header.Get("Proxy-Authorization") != "Basic "+base64.StdEncoding.EncodeToString([]byte("qa:open#sesame")):
			w.Header().Set("Proxy-Authenticate", `Basic realm="proxy"`)
			w.WriteHeader(http.StatusProxyAuthRequired)
			return
		case r.Method != http.MethodConnect || r.Host != site:
			w.WriteHeader(http.StatusForbidden)
			return
		}
		far, err := new(net.Dialer).DialContext(r.Context(), "tcp", site)
		if err != nil {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		defer far.Close()
		s.tunnels.Store(far.LocalAddr().String(), true)
		near, buffered, err := http.NewResponseController(w).Hijack()
		if err != nil {
			t.Error(err)
			return
		}
		defer near.Close()
		fmt.Fprint(near, "HTTP/1.1 200 OK\r\n\r\n")
		go func() {
			_, _ = io.Copy(far, buffered)
			far.Close()
		}()
		_, _ = io.Copy(near, far)
	}
}

func (s *staging) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	user, password, _ := r.BasicAuth()
	if _, tunnelled := s.tunnels.Load(r.RemoteAddr); !tunnelled || r.Header.Get("X-Pass") != "gate-pass" || user+":"+password != "gate-user:gate-word" {
		http.Error(w, "Not this way", http.StatusForbidden)
		return
	}
	var who string
	if cookie, err := r.Cookie("who"); err == nil {
		who = cookie.Value
	}
	either := func(buggy, sound string) string { return map[bool]string{true: buggy, false: sound}[s.bug] }
	switch route := r.Method + " " + r.URL.Path; route {
	case "GET /":
		fmt.Fprint(w, strings.Replace(s.page, "{{WHO}}", map[bool]string{true: "Signed in as " + who}[who != ""], 1))
	case "GET /status":
		if r.FormValue("key") == "health-key" && !s.unwell.Load() {
			fmt.Fprint(w, "all is well")
		}
	case "GET /login":
		fmt.Fprint(w, `<!doctype html><form method="post"><input name="user"><input type="password"><button>Enter</button></form>`)
	case "POST /login":
		http.SetCookie(w, &http.Cookie{Name: "who", Value: r.FormValue("user")})
		http.Redirect(w, r, "/", http.StatusSeeOther)
	case "GET /orders":
		http.Redirect(w, r, "/login", http.StatusSeeOther)
	case "GET /report.csv":
		w.Header().Set("Content-Type", "text/csv")
		fmt.Fprint(w, either("rake", "rake,9"))
	case "GET /stock", "PUT /stock":
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, `{"rakes":%s} %s %s %s %s`, either("-1", "7"), who, r.Header.Get("X-Till"), r.Header.Get("Content-Type"), body)
	case "GET /list", "POST /list", "DELETE /list":
		s.serveList(w, r, either("nobody", who))
	case "GET /hang-up":
		panic(http.ErrAbortHandler)
	case "GET /forbidden":
		http.Error(w, "No", http.StatusForbidden)
	case "GET /broken", either("GET /search", ""), either("GET /export.csv", ""):
		http.Error(w, "Sorry", http.StatusInternalServerError)
	default:
		fmt.Fprint(w, "<!doctype html><p>Nothing here")
	}
}

func (s *staging) serveList(w http.ResponseWriter, r *http.Request, who string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch name := r.FormValue("name"); r.Method {
	case http.MethodPost:
		s.list[name] = name + " by " + who
	case http.MethodDelete:
		delete(s.list, name)
	}
	fmt.Fprint(w, "Listed: ", slices.Collect(maps.Values(s.list)))
}

func TestExportedTestsAgreeWithReplaysOnAStagingSite(t *testing.T) {
	for name, bug := range map[string]bool{"buggy": true, "sound": false} {
		t.Run(name, func(t *testing.T) {
			site := startStaging(t, bug)
			checks := checksOf(t, string(must(os.ReadFile("testdata/staging.yaml"))(t)), site.project)
			if !bug {
				// These are blocked in the same way on both.
				checks = slices.DeleteFunc(checks, func(check models.Check) bool { return strings.HasPrefix(check.Bundle.Title, "blocked") })
			}
			got, said := newNodeFolder(t).playwright(t, must(convert.Export{Project: site.project}.Playwright(checks...))(t), site.env...)
			if len(site.list) > 0 {
				t.Errorf("the cleanup left %v", site.list)
			}
			attempt := replayer(t, site.project)
			for _, check := range checks {
				title, want := check.Bundle.Title, map[bool]models.Result{true: models.ResultReproduced, false: models.ResultHeld}[bug]
				if strings.HasPrefix(title, "blocked") {
					want = models.ResultBlocked
				}
				if got[title] != want {
					t.Errorf("%s: the test gave %q, not %s\n%s", title, got[title], want, said[title])
				}
				// A test has one way to fail for what blocks a replay and for what is its error.
				if replayed := attempt(check); replayed.Result != want && (want != models.ResultBlocked || replayed.Cause != models.CauseLogin) {
					t.Errorf("%s: the replay gave %s, not %s: %s %v", title, replayed.Result, want, replayed.Message, replayed.Observed)
				}
			}
		})
	}
}

func TestAnExportedTestDoesNotPassOnASiteThatIsDown(t *testing.T) {
	site := startStaging(t, false)
	site.unwell.Store(true)
	checks := checksOf(t, "{title: Throws, steps: [goto /], rule: no-js-error}", site.project)
	_, said := newNodeFolder(t).playwright(t, must(convert.Export{Project: site.project}.Playwright(checks...))(t), site.env...)
	wantTexts(t, said["Throws"], "The site is down")
}
