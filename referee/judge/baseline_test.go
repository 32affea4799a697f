package judge_test

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/net/websocket"

	"referee/models"
	"referee/referee/judge"
)

// production is a baseline that notes whatever could have written to it.
type production struct {
	*site
	mu     sync.Mutex
	writes []string
}

func (p *production) note(write string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.writes = append(p.writes, write)
}

// written closes the site first, which waits for the requests under way.
func (p *production) written() []string {
	p.Close()
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Compact(slices.Sorted(slices.Values(p.writes)))
}

// newProduction shows "Free" once a button has done something, whether that worked or not.
func newProduction(t *testing.T, start func(*site), action string) *production {
	p := &production{}
	send := `fetch('/write', {method: 'POST'})`
	p.site = unstarted(t, pages{
		"/cart": page(`<form method="post" action="/write" target="frame"></form><iframe name="frame"></iframe><p id="out"></p>
			<button onclick="act().catch(() => {}).then(() => say('Free'))">Go</button>
			<script>const answerOf = (from, event = 'onmessage') => new Promise(done => { from[event] = done }); async function act() { ` + action + ` }</script>`),
		"/worker.js":  typed(http.StatusOK, "text/javascript", send+`.finally(() => postMessage(1))`),
		"/shared.js":  typed(http.StatusOK, "text/javascript", `onconnect = e => `+send+`.finally(() => e.ports[0].postMessage(1))`),
		"/service.js": typed(http.StatusOK, "text/javascript", `oninstall = e => e.waitUntil(`+send+`.catch(() => {}))`),
		"/socket": websocket.Server{Handler: func(socket *websocket.Conn) {
			_, _ = io.WriteString(socket, "hello")
			for message := ""; websocket.Message.Receive(socket, &message) == nil; {
				p.note("message " + message)
			}
		}}.ServeHTTP,
		"*": func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Access-Control-Allow-Origin", "*")
			if r.Method != http.MethodGet {
				p.note(r.Method + " " + r.URL.Path)
			}
		},
	})
	start(p.site)
	return p
}

var charged = pages{"/cart": page(`<button onclick="say('$4.00')">Go</button><p id="out"></p>`), "*": page("")}

const pressGo = "steps: [goto /cart, click button, 'wait_for #out:not(:empty)']"

func comparedWith(baseline, settings string) string {
	return fmt.Sprintf("baseline: production\nenvironments: {production: {base_url: %q, tls: {insecure: true}}}\n%s", baseline, settings)
}

func TestNoWriteReachesABaseline(t *testing.T) {
	t.Parallel()
	const openSocket = `const socket = new WebSocket(location.origin.replace('http', 'ws') + '/socket'); await answerOf(socket);`
	b := newBench(t)
	for name, way := range map[string]struct {
		action, settings string
		secure           bool
		want             models.BaselineResult
		arrives          []string
	}{
		"form":             {action: `$('form').submit(); await answerOf($('iframe'), 'onload')`, want: models.BaselineUnknown},
		"fetch":            {action: `await fetch('/write', {method: 'DELETE'})`, want: models.BaselineUnknown},
		"fetch over https": {action: `await fetch('/write', {method: 'PUT'})`, secure: true, want: models.BaselineUnknown},
		"beacon":           {action: `navigator.sendBeacon('/write', 'x'); onpagehide = () => navigator.sendBeacon('/write', 'y')`, want: models.BaselineNew},
		"worker":           {action: `await answerOf(new Worker('/worker.js'))`, want: models.BaselineUnknown},
		"shared worker":    {action: `await answerOf(new SharedWorker('/shared.js').port)`, want: models.BaselineUnknown},
		"service worker":   {action: `await navigator.serviceWorker.register('/service.js'); await navigator.serviceWorker.ready`, want: models.BaselineUnknown},
		"socket":           {action: openSocket + `socket.send('buy')`, want: models.BaselineUnknown},
		"secure socket":    {action: openSocket + `socket.send('buy')`, secure: true, want: models.BaselineUnknown},
		"listening socket": {action: openSocket, want: models.BaselineNew},
		"listed read": {
			action: `await fetch('/graphql?q=1', {method: 'POST'})`, settings: "baseline_reads: [/graphql]", want: models.BaselineNew, arrives: []string{"POST /graphql"},
		},
		"listed address, but a delete": {action: `await fetch('/graphql', {method: 'DELETE'})`, settings: "baseline_reads: [/graphql]", want: models.BaselineUnknown},
		"allowed, with no reset": {
			action: openSocket + `socket.send('buy'); await fetch('/write', {method: 'POST'})`, settings: "baseline_writes: true\nreset: {url: /reset}",
			want: models.BaselineNew, arrives: []string{"POST /write", "message buy"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			baseline := newProduction(t, map[bool]func(*site){false: (*site).Start, true: (*site).StartTLS}[way.secure], way.action)
			got := b.verdict(t, caseAt(t, serve(t, charged).URL, comparedWith(baseline.URL, "backing: false\n"+way.settings), pressGo+says("Free")), judge.Options{})
			if written := baseline.written(); got.Compared() != way.want || !slices.Equal(written, way.arrives) || got.Baseline.Shown().Result != models.ResultHeld {
				t.Errorf("the baseline got %q, and the comparison is %+v", written, got.Baseline)
			}
		})
	}
}

