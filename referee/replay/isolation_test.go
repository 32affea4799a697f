package replay_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"referee/models"
)

func TestEveryAttemptIsAFirstVisit(t *testing.T) {
	t.Parallel()
	var stamps atomic.Int32
	shop := serve(t, routes{
		"/": page(`<script type="module">
			const stamp = await (await fetch('/stamp')).text(), latest = await (await fetch('/latest')).text();
			const left = {
				cookie: document.cookie, local: localStorage.seen, session: sessionStorage.seen, name,
				database: (await indexedDB.databases()).length, caches: (await caches.keys()).length,
				files: !(await (await navigator.storage.getDirectory()).keys().next()).done,
				worker: await navigator.serviceWorker.getRegistration(), http: latest != '1',
			};
			document.cookie = 'seen=1; max-age=999'; localStorage.seen = sessionStorage.seen = name = 1; indexedDB.open('db');
			await caches.open('c'); await (await navigator.storage.getDirectory()).getFileHandle('f', {create: true});
			await navigator.serviceWorker.register('/sw.js');
			say('left: ' + Object.keys(left).filter(key => left[key])); $('#out').className = 'done'</script>`),
		"/stamp": func(w http.ResponseWriter, _ *http.Request) {
			stamps.Add(1)
			w.Header().Set("Cache-Control", "max-age=999")
		},
		// It says whether the stamp came from the server just now, or from the cache.
		"/latest": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, stamps.Swap(0)) },
		"/sw.js":  script(""),
	})
	project := models.NewProject(shop.URL)
	visit := []string{"goto /", "wait_for .done"}

	// A second visit within one attempt shows that the page does find each of them.
	twice := record(t, jobFor(t, project, steps(`out != ""`, append(visit, visit...)...)))
	requireOut(t, twice.Attempt, "left: cookie,local,session,name,database,caches,files,worker,http")
	requireOut(t, record(t, jobFor(t, project, steps(`out != ""`, visit...))).Attempt, "left:")
}

// everyWayOut tries each way in which a page can reach another server.
func everyWayOut(target string) routes {
	return routes{
		"/": page(strings.ReplaceAll(`<img src="TARGET/image"><script src="TARGET/script" async></script><link rel="stylesheet" href="TARGET/style">
			<iframe src="TARGET/frame"></iframe><img src="/hop"><script>
			fetch('TARGET/fetch', {mode: 'no-cors'}).catch(() => {}); navigator.sendBeacon('TARGET/beacon'); new EventSource('TARGET/events');
			new WebSocket('TARGET/socket'.replace('http', 'ws')); new Worker('/out.js?worker'); new SharedWorker('/out.js?shared');
			navigator.serviceWorker.register('/out.js?service').then(() => navigator.serviceWorker.ready).then(() => say('tried'));
			open('TARGET/popup'); open('/hop-popup', '', 'noopener')</script>`, "TARGET", target)),
		"/hop":       redirect(target + "/redirect"),
		"/hop-popup": redirect(target + "/redirected-popup"),
		"/out.js":    script(`const out = fetch('` + target + `/' + location.search.slice(1), {mode: 'no-cors'}).catch(() => {}); oninstall = e => e.waitUntil(out)`),
	}
}

func pathsAsked(s *site) map[string]bool {
	paths := map[string]bool{}
	for _, request := range s.asked() {
		paths[request.URL.Path] = true
	}
	return paths
}

func TestAnUnlistedPrivateServerIsNeverReached(t *testing.T) {
	t.Parallel()
	for _, address := range []func(*site) string{func(s *site) string { return s.URL }, (*site).byName} {
		private := serve(t, nil)
		shop := serve(t, everyWayOut(address(private)))
		got := record(t, jobFor(t, models.NewProject(shop.URL), steps(`size(broken_images) <= 1`, "goto /", "wait_for text=tried"))).Attempt
		if got.Result != models.ResultHeld || len(private.asked()) > 0 || !strings.Contains(fmt.Sprint(got.Refused), strings.TrimPrefix(address(private), "http://")) {
			t.Errorf("the server was asked for %v; the attempt is %+v", pathsAsked(private), got)
		}
	}
}

