package replay_test

import (
	"bufio"
	"crypto/sha1"
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"referee/models"
)

const fetchAndSay = `fetch('/data').then(r => r.text()).then(say)`

func data(latency time.Duration) routes {
	return routes{"/data": slow(latency, reply("text/plain", "done"))}
}

// onClick is a scene in which a click runs a script, after which the page comes to say "done".
func onClick(source string, table routes) scene {
	return scene{body: `<button>Go</button><script>$('button').onclick = async () => {` + source + `}</script>`, routes: table, steps: []string{"click button"}, says: "done"}
}

func (s scene) beside(background string) scene {
	s.body = background + s.body
	return s
}

func (s scene) whenFailing() scene {
	s.failing = true
	return s
}

func inPieces(kind string, end bool, pieces ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", kind)
		for _, piece := range pieces {
			slow(300*time.Millisecond, func(http.ResponseWriter, *http.Request) { fmt.Fprint(w, piece) })(w, r)
			_ = http.NewResponseController(w).Flush()
		}
		if !end {
			never(w, r)
		}
	}
}

// socket is a WebSocket that answers "done" a while after the first message, and then stays open.
func socket(w http.ResponseWriter, r *http.Request) {
	connection, _, _ := http.NewResponseController(w).Hijack()
	defer connection.Close()
	accept := sha1.Sum([]byte(r.Header.Get("Sec-WebSocket-Key") + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"))
	fmt.Fprintf(connection, "HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: %s\r\n\r\n", base64.StdEncoding.EncodeToString(accept[:]))
	messages := bufio.NewReader(connection)
	if _, err := messages.ReadByte(); err == nil {
		<-time.After(400 * time.Millisecond)
		fmt.Fprint(connection, "\x81\x04done")
		_, _ = messages.Discard(1 << 20)
	}
}

func readyAfter(polls int32) routes {
	var asked atomic.Int32
	return routes{"/job": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, asked.Add(1) > polls) }}
}

// readyIn goes by the time since the first poll, since a busy machine would take too long over a large number of them.
func readyIn(length time.Duration) http.HandlerFunc {
	began := sync.OnceValue(time.Now)
	return func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, time.Since(began()) > length) }
}

