package scan_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"referee/models"
	"referee/referee/bundle"
	"referee/referee/judge"
	"referee/referee/replay"
	"referee/referee/scan"
)

func projectOf(t *testing.T, baseURL, settings string) models.Project {
	t.Helper()
	project, err := bundle.ReadProject([]byte("base_url: " + baseURL + "\n" + settings))
	if err != nil {
		t.Fatal(err)
	}
	if project.Scan.Rate == 0 {
		project.Scan.Rate = 100
	}
	return project
}

func quietly(models.ScanCoverage) {}

func TestScanInABrowser(t *testing.T) {
	pages := map[string]string{
		"/": `<a href="/a#top">A</a> <a href="/a#end">A</a> <a href="/moved">B</a> <a href="/b">B</a>
			<a href='/gone?q="x"'>Gone</a> <a href="/gone-too" target="_blank">Gone too</a> <a href="/gone-unseen" hidden>Unseen</a>
			<a href="/leave">Sign out</a> <a href="/leave">→</a> <a href="/items/1" data-method="delete">×</a>
			<a href="/admin/users">Users</a> <a href="mailto:qa@shop.example">Mail</a> <form action="/search"><button>Go</button></form>
			<div style="position: fixed; inset: 0">Cookies?</div>`,
		"/a": `<script src="/layout.js"></script>`,
		"/b": `<script src="/layout.js"></script>`,
	}
	var mu sync.Mutex
	asked := map[string]bool{}
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		asked[r.URL.Path] = true
		mu.Unlock()
		_, signedOut := r.Cookie("session")
		switch path := r.URL.Path; {
		case path == "/session":
			http.SetCookie(w, &http.Cookie{Name: "session", Value: "open-sesame"})
			fmt.Fprint(w, "<!doctype html>Welcome")
		case signedOut != nil:
			http.Error(w, "sign in", http.StatusForbidden)
		case path == "/moved":
			http.Redirect(w, r, "/b", http.StatusFound)
		case path == "/layout.js":
			fmt.Fprint(w, "menu.open()")
		case path == "/gone-too":
			w.WriteHeader(http.StatusNotFound)
		case pages[path] == "":
			http.NotFound(w, r)
		default:
			fmt.Fprint(w, `<!doctype html><meta charset="utf-8">`+pages[path])
		}
	}))
	defer site.Close()
	project := projectOf(t, site.URL, "accounts: {sam: {login: [goto /session]}}\nscan: {account: sam, exclude: /admin*}")

	report, err := scan.Run(t.Context(), referee, project, quietly)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, found := range report.Findings {
		run, err := referee.Replay(t.Context(), judge.Case{Project: project, Check: found.Check}, judge.Options{})
		if k, n := run.Tally(); err != nil || k != n || n == 0 {
			t.Errorf("%s does not reproduce: %+v, %v", found.Check.Bundle.Title, run, err)
		}
		got = append(got, strings.TrimSpace(found.Check.Bundle.Title+". "+found.Check.Bundle.Description))
	}
	want := []string{
		"A JavaScript error on /a. The scan saw the same on /b.",
		"The link from / to /gone?q=%22x%22 answers 404.",
		"The link from / to /gone-too answers 404.",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff([]models.ScanGap{{Page: "/gone-unseen", Reason: "it answers 404, but only hidden links lead to it"}}, report.Coverage.Gaps); diff != "" {
		t.Error(diff)
	}
	mu.Lock()
	for _, path := range []string{"/leave", "/items/1", "/admin/users", "/search"} {
		if asked[path] {
			t.Errorf("the scan asked for %s", path)
		}
	}
	mu.Unlock()

	t.Run("an invented address is no broken link", func(t *testing.T) {
		check := report.Findings[len(report.Findings)-1].Check
		check.Bundle.Steps = []models.Step{{Action: models.ActionGoto, URL: "/invented"}}
		run, err := referee.Replay(t.Context(), judge.Case{Project: project, Check: check}, judge.Options{})
		if err != nil || run.Count(models.ResultBlocked) != 3 {
			t.Errorf("got %+v, %v; want it blocked", run, err)
		}
	})
}

const base = "https://shop.example"

// scriptedSite answers each visit with what page makes of its address.
type scriptedSite struct {
	page    func(address string, seen *replay.Recording)
	mu      sync.Mutex
	visited []string
}

func (s *scriptedSite) Survey(_ context.Context, _ models.Project, check models.Check) (replay.Recording, error) {
	address := check.Bundle.Steps[0].URL
	s.mu.Lock()
	defer s.mu.Unlock()
	s.visited = append(s.visited, address)
	seen := replay.Recording{Attempt: models.Attempt{Result: models.ResultHeld, URL: base + address, Status: http.StatusOK}}
	s.page(address, &seen)
	return seen, nil
}

func endless(address string, seen *replay.Recording) {
	seen.Links = []replay.Link{{URL: base + address + "a"}, {URL: base + address + "b"}, {URL: "https://elsewhere.example/"}}
}

func TestBounds(t *testing.T) {
	for settings, want := range map[string]string{
		"{depth: 0}":                        "/",
		"{depth: 2}":                        "/ /a /aa /ab /b /ba /bb",
		"{pages: 4}":                        "/ /a /aa /b",
		"{depth: 2, exclude: '*b'}":         "/ /a /aa",
		"{depth: 1, start: [/x, '/y#top']}": "/x /xa /xb /y /ya /yb",
	} {
		site := &scriptedSite{page: endless}
		_, err := scan.Run(t.Context(), site, projectOf(t, base, "scan: "+settings), quietly)
		if slices.Sort(site.visited); err != nil || strings.Join(site.visited, " ") != want {
			t.Errorf("%s: visited %v (%v), want %s", settings, site.visited, err, want)
		}
	}
}

