package judge_test

import (
	"crypto/sha1"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"strings"
	"testing"

	"referee/models"
	"referee/referee/replay"
)

func serveTLS(t *testing.T, table pages) *site {
	s := unstarted(t, table)
	s.EnableHTTP2, s.Config.ErrorLog = true, log.New(io.Discard, "", 0)
	s.StartTLS()
	return s
}

func authorityOf(s *site) string {
	return fmt.Sprintf("tls: {ca: %q}\n", pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: s.Certificate().Raw}))
}

func greetingSocket(w http.ResponseWriter, r *http.Request) {
	connection, _, _ := http.NewResponseController(w).Hijack()
	defer connection.Close()
	accept := sha1.Sum([]byte(r.Header.Get("Sec-WebSocket-Key") + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"))
	fmt.Fprintf(connection, "HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: %s\r\n\r\n\x81\x06socket",
		base64.StdEncoding.EncodeToString(accept[:]))
	_, _ = io.Copy(io.Discard, connection)
}

// everyWayIn is a site that is reached by a page, a worker, a service worker and a WebSocket.
func everyWayIn() pages {
	const script = "text/javascript"
	return pages{
		"/": page(`<p id="out"></p><script>Promise.all([
			new Promise(done => { new Worker('/worker.js').onmessage = e => done(e.data) }),
			navigator.serviceWorker.register('/service.js').then(() => navigator.serviceWorker.ready).then(() => 'service'),
			new Promise(done => { new WebSocket(location.origin.replace('http', 'ws') + '/socket').onmessage = e => done(e.data) }),
		]).then(all => { say(all.join(' ')); $('#out').className = 'done' })</script>`),
		"/worker.js":  typed(http.StatusOK, script, `fetch('/word').then(r => r.text()).then(postMessage)`),
		"/service.js": typed(http.StatusOK, script, `oninstall = e => e.waitUntil(fetch('/word').then(r => r.ok || Promise.reject()))`),
		"/word":       typed(http.StatusOK, "text/plain", "worker"),
		"/socket":     greetingSocket,
	}
}

var reachesEveryWay = "steps: [goto /, wait_for .done]" + says("worker service socket")

func TestCertificates(t *testing.T) {
	b, staging := newBench(t), serveTLS(t, everyWayIn())
	held.require(t, b.once(t, caseAt(t, staging.URL, authorityOf(staging), reachesEveryWay)))
	held.require(t, b.once(t, caseAt(t, staging.URL, "tls: {insecure: true}", reachesEveryWay)))
	// The browser refuses it in the first case, and the relay in the second.
	for _, settings := range []string{"", "headers: {x-pass: open}", "reset: {url: /word}"} {
		c := caseAt(t, staging.URL, settings, reachesEveryWay)
		errorOf(models.CauseTLS, "tls.ca").require(t, b.once(t, c))
		if err := replay.Probe(t.Context(), c.Project); err != nil {
			t.Errorf("a certificate counts as an outage: %v", err)
		}
		if err := replay.Reach(t.Context(), c.Project); err == nil || !strings.Contains(err.Error(), "tls.ca") {
			t.Errorf("reaching the site gives %v", err)
		}
	}
}

func TestInsecureHoldsForTheSiteAlone(t *testing.T) {
	widget := serveTLS(t, pages{"*": page("")})
	shop := serveTLS(t, pages{"/": page(`<p id="out"></p><script>fetch('` + widget.URL + `', {mode: 'no-cors'}).then(() => say('trusted'), () => say('refused'))</script>`)})
	held.require(t, newBench(t).once(t, caseAt(t, shop.URL, "tls: {insecure: true}\nthird_party: ['"+widget.host()+"']", "steps: [goto /]"+says("refused"))))
}

func TestCredentialsReachEveryRequest(t *testing.T) {
	gated := pages{}
	for path, handler := range everyWayIn() {
		gated[path] = func(w http.ResponseWriter, r *http.Request) {
			if _, password, _ := r.BasicAuth(); password != "gate-word" || r.Header.Get("X-Pass") != "of-sam" {
				answer(http.StatusUnauthorized, "Staff only")(w, r)
				return
			}
			handler(w, r)
		}
	}
	const settings = "tls: {insecure: true}\nbasic_auth: {username: qa, password: gate-word}\nheaders: {x-pass: of-all}\naccounts: {sam: {headers: {x-pass: of-sam}}}"
	b := newBench(t)
	for _, staging := range []*site{serve(t, gated), serveTLS(t, gated)} {
		held.require(t, b.once(t, caseAt(t, staging.URL, settings, reachesEveryWay+"\nsetup: {account: sam}")))
		blockedBy(models.CauseNavigation, "answered 401").require(t, b.once(t, caseAt(t, staging.URL, settings, reachesEveryWay)))
	}
}

// office is a proxy with a password, which takes shop.localhost for the site, and refuses all else.
func office(t *testing.T, shop *site) *site {
	proxy := unstarted(t, nil)
	forward := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.Out.URL.Host = shop.host() }}
	proxy.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		proxy.mu.Lock()
		proxy.asked[r.Host]++
		proxy.mu.Unlock()
		switch {
		case r.Header.Get("Proxy-Authorization") != "Basic "+base64.StdEncoding.EncodeToString([]byte("qa:office-word")):
			w.WriteHeader(http.StatusProxyAuthRequired)
		case !strings.HasPrefix(r.Host, "shop.localhost"):
			w.WriteHeader(http.StatusForbidden)
		case r.Method != http.MethodConnect:
			forward.ServeHTTP(w, r)
		default:
			tunnel(w, shop.host())
		}
	})
	proxy.Start()
	return proxy
}