func TestSettlingWaitsForTheWorkOfAStep(t *testing.T) {
	const sleep = `const sleep = ms => new Promise(done => setTimeout(done, ms));`
	const poll = sleep + `say('working'); while (!await (await fetch('/job')).json()) await sleep(400); say('done')`
	playScenes(t, map[string]scene{
		"a debounce, then a request": {
			body:   `<input oninput="clearTimeout(window.t); t = setTimeout(() => ` + fetchAndSay + `, 700)">`,
			routes: data(200 * time.Millisecond), steps: []string{`type input "ho"`, `type input "se"`}, says: "done",
		},
		"a slow request":         onClick(fetchAndSay, data(2500*time.Millisecond)),
		"chained requests":       onClick(`for (const page of [1, 2, 3]) await (await fetch('/data?page=' + page)).text(); say('done')`, data(700*time.Millisecond)),
		"an XMLHttpRequest":      onClick(`const x = new XMLHttpRequest; x.onload = () => say(x.response); x.open('GET', '/data'); x.send()`, data(600*time.Millisecond)),
		"an update that reverts": onClick(`say('saved'); await fetch('/data', {method: 'POST'}); say('done')`, data(900*time.Millisecond)),
		"a chain of timers":      onClick(sleep+"\nawait sleep(800);\nawait sleep(800);\nawait sleep(800); say('done')", nil),
		"an interval that ends":  onClick(`let n = 0; const i = setInterval(() => ++n == 8 && (clearInterval(i), say('done')), 100)`, nil),
		"a count that runs up":   onClick(`let n = 0; (function up() { say(++n < 25 ? n : 'done'); n < 25 && setTimeout(up, 100) })()`, nil),
		"a transition":           onClick(`await $('button').animate({opacity: [1, 0]}, 900).finished; say('done')`, nil),
		"a slow body":            onClick(fetchAndSay, routes{"/data": inPieces("text/plain", true, "d", "o", "n", "e")}),
		"a body read in pieces":  onClick(`let text = ''; for await (const piece of (await fetch('/data')).body) text += new TextDecoder().decode(piece); say(text)`, routes{"/data": inPieces("text/plain", true, "do", "ne")}),
		"a late module":          onClick(`say((await import('/app.js')).default)`, routes{"/app.js": slow(700*time.Millisecond, script(`export default 'done'`))}),
		"a worker's request": onClick(`const w = new Worker('/w.js'); w.onmessage = e => say(e.data); w.postMessage(0)`, routes{
			"/w.js": script(`onmessage = () => fetch('/data').then(r => r.text()).then(postMessage)`), "/data": data(1500 * time.Millisecond)["/data"],
		}),
		"a socket's answer": onClick(`ws.send('go')`, routes{"/ws": socket}).beside(`<script>const ws = new WebSocket('ws://' + location.host + '/ws'); ws.onmessage = e => say(e.data)</script>`),
		"a database":        onClick(`const o = indexedDB.open('db'); o.onupgradeneeded = () => o.result.createObjectStore('s'); o.onsuccess = () => o.result.transaction('s', 'readwrite').objectStore('s').put(1, 1).onsuccess = () => say('done')`, nil),
		"rendering in slices": onClick(`const {port1, port2} = new MessageChannel, end = performance.now() + 400;
			port1.onmessage = () => { for (const t = performance.now(); performance.now() < t + 5;); performance.now() < end ? port2.postMessage(0) : say('done') }; port2.postMessage(0)`, nil),
		"a frame's timer": onClick(`frames[0].postMessage(0)`, nil).beside(`<iframe srcdoc="<script>onmessage = () => setTimeout(() => parent.document.querySelector('#out').textContent = 'done', 600)</script>"></iframe>`),
		"a service worker that takes over": onClick(fetchAndSay, routes{"/sw.js": script(`
			oninstall = e => e.waitUntil(new Promise(done => setTimeout(done, 500)));
			onactivate = e => e.waitUntil(clients.claim());
			onfetch = e => e.respondWith(new Response('done'))`)}).beside(`<script>navigator.serviceWorker.register('/sw.js')</script>`),
		"code in a string":             onClick(`setTimeout("say('done')", 500)`, nil),
		"a signal that times out":      onClick(`(window.signal = AbortSignal.timeout(500)).onabort = () => say('done')`, nil),
		"a copy to the clipboard":      onClick(`await navigator.clipboard.writeText('code'); say('done')`, nil).whenFailing(),
		"a progress bar, when failing": onClick(`let n = 0; const i = setInterval(() => ++n == 10 && (clearInterval(i), say('done')), 300)`, nil).whenFailing(),
		"a worker's second answer, when failing": onClick(`const w = new Worker('/w.js'); w.onmessage = e => say(e.data); w.postMessage(0)`, routes{
			"/w.js": script(`onmessage = () => { postMessage('working'); setTimeout(() => postMessage('done'), 500) }`),
		}).whenFailing(),
		"a job that is polled":               onClick(poll, readyAfter(5)),
		"a long job, when failing":           onClick(poll, readyAfter(12)).whenFailing(),
		"a job with no pauses, when failing": onClick(`while (!await (await fetch('/job')).json()); say('done')`, routes{"/job": slow(20*time.Millisecond, readyIn(4500*time.Millisecond))}).whenFailing(),
		"a late timer, when failing":         onClick(`setTimeout(say, 1400, 'done')`, nil).whenFailing(),
		"a busy mark, when failing":          onClick(`document.body.ariaBusy = true; setTimeout(() => { say('done'); document.body.ariaBusy = false }, 2200)`, nil).whenFailing(),
		"a notice is read before it goes":    onClick(`say('done'); setTimeout(say, 6000, 'gone')`, nil).whenFailing(),
	})
}

