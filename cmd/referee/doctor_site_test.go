package main

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"referee/cmd/referee/internal/cli"
)

// gatedSite is on HTTPS, wants the header X-Pass, and counts the logins that it refuses.
func gatedSite(t *testing.T) (site *httptest.Server, refusals *atomic.Int32) {
	t.Helper()
	refusals = new(atomic.Int32)
	site = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Header.Get("X-Pass") != "hush-gate":
			w.WriteHeader(http.StatusUnauthorized)
		case r.URL.Path == "/reset":
			t.Error("doctor has reset the site")
		case r.PostFormValue("password") == "hush-word":
			http.SetCookie(w, &http.Cookie{Name: "session", Value: "1"})
			fmt.Fprint(w, "<!doctype html><p>Sign out")
			return
		case r.Method == http.MethodPost:
			refusals.Add(1)
		}
		fmt.Fprint(w, `<!doctype html><p>Welcome<form method="post"><input name="password" type="password"></form>`)
	}))
	site.Config.ErrorLog = log.New(io.Discard, "", 0)
	site.StartTLS()
	t.Cleanup(site.Close)
	return site, refusals
}

func gatedProject(site *httptest.Server) string {
	return `base_url: ` + site.URL + `
tls: {ca: ` + strconv.Quote(authorityOf(site)) + `}
headers: {X-Pass: hush-gate}
health: {url: /status, contains: Welcome}
reset: {url: /reset}
block: [events.example]
test_id: data-test
accounts:
  sam: {login: [goto /login, 'fill input "hush-word"', press Enter], signed_in: text=Sign out}
`
}

func TestDoctorTriesTheWayToASite(t *testing.T) {
	site, refusals := gatedSite(t)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusProxyAuthRequired) }))
	defer proxy.Close()
	t.Chdir(t.TempDir())
	examine := func(old, changed, workers string, code int, patterns ...string) {
		t.Helper()
		writeInput(t, "project.yaml", strings.Replace(gatedProject(site), old, changed, 1))
		wantDiagnosis(t, []string{"--project", "project.yaml", "--workers", workers, "--database-url", "postgres:///none?host=" + t.TempDir()}, code, patterns...)
	}
	examine("", "", "1", 0, "ok +site +project.yaml: .*trusted certificate, past its gate, and its health page passes",
		"note +settings .*events.example; test_id is data-test", "ok +account +project.yaml: sam: it is signed in")
	examine("hush-word", "hush-wrong", "1", cli.ExitFailed, "FAILED +account +project.yaml: sam: .*signed_in")
	if got := refusals.Load(); got != 1 {
		t.Errorf("the wrong password was tried %d times", got)
	}
	examine("tls:", "#", "0", cli.ExitFailed, "FAILED +site .*certificate.*tls", "skipped +account ")
	examine("hush-gate", "hush-wrong", "0", cli.ExitFailed, "FAILED +site .*401.*headers")
	examine("Welcome", "Ready", "0", cli.ExitFailed, "FAILED +site .*health page.*Ready.*project's health")
	examine("reset:", "proxy: {url: '"+strings.Replace(proxy.URL, "//", "//qa:hush-proxy@", 1)+"'}\n#", "0", cli.ExitFailed, "FAILED +site .*407.*proxy")
	examine("test_id", "testid", "0", cli.ExitBadInput, "")

	writeInput(t, "project.yaml", "{base_url: '"+site.URL+"', tls: {insecure: true}, accounts: {in: {headers: {X-Pass: hush-gate}}, out: {headers: {X-Pass: hush-wrong}}}}")
	wantDiagnosis(t, []string{"--project", "project.yaml"}, cli.ExitFailed, "ok +site .*without an account", "ok +account .*: in: ", "FAILED +account .*: out: .*401")
}

func TestDoctorUsesAStoredProjectsSecrets(t *testing.T) {
	storage := ownStorage(t)
	s, lead := startServe(t, append(storage, "--workers", "0")...), createToken(t, append(storage[:4:4], "--role", "lead")...)
	site, _ := gatedSite(t)
	if response, body := ask(t, http.DefaultClient, http.MethodPut, s.url+"/api/v1/projects/shop", gatedProject(site), "Authorization", "Bearer "+lead); response.StatusCode > http.StatusCreated {
		t.Fatal(body)
	}
	wantDiagnosis(t, storage, 0, "ok +site +shop: ", "ok +account +shop: sam: it is signed in")
	wantDiagnosis(t, append(storage, "--workers", "0", "--data", t.TempDir()), cli.ExitFailed, "skipped +site +shop: its secrets cannot be read")
}