func tunnel(w http.ResponseWriter, endpoint string) {
	upstream, err := net.Dial("tcp", endpoint)
	if err != nil {
		w.WriteHeader(http.StatusBadGateway)
		return
	}
	defer upstream.Close()
	client, _, _ := http.NewResponseController(w).Hijack()
	defer client.Close()
	fmt.Fprint(client, "HTTP/1.1 200 OK\r\n\r\n")
	go func() {
		_, _ = io.Copy(upstream, client)
		upstream.Close()
	}()
	_, _ = io.Copy(client, upstream)
}

func through(proxy *site, password string) string {
	return "tls: {insecure: true}\nproxy: {url: 'http://qa:" + password + "@" + proxy.host() + "'}\n"
}

func TestProxy(t *testing.T) {
	b := newBench(t)
	for scheme, shop := range map[string]*site{"http": serve(t, everyWayIn()), "https": serveTLS(t, everyWayIn())} {
		proxy := office(t, shop)
		// Only the proxy knows the way from this address to the site.
		_, port, _ := net.SplitHostPort(proxy.host())
		base := scheme + "://shop.localhost:" + port
		held.require(t, b.once(t, caseAt(t, base, through(proxy, "office-word"), reachesEveryWay)))

		c := caseAt(t, base, through(proxy, "last-months-word"), reachesEveryWay)
		refused := b.once(t, c)
		if errorOf(models.CauseProxy, "407").require(t, refused); strings.Contains(refused.Message, "last-months-word") {
			t.Errorf("the password is in %q", refused.Message)
		}
		if err := replay.Probe(t.Context(), c.Project); err != nil {
			t.Errorf("the proxy's refusal counts as an outage: %v", err)
		}
		errorOf(models.CauseProxy, "403").require(t, b.once(t, caseAt(t, shop.URL, through(proxy, "office-word"), reachesEveryWay)))
		bypassed := "tls: {insecure: true}\nproxy: {url: '" + proxy.URL + "', bypass: 127.0.0.1}"
		held.require(t, b.once(t, caseAt(t, shop.URL, bypassed, reachesEveryWay)))
	}
}

