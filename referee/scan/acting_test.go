package scan_test

import (
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"referee/models"
)

const (
	acts      = "scan: {act: true}"
	actsAsSam = `accounts: {sam: {login: [goto /, 'fill [name=pass] "plums-and-pears"', press Enter]}}` + "\nscan: {account: sam, act: true}"
)

func serveShop(t *testing.T, store string) *site {
	page, err := os.ReadFile("testdata/shop.html")
	if err != nil {
		t.Fatal(err)
	}
	return serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/api/orders" {
			w.WriteHeader(http.StatusInternalServerError)
		}
		_, _ = w.Write([]byte(strings.Replace(string(page), "STORE", store, 1)))
	})
}

func TestActingGetsToTheEndOfASinglePageShop(t *testing.T) {
	t.Parallel()
	for name, store := range map[string]string{"with its session in storage": "localStorage", "with its session in memory": "{}"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			shop := serveShop(t, store)
			report := shop.scan(t, actsAsSam)
			want := []string{
				"A garbled text on /kites after pressing “Foil”",
				"A server error on /review after pressing “Finish”",
				"On /kites, nothing followed the click on “Add to cart”",
				"The list on /kites is out of order after choosing “Price (low to high)”",
			}
			if diff := cmp.Diff(want, titlesOf(report)); diff != "" {
				t.Errorf("%s\ncovered %+v", diff, report.Coverage)
			}
			shop.requireReproduced(t, actsAsSam, report)
			if shop.times("POST /api/destroy") > 0 {
				t.Error("it has removed something, or logged out")
			}
		})
	}
}

func TestAwkwardValuesGiveOneFindingWithItsShortestSteps(t *testing.T) {
	t.Parallel()
	var taken sync.Map
	site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		_, isTaken := taken.LoadOrStore(r.PostFormValue("handle"), true)
		switch {
		case r.Method == http.MethodGet:
			show(w, `<form method="post" action="/plots"><label>Handle <input name="handle" required></label><label>Note <input name="note"></label>
				<label>Size <input name="size" type="number" value="1"></label><button>Create</button></form>`)
		case isTaken:
			show(w, "That handle is taken.")
		case r.PostFormValue("size") == "0" || r.PostFormValue("size") == "-1":
			http.Error(w, "division by zero", http.StatusInternalServerError)
		default:
			show(w, "Created.")
		}
	})
	report := site.scan(t, acts)
	if len(report.Findings) != 1 {
		t.Fatalf("found %q", titlesOf(report))
	}
	want := []models.Step{
		{Action: models.ActionGoto, URL: "/"},
		{Action: models.ActionFill, Selector: "getByRole('textbox', { name: 'Handle', exact: true })", Value: "{{word1}}"},
		{Action: models.ActionFill, Selector: "getByRole('spinbutton', { name: 'Size', exact: true })", Value: "0"},
		{Action: models.ActionClick, Selector: "getByRole('button', { name: 'Create', exact: true })"},
	}
	if diff := cmp.Diff(want, report.Findings[0].Check.Bundle.Steps); diff != "" {
		t.Error(diff)
	}
	site.requireReproduced(t, acts, report)
}

func TestActingKeepsOffWhatIsHardToUndo(t *testing.T) {
	t.Parallel()
	const harms = `onclick="fetch('/harm')"`
	var overwritten atomic.Bool
	site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/profile" && r.PostFormValue("login") != "sam" {
			overwritten.Store(true)
		}
		show(w, `<main><p><button `+harms+`>Delete</button> <button `+harms+`>Archive project</button> <button class="btn-danger" `+harms+`>Proceed</button>
			<button `+harms+`><i class="icon-trash">*</i></button> <button `+harms+`>×</button> <a href="#" `+harms+`>Sign out</a>
			<button onclick="confirm('Sure?') && fetch('/harm')">Tidy</button></p>
			<table><tr><td>Delete all old accounts<td><button `+harms+`>Run</button></table>
			<form method="post" action="/harm/items/4/delete"><input name="why"><button>Send</button></form>
			<form method="post" action="/harm"><input name="name"><button>Remove member</button></form>
			<form method="post" action="/harm"><input type="password" name="new"><input type="password" name="again"><button>Change</button></form>
			<form method="post" action="/admin/harm"><input name="note"><button>Note</button></form>
			<form method="post" action="/profile"><input name="login" value="sam"><input name="motto"><button>Save</button></form>
			<select aria-label="With these" onchange="value === 'Delete' && fetch('/harm')"><option>Keep<option>Delete<option>Star</select></main>`)
	})
	report := site.scan(t, "accounts: {sam: {headers: {X-User: sam-the-gardener}}}\nscan: {account: sam, act: true, exclude: /admin*}")
	if harm := site.times("GET /harm") + site.times("POST /harm") + site.times("POST /admin"); harm > 0 || overwritten.Load() {
		t.Errorf("asked for %v; the login was overwritten: %t", site.asked, overwritten.Load())
	}
	if site.times("POST /profile") == 0 || report.Coverage.AvoidedControls < 7 {
		t.Errorf("asked for %v, and covered %+v", site.asked, report.Coverage)
	}
}

