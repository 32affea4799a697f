package main

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/oauth2"

	"referee/models"
	"referee/models/storetest"
	"referee/referee/refereetest"
)

// reply is the head of an answer.
type reply struct {
	StatusCode int
	Header     http.Header
	Cookies    []*http.Cookie
}

// ask makes a request with headers, given as names and values in turn, and reads the answer to its end.
func ask(t *testing.T, client *http.Client, method, address, body string, headers ...string) (reply, string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, address, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := client.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return reply{response.StatusCode, response.Header, response.Cookies()}, string(content)
}

// ownStorage is the flags for a data folder and a database that no other test uses.
func ownStorage(t *testing.T) []string {
	return []string{"--data", t.TempDir(), "--database-url", storetest.URL(t)}
}

func TestATokenPastItsRateIsToldWhenToComeBack(t *testing.T) {
	storage := ownStorage(t)
	s := startServe(t, append(storage, "--workers", "0", "--token-rate", "1")...)
	eager, other := createToken(t, append(storage, "--role", "lead")...), createToken(t, append(storage, "--role", "lead")...)
	get := func(token string) (reply, string) {
		return ask(t, http.DefaultClient, http.MethodGet, s.url+"/api/v1/projects/shop", "", "Authorization", "Bearer "+token)
	}
	response, body := get(eager)
	for tries := 0; response.StatusCode == http.StatusNotFound && tries < 100; tries++ {
		response, body = get(eager)
	}
	if response.StatusCode != http.StatusTooManyRequests || response.Header.Get("Retry-After") != "1" || !strings.Contains(body, "rate of 1 a second") {
		t.Errorf("got %d with %v: %s", response.StatusCode, response.Header, body)
	}
	if response, body := get(other); response.StatusCode != http.StatusNotFound {
		t.Errorf("another token of the same name got %d: %s", response.StatusCode, body)
	}

	t.Setenv("REFEREE_URL", s.url)
	t.Setenv("REFEREE_TOKEN", eager)
	t.Chdir(t.TempDir())
	writeInput(t, "project.yaml", "base_url: https://shop.example")
	if got := runCommand(t, "", "apply", "shop", "project.yaml"); got.code != 0 {
		t.Errorf("apply did not wait its turn: %+v", got)
	}
	got := runCommand(t, priceBundle("Free rake", "0")+"\n"+priceBundle("Free hose", "1"), "submit", "shop", "-")
	if got.code != 0 || strings.Count(got.stdout, "pending") != 2 {
		t.Errorf("submit did not wait its turns: %+v", got)
	}
}

// startWorker runs referee worker until stop is called, which returns its log.
func startWorker(t *testing.T, args ...string) (stop func() string) {
	ctx, interrupt := context.WithCancel(t.Context())
	var log strings.Builder
	var running sync.WaitGroup
	running.Go(func() {
		if code := run(ctx, append([]string{"worker"}, args...), nil, io.Discard, &log); code != 0 {
			t.Errorf("the worker exited with %d: %s", code, &log)
		}
	})
	t.Cleanup(running.Wait)
	return func() string {
		interrupt()
		running.Wait()
		return log.String()
	}
}

