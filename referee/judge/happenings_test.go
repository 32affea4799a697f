package judge_test

import (
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"referee/models"
)

func TestWhatComesAndGoes(t *testing.T) {
	toast := func(markup string) pages {
		return pages{"/": page(`<button>Save</button><div id="place"></div><script>
			$('button').onclick = () => { $('#place').innerHTML = '` + markup + `'; setTimeout(() => { $('#place').innerHTML = '' }, 800) }</script>`)}
	}
	live, fixed := toast(`<p role="status" class="it">Saved</p>`), toast(`<p style="position:fixed;top:0" class="it">Saved</p>`)
	framed := pages{"/": page(`<iframe src="/inner"></iframe>`), "/inner": live["/"]}
	reads := func(as, condition string) string {
		return "steps: [goto /, click button]\nobserve: {it: {selector: .it, as: " + as + "}}\ncondition: '" + condition + "'"
	}
	advice := blockedBy(models.CauseUnreadable, "as: appeared")
	playScenes(t, map[string]scene{
		"it appeared":                   {live, "", reads("appeared", `it && notices == ["Saved"]`), held},
		"it never did":                  {toast(`<p class="it" hidden>Saved</p>`), "", reads("appeared", "it"), reproduced},
		"it did in an earlier step":     {live, "", strings.Replace(reads("appeared", "it"), "click button", "click button, hover button", 1), reproduced},
		"it did on the way in":          {pages{"/": page(`<p class="it">Loading</p><script>setTimeout(() => $('.it').remove(), 800)</script>`)}, "", strings.Replace(reads("appeared", "it"), ", click button", "", 1), held},
		"it did in a frame":             {framed, "", "steps: [goto /, click iframe >> button]\nobserve: {it: {selector: iframe >> .it, as: appeared}}\ncondition: it", held},
		"a live region came and went":   {live, "", reads("visible", "it"), advice},
		"so did a fixed one":            {fixed, "", reads("count", "it == 1"), advice},
		"and its text":                  {live, "", reads("text", `it == "Saved"`), advice},
		"more than the notice is wrong": {live, "", reads("visible", `it && title == "Done"`), reproduced},
		"a row is no notice":            {toast(`<p class="it">Rake</p>`), "", reads("visible", "it"), reproduced},
		"one that was there before": {
			pages{"/": page(`<p role="status" class="it">2 items</p><button onclick="$('.it').className += ' fading'; setTimeout(() => $('.it').remove(), 300)">Add</button>`)},
			"", reads("visible", "it"), reproduced,
		},
	})
}

func TestOverlays(t *testing.T) {
	const settings = "overlays: [{when: '#consent', click: text=Accept}]"
	const consent = `<div id="consent" style="position:fixed;inset:0;background:#fff"><button onclick="this.parentNode.remove()">Accept</button>` +
		`<button id="more" onclick="say(this.id)">More</button></div>`
	const shop = `<button id="add" onclick="say(this.id)">Accept the offer</button><p id="out">nothing</p><input onkeydown="say(event.key)">`
	later := func(trigger string) pages {
		return pages{"/": page(shop + `<template>` + consent + `</template><script>const show = () => document.body.append($('template').content);` + trigger + `</script>`)}
	}
	always := pages{"/": page(shop + consent)}
	playScenes(t, map[string]scene{
		"before a step":           {always, settings, "steps: [goto /, 'click #add']" + says("add"), held},
		"before the reading":      {always, settings, "steps: [goto /]\nobserve: {n: {selector: button, as: count}}\ncondition: n == 1", held},
		"not for a step inside":   {always, settings, "steps: [goto /, 'click #more']" + says("more"), held},
		"while a step is waiting": {later(`$('#add').disabled = true; setTimeout(() => { show(); $('#add').disabled = false }, 2000)`), settings, "steps: [goto /, 'click #add']" + says("add"), held},
		"the focus comes back":    {later(`$('input').oninput = show`), settings, "steps: [goto /, 'fill input \"a\"', press Enter]" + says("Enter"), held},
		"one that will not go":    {always, "overlays: [{when: '#consent', click: '#more'}]", "steps: [goto /, 'click #add']" + says("add"), blockedBy(models.CauseUnusable, "could not be put away")},
	})
}