func TestEndlessWorkHoldsNoVerdictUp(t *testing.T) {
	search := func(more routes) scene {
		table := data(300 * time.Millisecond)
		for path, handler := range more {
			table[path] = handler
		}
		return onClick(fetchAndSay, table)
	}
	tick := routes{"/tick": slow(100*time.Millisecond, reply("text/plain", ""))}
	playScenes(t, map[string]scene{
		"a clock":               search(nil).beside(`<time></time><script>setInterval(() => $('time').textContent = Date.now(), 250)</script>`),
		"a clock that drifts":   search(nil).beside(`<script>(function tick() { setTimeout(() => tick(), 400 - Date.now() % 400) })()</script>`),
		"a drawing loop":        search(nil).beside(`<i>*</i><script>(function draw(t) { $('i').style.opacity = t % 1000 / 1000; requestAnimationFrame(draw) })(0)</script>`),
		"a spinner":             search(nil).beside(`<style>@keyframes turn{to{rotate:1turn}}</style><div aria-busy="true" style="width:9px;animation:turn 1s steps(2) infinite">*</div>`).whenFailing(),
		"a feed that fades in":  search(nil).beside(`<ul style="height:20px;overflow:hidden"></ul><script>setInterval(() => $('ul').appendChild(document.createElement('li')).animate({opacity: [0, 1]}, 600), 300)</script>`),
		"a poll":                search(tick).beside(`<script>(async function poll() { await fetch('/tick?' + Date.now()); await new Promise(r => setTimeout(r, 300)); return poll() })()</script>`).whenFailing(),
		"a poll with no pauses": search(tick).beside(`<script>(async () => { for (;;) await (await fetch('/tick')).text() })()</script>`),
		"an event stream":       search(routes{"/events": inPieces("text/event-stream", false, "data: 1\n\n")}).beside(`<script>new EventSource('/events')</script>`),
		"a stream that is read": search(routes{"/feed": inPieces("application/x-ndjson", false, "1\n")}).beside(`<script>fetch('/feed').then(async r => { for (const reader = r.body.getReader();;) await reader.read() })</script>`),
		"a body nobody reads":   search(routes{"/feed": inPieces("text/plain", false, "1")}).beside(`<script>fetch('/feed')</script>`),
		"replaced built-ins": search(nil).beside(`<script>const broken = () => { throw Error('replaced') };
			for (const name of ['push', 'map', 'filter', 'forEach', Symbol.iterator]) Array.prototype[name] = broken;
			Object.prototype.toJSON = JSON.stringify = Function.prototype.call = Function.prototype.apply = Date.now = performance.now = broken;
			Element.prototype.getBoundingClientRect = Document.prototype.querySelectorAll = Document.prototype.getAnimations = broken;
			window.Promise = window.Map = window.Set = window.requestAnimationFrame = window.MutationObserver = window.getComputedStyle = broken</script>`),

		"an observation that never rests": {body: `<script>setInterval(() => say(Date.now()), 700)</script>`, failing: true, blocks: "still changing"},
		"a page that reloads for ever":    {body: `<script>say(Math.random()); setTimeout(() => location.reload(), 200)</script>`, failing: true, blocks: "never settled"},
	})
}

func TestALongPollIsNamedAndCanBeIgnored(t *testing.T) {
	t.Parallel()
	shop := serve(t, routes{"/": page(`<script>fetch('/poll?since=1')</script>`), "/poll": never})
	project := models.NewProject(shop.URL)
	got := record(t, jobFor(t, project, steps(`out == ""`, "goto /"))).Attempt
	if got.Result != models.ResultReproduced || strings.Join(got.OpenRequests, "") != "GET "+shop.URL+"/poll?since=1" {
		t.Errorf("got %+v", got)
	}
	project.IgnoreRequests = []string{"/poll"}
	if got := record(t, jobFor(t, project, steps(`out == ""`, "goto /"))).Attempt; got.Result != models.ResultReproduced || got.OpenRequests != nil {
		t.Errorf("with the poll ignored, got %+v", got)
	}
}