func TestTheLogsOfServerAndWorkerAreJSONAndHoldNoSecret(t *testing.T) {
	// It hangs up, which makes Go's client name the whole address in its error.
	broken := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer broken.Close()
	t.Setenv("REFEREE_SECRET_KEY", strings.Repeat("hush-key", 4))
	storage := ownStorage(t)
	t.Setenv("REFEREE_LOG_FORMAT", "json")
	t.Setenv("REFEREE_LOG_LEVEL", "debug")
	s, stopWorker := startServe(t, append(storage, "--workers", "0")...), startWorker(t, storage...)
	lead := createToken(t, append(storage, "--role", "lead")...)
	asLead := func(method, path, body string) string {
		_, answer := ask(t, http.DefaultClient, method, s.url+path, body, "Authorization", "Bearer "+lead)
		return answer
	}
	project := "base_url: " + priceSite(t, nil) + "\nnotify: [{slack: " + broken.URL + "/hush-slack}]\n" +
		"jira: {url: " + broken.URL + ", project: SHOP, token: hush-jira}\naccounts: {sam: {basic_auth: {username: sam, password: hush-sam}}}\n" +
		"rules: [{id: titled, title: Titled, oracle: specified, condition: title != '', severity: critical, prior: 0.9}]\nthresholds: {file: 0.7, queue: 0.5}\n"
	asLead(http.MethodPut, "/api/v1/projects/shop", project+"unknown: hush-refused")
	asLead(http.MethodPut, "/api/v1/projects/shop", project)
	if got := asLead(http.MethodPost, "/api/v1/projects/shop/findings?wait=3m", "{title: T, steps: [goto /1], rule: titled, setup: {account: sam}}"); !strings.Contains(got, `"state":"filed"`) {
		t.Fatalf("the finding is %s", got)
	}
	ask(t, http.DefaultClient, http.MethodPost, s.url+"/sign-in", "email=a@shop.example&password=hush-password")
	ask(t, http.DefaultClient, http.MethodGet, s.url+"/sign-in/link?key=hush-link", "", "Cookie", "referee_session=hush-cookie")
	for giveUp := time.Now().Add(refereetest.Patience); time.Now().Before(giveUp); time.Sleep(100 * time.Millisecond) {
		metrics := asLead(http.MethodGet, "/metrics", "")
		if strings.Contains(metrics, `jira_failing{project="shop"} 1`) && !strings.Contains(metrics, `{channel="slack",project="shop"} 0`) {
			break
		}
	}

	log := s.stop() + stopWorker()
	for line := range strings.Lines(log) {
		var entry struct{ Time, Level, Msg string }
		if json.Unmarshal([]byte(line), &entry) != nil || entry.Time == "" || entry.Level == "" || entry.Msg == "" {
			t.Errorf("this is no entry in JSON: %s", line)
		}
		if strings.Contains(line, "hush") || strings.Contains(line, lead) {
			t.Errorf("this holds a secret: %s", line)
		}
	}
	for _, want := range []string{`"path":"/sign-in/link"`, `"status":422`, `"finding":1,"outcome":"reproduced"`, "an alert was not delivered", "tickets are waiting for Jira"} {
		if !strings.Contains(log, want) {
			t.Errorf("the log lacks %s:\n%s", want, log)
		}
	}
}

// The proxy is the least helpful kind: it replaces Host, and does not say that it spoke TLS.
func TestServeWorksBehindATLSProxy(t *testing.T) {
	proxy := httptest.NewUnstartedServer(nil)
	defer proxy.Close()
	public := "https://" + proxy.Listener.Addr().String()
	// With a public URL the server does not print its own address, so the test chooses one.
	free := httptest.NewUnstartedServer(nil)
	inner := &url.URL{Scheme: "http", Host: free.Listener.Addr().String()}
	free.Close()
	storage := ownStorage(t)
	link := startServe(t, slices.Concat(storage, []string{"--workers", "0", "--listen", inner.Host, "--public-url", public})...).link
	proxy.Config.Handler = &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(inner) }}
	proxy.StartTLS()
	browser := proxy.Client()
	browser.Jar, _ = cookiejar.New(nil)
	browser.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }

	_, query, _ := strings.Cut(link, "?")
	form := query + "&email=lead@shop.example&name=Lead&password=long-enough-for-it"
	for _, foreign := range [][]string{{"Origin", "https://other.example"}, {"Sec-Fetch-Site", "cross-site"}} {
		if response, _ := ask(t, browser, http.MethodPost, public+"/first-lead", form, foreign...); response.StatusCode != http.StatusForbidden {
			t.Errorf("a form with %q got %d", foreign, response.StatusCode)
		}
	}
	response, page := ask(t, browser, http.MethodPost, public+"/first-lead", form, "Origin", public)
	if cookies := response.Cookies; len(cookies) != 1 || !cookies[0].Secure || !cookies[0].HttpOnly ||
		response.Header.Get("Location") != "/" || response.Header.Get("Strict-Transport-Security") == "" {
		t.Fatalf("signing up gave %d with %v: %s", response.StatusCode, response.Header, page)
	}
	if _, page := ask(t, browser, http.MethodGet, public+"/", ""); !strings.Contains(page, public) || strings.Contains(page, inner.Host) {
		t.Errorf("the first steps should name the public URL, and not the server's own:\n%s", page)
	}

	ask(t, browser, http.MethodPut, public+"/api/v1/projects/shop", "base_url: https://shop.example", "Origin", public)
	response, body := ask(t, browser, http.MethodPost, public+"/api/v1/projects/shop/findings", priceBundle("Free rake", "0"), "Origin", public)
	var finding models.Finding
	if json.Unmarshal([]byte(body), &finding) != nil || finding.URL != public+"/findings/1" || response.Header.Get("Location") != public+"/api/v1/findings/1" {
		t.Errorf("a submission gave %v: %s", response.Header, body)
	}
	token := &oauth2.Token{AccessToken: createToken(t, append(storage, "--role", "agent")...)}
	program := &http.Client{Transport: &oauth2.Transport{Source: oauth2.StaticTokenSource(token), Base: browser.Transport}}
	connectAgent(t, &mcp.StreamableClientTransport{Endpoint: public + "/mcp", HTTPClient: program}).
		call("get_finding", `{"id": 1, "wait_seconds": 0}`, public+"/findings/1", "no "+inner.Host)
}
