package replay_test

import (
	"net/http"
	"testing"
	"time"

	"referee/models"
)

func TestNavigationSteps(t *testing.T) {
	next := routes{"/next": page(`<script>say('next')</script>`)}
	download := routes{"/list.csv": func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Disposition", "attachment")
		reply("text/csv", "a,b")(w, r)
	}}
	popup := routes{"/popup": page(`<script>setTimeout(say, 200, innerWidth + ' ' + Intl.DateTimeFormat().resolvedOptions().timeZone)</script>
		<button onclick="opener.postMessage('signed in'); window.close()">Done</button>`)}
	const opener = `<button onclick="window.open('/popup')">Open</button><script>onmessage = e => say(e.data)</script>`
	playScenes(t, map[string]scene{
		"back":                {routes: next, steps: []string{"goto /next", "back"}, says: "untouched"},
		"forward":             {routes: next, steps: []string{"goto /next", "back", "forward"}, says: "next"},
		"reload":              {body: `<script>say(sessionStorage.n = +(sessionStorage.n ?? 0) + 1)</script>`, steps: []string{"reload"}, says: "2"},
		"a fragment":          {body: `<script>onhashchange = () => say(location.hash)</script>`, steps: []string{"goto /#cart"}, says: "#cart"},
		"back in an app":      {body: `<b onclick="history.pushState(0, '', '/b')">B</b><script>onpopstate = () => say(location.pathname)</script>`, steps: []string{"click b", "back"}, says: "/"},
		"a script's redirect": {body: `<script>setTimeout(() => location = '/next', 300)</script>`, routes: next, says: "next"},
		"a refresh":           {body: `<meta http-equiv="refresh" content="1;url=/next">`, routes: next, says: "next"},
		"a link to a page slower than settling": {
			body: `<a href="/next">Next</a>`, routes: routes{"/next": slow(11*time.Second, next["/next"])}, steps: []string{"click a"}, says: "next",
		},
		"a page that asks before leaving": {body: `<b>B</b><script>onbeforeunload = e => e.preventDefault()</script>`, routes: next, steps: []string{"click b", "goto /next"}, says: "next"},
		"a download by link":              {body: `<a href="/list.csv">CSV</a>`, routes: download, steps: []string{"click a"}, says: "untouched"},
		"a download in a new tab":         {body: `<a href="/list.csv" target="_blank">CSV</a>`, routes: download, steps: []string{"click a"}, says: "untouched"},
		"a download by goto":              {routes: download, steps: []string{"goto /list.csv"}, says: "untouched"},
		"an empty answer":                 {body: `<a href="/none">A</a>`, routes: routes{"/none": status(204)}, steps: []string{"click a"}, says: "untouched"},
		"a mail link":                     {body: `<a href="mailto:qa@shop.example">A</a>`, steps: []string{"click a"}, says: "untouched"},
		"a prompt":                        {body: `<b onclick="say(prompt('Name?'))">B</b>`, steps: []string{"{action: dialog, accept: true, value: Sam}", "click b"}, says: "Sam"},
		"resize":                          {body: `<script>onresize = () => say(innerWidth)</script>`, steps: []string{"{action: resize, width: 400, height: 500}"}, says: "400"},
		"WebGL":                           {body: `<script>say(!!document.createElement("canvas").getContext("webgl2"))</script>`, says: "true"},
		"a popup has the setup":           {body: opener, routes: popup, steps: []string{"click button", "tab 1"}, says: "1280 UTC"},
		"a link's tab has the setup":      {body: `<a href="/popup" target="_blank">A</a>`, routes: popup, steps: []string{"click a", "tab 1"}, says: "1280 UTC"},
		"a popup that closes itself":      {body: opener, routes: popup, steps: []string{"click button", "tab 1", "click button"}, says: "signed in"},
		"waiting for something to go": {
			body:  `<b>Saving</b><script>setTimeout(() => { $('b').remove(); say('saved') }, 1800)</script>`,
			steps: []string{"{action: wait_for, selector: b, state: detached}"}, says: "saved",
		},

		"no such page":              {steps: []string{"goto /nowhere"}, blocks: "answered 404"},
		"no such tab":               {steps: []string{"{action: tab, index: 1, timeout_ms: 300}"}, blocks: "no tab 1"},
		"nowhere to go back":        {steps: []string{"back"}, blocks: "no page in that direction"},
		"a page that never answers": {routes: routes{"/next": never}, steps: []string{"{action: goto, url: /next, timeout_ms: 500}"}, blocks: "within 0.5 s"},
		"a cut connection": {
			body: `<a href="/cut">A</a>`, routes: routes{"/cut": func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }},
			steps: []string{"click a"}, blocks: "did not load",
		},
	})
}

func TestSetup(t *testing.T) {
	t.Parallel()
	shop := serve(t, routes{"/": page(`<meta name="viewport" content="width=device-width"><button onclick="say([innerWidth, devicePixelRatio,
		navigator.maxTouchPoints > 0, navigator.userAgent, (1.5).toLocaleString(), new Date(0).getHours(),
		matchMedia('(prefers-color-scheme: dark)').matches].join(' '))">Show</button>`)})
	got := record(t, jobFor(t, models.NewProject(shop.URL), steps(`out != ""`, "goto /", "click button")+`setup:
  viewport: {width: 390, height: 700, scale: 2, mobile: true, touch: true}
  user_agent: Phone/1
  locale: de-DE
  timezone: Asia/Tokyo
  color_scheme: dark`))
	requireOut(t, got.Attempt, "390 2 true Phone/1 1,5 9 true")
}

func TestAServerErrorWithNoBodyIsAPage(t *testing.T) {
	t.Parallel()
	shop := serve(t, routes{"/": page(""), "/pay": status(500)})
	got := record(t, jobFor(t, models.NewProject(shop.URL), "steps: [goto /pay]\nrule: no-server-error")).Attempt
	if got.Result != models.ResultReproduced || got.Status != 500 || got.URL != shop.URL+"/pay" {
		t.Errorf("got %+v", got)
	}
}

// The page holds its download back for longer than settling waits for a timer, as a busy browser may.
func TestADownloadThatALinkHasAskedForIsAwaited(t *testing.T) {
	t.Parallel()
	shop := serve(t, routes{"/report.csv": status(500), "/": page(`<a href="/report.csv" download>Report</a><script>
		navigation.addEventListener('navigate', event => { event.preventDefault(); setTimeout(() => $('a').click(), 1501) }, { once: true })</script>`)})
	got := record(t, jobFor(t, models.NewProject(shop.URL), "steps: [goto /, click a]\nrule: no-server-error")).Attempt
	if got.Result != models.ResultReproduced {
		t.Errorf("got %+v", got)
	}
}