func TestTheBoundaryHoldsThroughAProxy(t *testing.T) {
	private, blocked := serve(t, pages{"*": page("")}), serve(t, pages{"*": page("")})
	var markup string
	for _, host := range []string{private.host(), strings.Replace(private.host(), "127.0.0.1", "localhost", 1), blocked.host()} {
		markup += fmt.Sprintf(`<img src="http://%s/"><img src="https://%[1]s/"><script>new WebSocket('ws://%[1]s/')</script>`, host)
	}
	proxy := office(t, serve(t, pages{"/": page(markup)}))
	_, port, _ := net.SplitHostPort(proxy.host())
	settings := through(proxy, "office-word") + fmt.Sprintf("third_party: ['%s']\nblock: ['%[1]s']", blocked.host())
	got := newBench(t).once(t, caseAt(t, "http://shop.localhost:"+port, settings, "steps: [goto /]\ncondition: size(failed_requests) == 0"))
	held.require(t, got)
	if asked, _ := json.Marshal(proxy.asked); len(proxy.asked) != 1 || private.count("*")+blocked.count("*") > 0 || len(got.Refused) != 3 {
		t.Errorf("the proxy was asked for %s, and %v were refused", asked, got.Refused)
	}
}

func TestOutages(t *testing.T) {
	const down = models.CauseSiteDown
	sorry, sound := answer(http.StatusInternalServerError, "Sorry"), page(`<a href="/">Home</a>`)
	playScenes(t, map[string]scene{
		"every page answers 500":       {pages{"*": sorry}, "", "steps: [goto /cart]\nrule: no-server-error", errorOf(down, "answers 500")},
		"and the condition would hold": {pages{"*": sorry}, "", "steps: [goto /cart]\ncondition: size(js_errors) == 0", errorOf(down, "answers 500")},
		"every page leads to a 503": {
			pages{"*": redirect("/away"), "/away": answer(http.StatusServiceUnavailable, "")}, "", "steps: [goto /cart]\nrule: no-server-error", errorOf(down, "503"),
		},
		"a redirect to a notice": {
			pages{"*": redirect("/away"), "/away": page("Back soon"), "/": sorry}, "", "steps: [goto /cart]\nrule: no-js-error", errorOf(down, "500"),
		},
		"the base URL's own 500":    {pages{"/": sorry}, "", "steps: [goto /]\nrule: no-server-error", reproduced},
		"also at the end of a link": {pages{"/": sorry, "/cart": sound}, "", "steps: [goto /cart, click a]\nrule: no-server-error", reproduced},
		"but not its 503":           {pages{"/": answer(http.StatusServiceUnavailable, "")}, "", "steps: [goto /]\nrule: no-server-error", errorOf(down, "503")},
		"one page's 500 is no pass": {pages{"/": sound, "/cart": sorry}, "", "steps: [goto /cart]\nrule: no-js-error", blockedBy(models.CauseNavigation, "no-server-error")},
		"health passes":             {pages{"*": page("all ok")}, "health: {url: /status, contains: ok}", "steps: [goto /cart]\nrule: no-js-error", held},
		"health fails":              {pages{"*": page("Back soon")}, "health: {url: /status, contains: fine}", "steps: [goto /cart]\nrule: no-js-error", errorOf(down, `does not say "fine"`)},
	})
}

func TestIgnoredErrors(t *testing.T) {
	noisy := pages{"/metrics": answer(http.StatusInternalServerError, ""), "/": page(`<img src="/metrics?pixel">
		<script>console.error('slow init'); fetch('/metrics'); throw new Error('Found 2 slow init functions')</script>`)}
	const finding = "steps: [goto /]\ncondition: size(js_errors + console_errors + server_errors + broken_images) == 0 && requests.all(r, r.status == 200)"
	playScenes(t, map[string]scene{
		"all":      {noisy, "ignore_errors: ['*slow init*', /metrics]", finding, held},
		"only one": {noisy, "ignore_errors: ['*slow init*']", finding, reproduced},
	})
}