func TestAnOptionalStepIsSkippedOnlyForWantOfAMatch(t *testing.T) {
	b, shop := newBench(t), serve(t, pages{"/": page(`<button onclick="say('pressed')">One</button><p id="out"></p>`)})
	got := b.once(t, caseAt(t, shop.URL, "", "steps: [goto /, {action: click, selector: a, optional: true}, {action: click, selector: button, optional: true}]"+says("pressed")))
	if held.require(t, got); !slices.Equal(got.Skipped, []int{2}) {
		t.Errorf("the steps %v were skipped", got.Skipped)
	}
	several := "steps: [goto /, {action: click, selector: 'button, body', optional: true, timeout_ms: 100}]" + says("pressed")
	blockedBy(models.CauseAmbiguous, "2 matches").require(t, b.once(t, caseAt(t, shop.URL, "", several)))
}

func TestRequestsAndTheirBodies(t *testing.T) {
	echo := func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		typed(http.StatusUnprocessableEntity, "text/plain", strings.Join([]string{r.Method, r.Header.Get("Cookie"), r.Header.Get("Content-Type"), string(body)}, " "))(w, r)
	}
	api := pages{
		"/": page(`<button onclick="fetch('/big').then(() => { location = '/next' })">Save</button>`), "/next": page(`<p id="out"></p><script>say(document.cookie)</script>`),
		"/in": withCookie("sid=7", redirect("/echo")), "/echo": echo, "/big": typed(http.StatusOK, "application/json", `{"errors": "`+strings.Repeat("x", 100_000)+`"}`),
		"/fails": answer(http.StatusInternalServerError, ""), "/drops": func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
	}
	playScenes(t, map[string]scene{
		"cookies go both ways": {api, "", `steps: [request /in, {action: request, method: PUT, url: /echo, body: {n: 1}}, goto /next]
observe: {out: {selector: '#out', as: text}}
condition: >-
  out == "sid=7" && requests[2].body == 'PUT sid=7 application/json {"n":1}' && requests[2].status == 422`, held},
		"with no page":   {api, "", "steps: [request /fails]\nrule: no-server-error", reproduced},
		"with no answer": {api, "", "steps: [request /drops]\nrule: no-server-error", blockedBy(models.CauseNavigation, "got no answer")},
		"a body that the page neither reads nor stays for": {
			api, "", "steps: [goto /, click button]\ncondition: requests.exists(r, r.body.startsWith('{\"errors') && size(r.body) == 65536)", held,
		},
	})
}

func TestDownloadsAndDialogs(t *testing.T) {
	exports := pages{
		"/":          page(`<a id="good" href="/tools.csv" download onclick="confirm('All?')">Good</a> <a id="bad" href="/bad.csv" download>Bad</a>`),
		"/tools.csv": typed(http.StatusOK, "text/csv", "rake,9"), "/bad.csv": answer(http.StatusInternalServerError, "Sorry"),
	}
	playScenes(t, map[string]scene{
		"a file":       {exports, "", "steps: [goto /, 'click #good']\ncondition: downloads[0].name == 'tools.csv' && downloads[0].size == 6 && dialogs[0].message == 'All?'", held},
		"no file":      {exports, "", "steps: [goto /, 'click #bad']\ncondition: size(downloads) == 0", held},
		"server error": {exports, "", "steps: [goto /, 'click #bad']\nrule: no-server-error", reproduced},
	})
}

func TestTheClockRunsOnInEveryDocumentAndWorker(t *testing.T) {
	playScenes(t, map[string]scene{"2031": {pages{
		"/":          page(`<a href="/next">Next</a><script>sessionStorage.before = Date.now()</script>`),
		"/worker.js": typed(http.StatusOK, "text/javascript", "onmessage = () => postMessage(new Date().getFullYear())"),
		"/next": page(`<p id="out"></p><script>const worker = new Worker('/worker.js'); worker.postMessage(0); worker.onmessage = e => say([e.data,
			new Intl.DateTimeFormat('en-GB').format(), Date.now() > sessionStorage.before, new Date(0).getFullYear(), new Date() instanceof Date].join(' '))</script>`),
	}, "", "setup: {time: 2031-01-31T12:00:00Z}\nsteps: [goto /, click a]" + says("2031 31/01/2031 true 1970 true"), held}})
}