func TestAThirdPartyServesResourcesButGetsNoTabAndNoCredentials(t *testing.T) {
	t.Parallel()
	widget := serve(t, nil)
	shop := serve(t, everyWayOut(widget.byName()))
	project := models.NewProject(shop.URL)
	project.ThirdParty = []string{strings.TrimPrefix(widget.byName(), "http://")}
	project.Accounts = map[string]models.Account{"qa": {
		Headers: map[string]string{"X-Pass": "made-up"}, BasicAuth: models.BasicAuth{Username: "qa", Password: "made-up"},
	}}
	job := jobFor(t, project, steps(`out != ""`, "goto /", "wait_for text=tried")+"setup: {account: qa}")
	requireOut(t, record(t, job).Attempt, "tried")

	asked := pathsAsked(widget)
	for _, path := range strings.Fields("/image /script /style /frame /redirect /fetch /beacon /events /socket /worker /shared /service") {
		if !asked[path] {
			t.Errorf("%s did not arrive, so its refusal elsewhere proves nothing", path)
		}
	}
	if asked["/popup"] || asked["/redirected-popup"] {
		t.Errorf("a tab went to the third party: %v", asked)
	}
	for server, signed := range map[*site]bool{widget: false, shop: true} {
		for _, request := range server.asked() {
			// The browser's own check for a newer service worker cannot be intercepted.
			if request.Header.Get("Service-Worker") != "" && request.Header.Get("Cache-Control") != "" {
				continue
			}
			if _, password, _ := request.BasicAuth(); (password == "made-up") != signed || (request.Header.Get("X-Pass") != "") != signed {
				t.Errorf("%s%s came with the headers %v", request.Host, request.URL, request.Header)
			}
		}
	}

	before := len(widget.asked())
	job.CutOffThirdParties = true
	if record(t, job); len(widget.asked()) != before {
		t.Errorf("the third party was asked %d times while it was cut off", len(widget.asked())-before)
	}
}

func TestATabThatIsLedOffTheSiteBlocks(t *testing.T) {
	t.Parallel()
	other := serve(t, routes{"/": page(`<button onclick="parent.postMessage('clicked', '*')">Go</button>`)})
	shop := serve(t, routes{
		"/": page(`<a href="` + other.byName() + `">Away</a>`), "/hop": redirect(other.byName()),
		"/framed": page(`<iframe src="` + other.byName() + `"></iframe><script>onmessage = e => say(e.data)</script>`),
	})
	project := models.NewProject(shop.URL)
	project.ThirdParty = []string{"localhost"}
	for _, list := range [][]string{{"goto /hop"}, {"goto /", "click a"}} {
		requireStopped(t, record(t, jobFor(t, project, steps(`out == ""`, list...))).Attempt, models.ResultBlocked, "not on a first-party origin")
	}
	if len(other.asked()) > 0 {
		t.Errorf("the other server was asked for %v", pathsAsked(other))
	}
	requireOut(t, record(t, jobFor(t, project, steps(`out != ""`, "goto /framed", "click iframe >> text=Go"))).Attempt, "clicked")
}

func TestAThirdPartyThatIsDownIsNoServerError(t *testing.T) {
	t.Parallel()
	down := serve(t, routes{"/w.js": func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }})
	project := models.NewProject(serve(t, routes{"/": page(`<script src="` + down.byName() + `/w.js"></script>`)}).URL)
	project.ThirdParty = []string{"localhost"}
	if got := record(t, jobFor(t, project, "steps: [goto /]\nrule: no-server-error")).Attempt; got.Result != models.ResultHeld {
		t.Errorf("got %+v", got)
	}
}