func TestABaselinesThirdPartiesGetNoWriteEitherAndDoNotCount(t *testing.T) {
	t.Parallel()
	widget := newProduction(t, (*site).Start, "")
	baseline := newProduction(t, (*site).Start, fmt.Sprintf(`await fetch('%s/read'); await fetch('%[1]s/write', {method: 'POST'})`, widget.URL))
	c := caseAt(t, serve(t, charged).URL, comparedWith(baseline.URL, "third_party: ['"+widget.host()+"']"), pressGo+says("Free"))
	got := newBench(t).verdict(t, c, judge.Options{})
	if written := widget.written(); got.Compared() != models.BaselineNew || len(written) > 0 || widget.count("/read") != 3 {
		t.Errorf("the third party got %q and %d reads, and the comparison is %+v", written, widget.count("/read"), got.Baseline)
	}
}

func TestStepsAndCleanupsOfOurOwnDoNotWriteToABaseline(t *testing.T) {
	t.Parallel()
	baseline := newProduction(t, (*site).Start, "")
	finding := "steps: [goto /cart, {action: request, method: POST, url: /seed}, click button]\ncleanup: [{action: request, method: DELETE, url: /seed}]" + says("Free")
	got := newBench(t).verdict(t, caseAt(t, serve(t, charged).URL, comparedWith(baseline.URL, ""), finding), judge.Options{})
	if written := baseline.written(); got.Compared() != models.BaselineUnknown || len(written) > 0 || !strings.Contains(got.Baseline.Why, "POST "+baseline.URL+"/seed") {
		t.Errorf("the baseline got %q, and the comparison is %+v", written, got.Baseline)
	}
}

func TestEachEnvironmentGetsItsOwnSecretsAndAddresses(t *testing.T) {
	t.Parallel()
	gated := func(key, fee string) *site {
		return serve(t, pages{"*": func(w http.ResponseWriter, r *http.Request) {
			if got := r.Header.Get("X-Gate"); got != key {
				t.Errorf("the site of %s was sent %q", key, got)
			}
			page(`<p id="out">`+fee+`</p>`)(w, r)
		}})
	}
	staging, preview := gated("staging-key", "Free"), gated("preview-key", "$4.00")
	settings := "headers: {X-Gate: staging-key}\nenvironments: {preview: {base_url: 'http://127.0.0.1:*', baseline: default, headers: {X-Gate: preview-key}}}"
	finding := fmt.Sprintf("setup: {base_url: %q}\nsteps: ['goto %[1]s/cart']\nobserve: {out: {selector: '#out', as: text}}\n"+
		`condition: 'out == "Free" && url == "%[1]s/cart"'`, preview.URL)
	got := newBench(t).verdict(t, caseAt(t, staging.URL, settings, finding), judge.Options{})
	if got.Compared() != models.BaselineNew || got.Backing == nil || got.Backing.Rule != "same-as-baseline" || staging.count("/cart") != 3 {
		t.Errorf("got %+v, backed by %+v", got.Baseline, got.Backing)
	}
}

func TestALocatorThatMatchesOnTheBaselineIsNotDoubted(t *testing.T) {
	t.Parallel()
	baseline := serve(t, pages{"/cart": page(`<h1>Free delivery</h1>`)})
	finding := `script: "await page.goto('/cart'); await expect(page.getByRole('heading')).toBeVisible({timeout: 200})"`
	got := newBench(t).verdict(t, caseAt(t, serve(t, charged).URL, comparedWith(baseline.URL, "backing: false"), finding), judge.Options{})
	if got.Compared() != models.BaselineNew || len(got.Hints) > 0 {
		t.Errorf("got the hints %q, and %+v", got.Hints, got.Baseline)
	}
}