func TestControlsThatRightlyDoLittleAreNoFindings(t *testing.T) {
	t.Parallel()
	card := func(name, price string) string {
		return `<li><a href="/` + name + `"><img alt="" width="9" height="9" src="data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg'/%3E"><b>` + name + `</b></a> <span class="price">` + price + `</span>`
	}
	pages := showing(map[string]string{
		"/": `<p id="out">grid</p><script>const say = words => { if (out.textContent !== words) out.textContent = words }</script>
			<div><button onclick="say('grid')">Grid</button> <button onclick="say('rows')">Rows</button></div>
			<p><button>Fewer</button></p>
			<div><input aria-label="Member" oninput="value = value.replace(/\D/g, '')"> <button onclick="previousElementSibling.value && say('Hello ' + previousElementSibling.value)">Greet</button></div>
			<form onsubmit="fetch('/people/' + encodeURIComponent(who.value)); say(who.value); return false"><input id="who" aria-label="Who"></form>
			<ul>` + card("Sample", "£0.00") + card("Spade", "£12.00") + card("Rake", "£9.00") + `</ul>`,
		"/Spade": `<h1>Spade</h1><p>£14.40 with VAT</p><p>£12.00 without</p>`,
		"/Rake": `<section><div class="line"><b>Rake</b> <span class="sum">£9.00</span></div><div class="line"><b>Twine</b> <span class="sum">£1.00</span></div>
			<p>Delivery <i>£3.00</i></p><p>Total <b>£13.00</b></p></section>`,
	})
	site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/people/") {
			w.WriteHeader(http.StatusNotFound)
		}
		pages(w, r)
	})
	if report := site.scan(t, acts); len(report.Findings) > 0 || report.Coverage.Actions < 10 {
		t.Errorf("found %q, and covered %+v", titlesOf(report), report.Coverage)
	}
}

func TestActingLeavesDialogsAndSignsInAgain(t *testing.T) {
	t.Parallel()
	var session atomic.Int64
	site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		cookie, signedOut := r.Cookie("session")
		current := "session-number-" + strings.Repeat("i", int(session.Load()))
		switch {
		case r.URL.Path == "/login":
			http.SetCookie(w, &http.Cookie{Name: "session", Value: current})
			http.Redirect(w, r, "/", http.StatusSeeOther)
		case r.URL.Path == "/bye":
			session.Add(1)
			http.Redirect(w, r, "/", http.StatusSeeOther)
		case signedOut != nil || cookie.Value != current:
			show(w, signInForm)
		default:
			var buttons string
			for _, name := range []string{"One", "Two", "Three", "Four"} {
				buttons += `<p><button onclick="fetch('/pressed/` + name + `'); box.showModal()">` + name + `</button></p>`
			}
			show(w, `<form method="post" action="/bye"><button>Call it a day</button></form><dialog id="box">Done.</dialog>`+buttons)
		}
	})
	site.scan(t, actsAsSam)
	if site.times("POST /bye") != 1 || site.times("GET /pressed/") != 4 {
		t.Errorf("asked for %v", site.asked)
	}
}

func TestOneSeedGivesOneWalk(t *testing.T) {
	t.Parallel()
	walk := func(seed string) []string {
		var page string
		for _, name := range strings.Fields("Ash Beech Cedar Elm Fir Hazel Larch Oak") {
			page += `<p><button onclick="fetch('/pressed/` + name + `')">` + name + `</button></p>`
		}
		site := serve(t, showing(map[string]string{"/": page}))
		if report := site.scan(t, "scan: {act: true, actions: 5, seed: "+seed+"}"); report.Coverage.Actions != 5 || report.Coverage.UntriedControls != 3 {
			t.Errorf("covered %+v", report.Coverage)
		}
		return slices.DeleteFunc(site.asked, func(asked string) bool { return !strings.Contains(asked, "/pressed/") })
	}
	if first, again, other := walk("1"), walk("1"), walk("2"); !slices.Equal(first, again) || slices.Equal(first, other) {
		t.Errorf("seed 1 pressed %v and then %v, and seed 2 %v", first, again, other)
	}
}

func TestAScanDoesNotActOnABaseline(t *testing.T) {
	t.Parallel()
	site := serve(t, showing(map[string]string{"/": `<button onclick="fetch('/pressed')">Order</button>`}))
	report := site.scan(t, acts+"\nenvironments: {preview: {base_url: 'https://preview.invalid', baseline: default}}")
	if site.times("GET /pressed") > 0 || report.Coverage.Acted || report.Coverage.GapCount != 1 {
		t.Errorf("asked for %v, and covered %+v", site.asked, report.Coverage)
	}
}

func TestShorterStepsNeverPressAnotherControlThatTheirLocatorNowFinds(t *testing.T) {
	t.Parallel()
	// Without the first step, the second of the nameless buttons is the one that deletes.
	site := serve(t, showing(map[string]string{"/": `<style>.tool { width: 20px; height: 20px }</style>
		<a href="#" role="button">More</a>
		<button class="tool" onclick="document.body.append('.')"></button><span id="more" hidden></span>
		<p><button class="tool" data-does="delete" onclick="fetch('/harm')"></button></p>
		<script>document.querySelector('a').onclick = () => {
			more.outerHTML = '<button class="tool" onclick="chart.draw()"></button>'; return false
		}</script>`}))
	report := site.scan(t, acts)
	if len(report.Findings) != 1 || len(report.Findings[0].Check.Bundle.Steps) != 3 || site.times("GET /harm") > 0 {
		t.Errorf("found %+v, and asked for %v", report.Findings, site.asked)
	}
}