func TestRateSpacesTheVisits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		_, err := scan.Run(t.Context(), &scriptedSite{page: endless}, projectOf(t, base, "scan: {pages: 10, rate: 0.5}"), quietly)
		if took := time.Since(began); err != nil || took != 20*time.Second {
			t.Errorf("took %s (%v), want 20s", took, err)
		}
	})
}

func TestUnsafeLinksAreLeftAlone(t *testing.T) {
	for link, wantVisit := range map[string]bool{
		"/logout|": false, "/user/signOut.php|": false, "/?action=log_off|": false, "/x|Log me out": false, "/x|Abmelden": false,
		"/posts/4/delete|": false, "/deleteaccount|": false, "/cart?remove=4|": false, "/x|Empty your basket": false, "/l%C3%B6schen|": false,
		"/catalog/outdoor|Catalog outlet": true, "/weed-remover|": true, "/delivery|": true, "/blog-out-now|": true, "/#/orders|": true,
	} {
		address, label, _ := strings.Cut(link, "|")
		site := &scriptedSite{page: func(_ string, seen *replay.Recording) {
			seen.Links = []replay.Link{{URL: base + address, Label: label}}
		}}
		if _, err := scan.Run(t.Context(), site, projectOf(t, base, ""), quietly); err != nil || slices.Contains(site.visited, address) != wantVisit {
			t.Errorf("%s: visited %v (%v)", link, site.visited, err)
		}
	}
}

func TestRulesApplyOnlyWhereTheyAreMeantTo(t *testing.T) {
	project := projectOf(t, base, `
rules:
  - {id: matched, match: /a*, given: 'url.endsWith("b")', condition: title != ""}
  - {id: after-a-step, oracle: metamorphic, condition: title != ""}
  - {id: still-open, observe: {n: {as: count}}, condition: n > 0}
  - {id: skipped, condition: title != ""}
  - {id: switched-off, condition: title != ""}
rules_off: [switched-off]
scan: {depth: 2, skip_rules: [skipped]}`)
	report, err := scan.Run(t.Context(), &scriptedSite{page: func(address string, seen *replay.Recording) {
		endless(address, seen)
		seen.Attempt.Signals = []models.Signal{{Kind: models.SignalJSError, Text: "theirs", ThirdParty: true}}
	}}, project, quietly)
	if err != nil || len(report.Findings) != 1 || report.Findings[0].Check.Bundle.Title != "Not so on /ab: matched" {
		t.Errorf("got %+v, %v", report.Findings, err)
	}
}

func TestAScanThatSawNothingFails(t *testing.T) {
	for want, attempt := range map[string]models.Attempt{
		"no page could be scanned: /: it answers 401 Unauthorized": {Result: models.ResultHeld, URL: base, Status: http.StatusUnauthorized},
		"the scan stopped at /: the site is down":                  {Result: models.ResultError, Message: "the site is down"},
	} {
		site := &scriptedSite{page: func(_ string, seen *replay.Recording) { seen.Attempt = attempt }}
		if _, err := scan.Run(t.Context(), site, projectOf(t, base, ""), quietly); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestARefusedLoginEndsTheScanBeforeTheAccountIsLocked(t *testing.T) {
	site := &scriptedSite{page: func(_ string, seen *replay.Recording) {
		seen.Attempt = models.Attempt{Result: models.ResultError, Cause: models.CauseLogin, Message: "the login failed"}
	}}
	project := projectOf(t, base, "accounts: {sam: {login: [goto /in]}}\nscan: {account: sam, start: [/a, /b, /c]}")
	report, err := scan.Run(t.Context(), site, project, quietly)
	if err == nil || len(site.visited) != models.RefusalsToPause || report.Coverage.Pages != 0 {
		t.Errorf("visited %v, counted %d pages, and ended with %v", site.visited, report.Coverage.Pages, err)
	}
}

func TestRulesReadWhatAVisitHasGathered(t *testing.T) {
	pages := map[string]string{
		"/":      `<a href="/asks">A</a> <a href="/calls">B</a> <a href="/fails">C</a> <p role="status">Hello</p>`,
		"/asks":  `<script>alert("Debug")</script>`,
		"/calls": `<script>fetch("/hang-up").catch(() => {})</script>`,
		"/fails": `<script>menu.open()</script>`,
	}
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/hang-up":
			panic(http.ErrAbortHandler)
		case "/fails":
			w.WriteHeader(http.StatusInternalServerError)
		}
		fmt.Fprint(w, "<!doctype html>"+pages[r.URL.Path])
	}))
	defer site.Close()
	report, err := scan.Run(t.Context(), referee, projectOf(t, site.URL, `
rules:
  - {id: quiet, condition: size(dialogs) == 0}
  - {id: answered, condition: size(failed_requests) == 0}
  - {id: greets, match: /, condition: size(notices) > 0}`), quietly)
	var got []string
	for _, found := range report.Findings {
		got = append(got, found.Check.Bundle.Title)
	}
	want := []string{"Not so on /asks: quiet", "A failed request on /calls", "Not so on /calls: answered", "A server error on /fails"}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}
