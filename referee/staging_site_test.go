package referee_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"

	"referee/models"
	"referee/referee"
	"referee/referee/judge"
	"referee/referee/refereetest"
	"referee/referee/replay"
)

// staging is a small site with a login and three bugs, and a service that replays on it in Chromium.
type staging struct {
	*refereetest.Harness
	// trouble answers in place of the site, if it returns true.
	trouble atomic.Pointer[trouble]
	// mended is the account whose list is in order, or "all" once no bug is left.
	mended atomic.Value
	// password is the one that the site takes, and refusalStatus is its answer to any other.
	password                atomic.Value
	refusalStatus, refusals atomic.Int32
	names                   sync.Map
}

type trouble func(http.ResponseWriter, *http.Request) bool

func newStaging(t *testing.T) *staging {
	t.Helper()
	s := &staging{}
	s.mended.Store("")
	s.password.Store("sesame")
	s.refusalStatus.Store(http.StatusOK)
	site := httptest.NewServer(s)
	t.Cleanup(site.Close)
	pool := orFail(replay.NewPool(replay.Config{Slots: 2}))(t)
	t.Cleanup(pool.Close)
	s.Harness = refereetest.New(t, func(config *referee.Config) { config.Replayer, config.Probe = judge.New(pool), replay.Probe })
	orFail(s.Service.ApplyProjectFile(t.Context(), refereetest.Project, fmt.Appendf(nil, `
base_url: %s
replays: {max: 3}
observe: {prices: {selector: .price, as: numbers}}
rules:
  - {id: in-order, oracle: specified, condition: non_decreasing(prices)}
  - {id: created, oracle: specified, severity: critical, observe: {done: {selector: "#created", as: visible}}, condition: done}
accounts:
  a: {login: [goto /login, 'fill [name=user] "a"', 'fill [name=pass] "sesame"', click button]}
  b: {login: [goto /login, 'fill [name=user] "b"', 'fill [name=pass] "sesame"', click button]}
`, site.URL), "lead"))(t)
	return s
}

func writePage(w http.ResponseWriter, status int, title, body string) {
	w.Header().Set("Content-Type", "text/html")
	w.WriteHeader(status)
	fmt.Fprintf(w, "<!doctype html><title>%s</title><h1>%[1]s</h1>%s", title, body)
}

func (s *staging) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if trouble := s.trouble.Load(); trouble != nil && (*trouble)(w, r) {
		return
	}
	const form = `<form method=post action=/login><input name=user><input name=pass type=password><button>Sign in</button></form>`
	switch mended := s.mended.Load(); {
	case r.URL.Path == "/new":
		s.serveNames(w, r)
	case r.Method == http.MethodPost && r.FormValue("pass") == s.password.Load():
		http.SetCookie(w, &http.Cookie{Name: "user", Value: r.FormValue("user")})
		http.Redirect(w, r, "/", http.StatusSeeOther)
	case r.Method == http.MethodPost:
		s.refusals.Add(1)
		writePage(w, int(s.refusalStatus.Load()), "Sign in", "<p>Wrong password</p>"+form)
	case r.URL.Path == "/login":
		writePage(w, http.StatusOK, "Sign in", form)
	case r.URL.Path == "/maintenance":
		writePage(w, http.StatusOK, "Back soon", "")
	case r.URL.Path == "/cart" && mended == "all":
		writePage(w, http.StatusOK, "Cart", "<main><button>Pay</button></main>")
	case r.URL.Path == "/cart":
		writePage(w, http.StatusOK, "Cart", "<main><button>Pay</button></main><script>total.toFixed(2)</script>")
	case r.URL.Path == "/list":
		second := 3
		if user, _ := r.Cookie("user"); mended == "all" || user != nil && user.Value == mended {
			second = 8
		}
		writePage(w, http.StatusOK, "List", fmt.Sprintf(`<ul><li><b class=price>5</b> <i>1</i><li><b class=price>%d</b> <i>2</i></ul>`, second))
	default:
		writePage(w, http.StatusOK, "Home", "")
	}
}

// serveNames takes each name once. Until it is mended, it then forgets to say so.
func (s *staging) serveNames(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodGet {
		writePage(w, http.StatusOK, "New", `<form method=post><input name=name><button>Create</button></form>`)
		return
	}
	switch _, taken := s.names.LoadOrStore(r.FormValue("name"), true); {
	case s.mended.Load() != "all":
		writePage(w, http.StatusOK, "New", "")
	case taken:
		writePage(w, http.StatusConflict, "New", "<p>That name is taken</p>")
	default:
		writePage(w, http.StatusOK, "New", "<p id=created>Created</p>")
	}
}

// answers has a path, or with none the whole site, answer with a notice.
func (s *staging) answers(path string, status int) {
	s.trouble.Store(new(trouble(func(w http.ResponseWriter, r *http.Request) bool {
		if path != "" && r.URL.Path != path {
			return false
		}
		writePage(w, status, "Back soon", "")
		return true
	})))
}

func (s *staging) redirects(path, to string) {
	s.trouble.Store(new(trouble(func(w http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path != path {
			return false
		}
		http.Redirect(w, r, to, http.StatusFound)
		return true
	})))
}

func (s *staging) isBack() { s.trouble.Store(nil) }

func (s *staging) deploy(t *testing.T) {
	t.Helper()
	orFail(s.Service.Deploy(t.Context(), refereetest.Project, "", "pipeline"))(t)
}

func (s *staging) approved(t *testing.T, bundle models.Bundle) int64 {
	t.Helper()
	finding := s.Judged(t, bundle)
	equal(t, "the attempts that reproduced", finding.K, 3)
	return s.Decide(t, finding.ID, models.ChoiceApprove).Finding.ID
}

// stalled waits until a finding's run has failed on our side, and returns the cause.
func (s *staging) stalled(t *testing.T, id int64) (cause models.Cause) {
	t.Helper()
	finding := s.Until(t, id, func(finding models.Finding) bool {
		run, open, err := s.Store.OpenRun(t.Context(), id)
		ok(t, err)
		if run.Failures > 0 {
			cause = run.Verdict.Attempts[0].Cause
		}
		return !open && !finding.Replaying || run.Failures > 0
	})
	if cause == "" {
		t.Fatalf("finding %d was judged: %s, %+v", id, placeOf(finding), finding.Recheck)
	}
	return cause
}

func visit(path, rule, account string) models.Bundle {
	return models.Bundle{Title: path + " fails", Rule: rule, Setup: models.Setup{Account: account}, Steps: []models.Step{{Action: models.ActionGoto, URL: path}}}
}
