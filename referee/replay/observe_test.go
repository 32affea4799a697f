package replay_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"referee/models"
)

// readAll reads many observations, each written "as selector", from one page.
func readAll(t *testing.T, body string, want map[string]string) {
	t.Helper()
	t.Parallel()
	source, names := "steps: [goto /]\nobserve:\n", map[string]string{}
	for observation := range want {
		as, selector, _ := strings.Cut(observation, " ")
		names[observation] = fmt.Sprintf("o%d", len(names))
		source += fmt.Sprintf("  %s: {as: %s, selector: %s}\n", names[observation], as, strconv.Quote(selector))
	}
	got := record(t, jobFor(t, models.NewProject(serve(t, routes{"/": page(body)}).URL), source+"condition: status == 200")).Attempt
	for observation, value := range want {
		if read := got.Observed[names[observation]].String(); read != value {
			t.Errorf("%s gave %s, want %s (%s)", observation, read, value, got.Message)
		}
	}
}

func TestSelectors(t *testing.T) {
	readAll(t, `<h2>Garden <small>tools</small></h2>
		<ul><li hidden>Spade<li data-testid="row"><b>Rake</b> <button>Buy</button><li data-testid="row"><b>Hose reel</b> <button disabled>Buy now</button></ul>
		<a href="/cart">Cart <b>3</b></a> <button aria-label="Close">×</button> <input type="submit" value="Send">
		<button><img alt="Save"><span aria-hidden="true">*</span></button> <div aria-hidden="true"><button>Behind</button></div>
		<label>Email <input value="a@b" placeholder="you@shop"></label> <span id="l">Post code</span><input aria-labelledby="l" value="123">
		<label><input type="checkbox" checked> Gift</label> <select><option>S<option selected>M</select>
		<x-card><i>light</i></x-card><iframe srcdoc="<p>framed</p>"></iframe>
		<script>$('x-card').attachShadow({mode: 'open'}).innerHTML = '<section><em>shadow</em> <label><input type=radio><slot></slot></label></section>'</script>`,
		map[string]string{
			`texts text=buy`:                            `["Buy", "Buy now"]`,
			`texts text="Buy"`:                          `["Buy"]`,
			`text text="Cart"`:                          `"Cart 3"`,
			`text text=garden TOOLS`:                    `"Garden tools"`,
			`text text=/^hose/i`:                        `"Hose reel"`,
			`count text=Send`:                           `1`,
			`text li >> nth=0 >> b`:                     `"Rake"`,
			`text testid=row >> nth=-1 >> b`:            `"Hose reel"`,
			`text li:has-text("hose") > button`:         `"Buy now"`,
			`text li:has(b:text-is("Rake")) + li b`:     `"Hose reel"`,
			`count li:not(:has-text("Rake"))`:           `1`,
			`count ul >> ul li`:                         `0`,
			`text text=Rake >> .. >> xpath=//button`:    `"Buy"`,
			`count role=button`:                         `5`,
			`text role=button[name="Buy"]`:              `"Buy"`,
			`count role=button[name="buy"]`:             `0`,
			`count role=button[name*="buy" i]`:          `2`,
			`text role=button[disabled]`:                `"Buy now"`,
			`text role=button[name="Close"]`:            `"×"`,
			`count role=button[name="Save"]`:            `1`,
			`text role=link[name="Cart 3"]`:             `"Cart 3"`,
			`text role=heading[level=2]`:                `"Garden tools"`,
			`count role=checkbox[name="Gift"][checked]`: `1`,
			`value role=textbox[name="Email"]`:          `"a@b"`,
			`value label=post code`:                     `"123"`,
			`value placeholder=you@`:                    `"a@b"`,
			`text role=combobox`:                        `"M"`,
			`texts option`:                              `["S", "M"]`,
			`text x-card > section em`:                  `"shadow"`,
			`text x-card`:                               `"shadow light"`,
			`count label=light`:                         `1`,
			`text iframe >> p`:                          `"framed"`,
			`visible text=Spade`:                        `false`,
		})
}

// A form's fields hide its properties of the same name.
const bookingForm = `<form aria-label="Booking" onsubmit="say('sent'); return false">Rooms <label>Guests <input name="children" value="2"></label>
	<input type="hidden" name="labels"><input type="hidden" name="matches"><input type="hidden" name="closest"><input type="hidden" name="animate">
	<input type="hidden" name="localName"><input type="hidden" name="parentNode"><input type="hidden" name="parentElement">
	<input type="hidden" name="childNodes"><input type="hidden" name="textContent"><input type="hidden" name="type"><input type="hidden" name="id">
	<button>Book</button></form>`

func TestFieldsNamedLikePropertiesHideNothing(t *testing.T) {
	readAll(t, bookingForm, map[string]string{
		"text text=Book":                   `"Book"`,
		`count text="Rooms"`:               `1`,
		"value label=Guests":               `"2"`,
		`text role=form[name="Booking"]`:   `"Rooms Guests 2 Book"`,
		"count body > form:has(input) > *": `2`,
	})
}

func TestWhatAPersonSees(t *testing.T) {
	readAll(t, `<style>.sr{position:absolute;width:1px;height:1px;overflow:hidden;clip:rect(0,0,0,0)} .off{position:absolute;left:-9999px}
		.was{text-decoration:line-through}</style>
		<p id="upper" style="text-transform:uppercase">straße <i style="text-transform:capitalize">new rake</i></p>
		<p id="quiet">Rake<span class="sr"> on sale</span><span class="off">!</span><span style="visibility:hidden">?</span></p>
		<div id="blocks"><div>Rake</div><div>Hose</div>Fork<br>Pot&nbsp;&nbsp;set</div>
		<p id="sale"><span class="sr">Now 9 dollars</span><span class="was">$12</span> <b>$9</b>.50</p>
		<p id="cents" style="display:flex"><span>$12</span><span>.99</span></p>
		<p id="sizes"><small>$</small><big>4</big>.5</p><p id="wheels"><i>1</i><i style="position:relative">2</i><b>3</b></p>
		<p id="german" lang="de">1.299 €</p><p id="english">1.299</p>
		<ul><li><del class="price">$30</del> <span class="price">$20</span><li style="display:contents" class="price">$25</ul>`,
		map[string]string{
			"text #upper":     `"STRASSE New Rake"`,
			"text #quiet":     `"Rake"`,
			"text #blocks":    `"Rake Hose Fork Pot set"`,
			"number #sale":    `9.5`,
			"number #cents":   `12.99`,
			"number #sizes":   `4.5`,
			"number #wheels":  `123`,
			"number #german":  `1299`,
			"number #english": `1.299`,
			"numbers .price":  `[20, 25]`,
		})
}

func TestWhatCannotBeReadBlocks(t *testing.T) {
	t.Parallel()
	shop := serve(t, routes{"/": page(`<b>$12<sup>9</sup></b><i>1</i><i>2</i><div><div>2</div><div>100</div></div>
		<h1>$12 <small>99</small></h1><h2><span style="font-size:2em">12</span>99</h2><h3>12<span style="position:relative;top:-4px">99</span></h3>`)})
	for observation, words := range map[string]string{
		"{selector: b, as: number}":                `"$12 9" of b holds several numbers`,
		"{selector: body > div, as: number}":       "several numbers",
		"{selector: h1, as: number}":               "several numbers",
		"{selector: h2, as: number}":               "several numbers",
		"{selector: h3, as: number}":               "several numbers",
		"{selector: i, as: text}":                  "has 2 matches",
		"{selector: u, as: texts}":                 "no element matches u",
		"{selector: b, as: text, attribute: href}": "no attribute href",
		"{selector: 'b:no-such-class', as: count}": "is not valid",
	} {
		got := record(t, jobFor(t, models.NewProject(shop.URL), "steps: [goto /]\ncondition: o == o\nobserve: {o: "+observation+"}"))
		requireStopped(t, got.Attempt, models.ResultBlocked, words)
	}
}

func TestStructureIsBlindToContent(t *testing.T) {
	t.Parallel()
	shop := serve(t, routes{
		"/monday":  page(`<ul class="css-1a2b"><li data-testid="item-17">Rake <b>3 left</b></ul>`),
		"/tuesday": page(`<ul class="css-9z8y"><li data-testid="item-4">Hose <b>9 left</b><li data-testid="item-5">Pot <b>1 left</b></ul>`),
		"/rebuilt": page(`<table><tr><td>Rake <b>3 left</b></table>`),
	})
	structure := func(path string) string {
		return record(t, jobFor(t, models.NewProject(shop.URL), "steps: [goto "+path+"]\ncondition: n > 0\nobserve: {n: {selector: b, as: count}}")).Attempt.Structure
	}
	if monday, tuesday, rebuilt := structure("/monday"), structure("/tuesday"), structure("/rebuilt"); monday != tuesday || monday == rebuilt {
		t.Errorf("the structures are %q, %q and, after the change, %q", monday, tuesday, rebuilt)
	}
}

func TestSignals(t *testing.T) {
	t.Parallel()
	widget := serve(t, routes{"/w.js": script(`setTimeout(() => missing()); fetch('/x').then(() => { throw Error('theirs') })`)})
	shop := serve(t, routes{
		"/first": page(`<img src="/gone.png">`),
		"/": page(`<script src="` + widget.byName() + `/w.js"></script><script>
			Promise.reject(Error('unhandled')); fetch('/fail', {method: 'POST'}); console.error('bad', {id: 7}); console.warn('meh');
			const late = Promise.reject(Error('handled later')); setTimeout(() => late.catch(() => {}), 200);
			new Response('{').json(); new Worker('/worker.js')</script>
			<img src="/text.png"><img src="/pixel"><img alt="none"><img src="/sizeless.svg">
			<img src="/old.png" onerror="this.src = '/sizeless.svg'"><p style="background:url(/back.png)">x</p>`),
		"/worker.js": script(`throw Error('in a worker')`), "/fail": status(500), "/pixel": status(204), "/text.png": reply("text/plain", "no"),
		"/sizeless.svg": reply("image/svg+xml", `<svg xmlns="http://www.w3.org/2000/svg"/>`),
	})
	project := models.NewProject(shop.URL)
	project.ThirdParty = []string{strings.TrimPrefix(widget.byName(), "http://")}
	var got []string
	for _, signal := range record(t, jobFor(t, project, "steps: [goto /first, goto /]\nrule: no-broken-image")).Attempt.Signals {
		got = append(got, fmt.Sprint(signal.Kind, " ", signal.ThirdParty, " ", strings.ReplaceAll(signal.Text, shop.URL, "")))
	}
	want := []string{
		"broken_images false /back.png", "broken_images false /gone.png", "broken_images false /text.png", "console_errors false bad {id: 7}",
		"js_errors false Error: in a worker", "js_errors false Error: unhandled", "js_errors false SyntaxError",
		"js_errors true Error: theirs", "js_errors true ReferenceError: missing is not defined", "missing_resources false 404 GET /x", "server_errors false 500 POST /fail",
	}
	slices.Sort(got)
	if !slices.EqualFunc(got, want, strings.HasPrefix) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestAPageThatFloodsTheBrowserIsBlocked(t *testing.T) {
	playScenes(t, map[string]scene{
		"with long lines": {
			body: `<script>for (let i = 0; i < 200; i++) console.log(...Array(50).fill('x'.repeat(4000)))</script>`, blocks: "logged more than 32 MB",
		},
		"with one text":  {body: `<script>reportError('x'.repeat(40 << 20))</script>`, blocks: "single text of more than 32 MB"},
		"with open tabs": {body: `<script>for (let i = 0; i < 21; i++) window.open()</script>`, blocks: "more than 20 tabs"},
	})
}

func TestAPageThatRequestsWithoutEndIsCutShort(t *testing.T) {
	t.Parallel()
	shop := serve(t, routes{"/": page(`<script>const stop = new AbortController; for (let i = 0; i < 2100; i++) fetch('/x', stop).catch(() => {}); stop.abort()</script>`)})
	if got := record(t, jobFor(t, models.NewProject(shop.URL), "steps: [goto /]\nrule: no-server-error")).Timeline; len(got.Requests) != 2000 || got.Dropped == 0 {
		t.Errorf("kept %d requests, and dropped %d", len(got.Requests), got.Dropped)
	}
}

func TestAPageThatLogsWithoutEndIsCutShort(t *testing.T) {
	t.Parallel()
	shop := serve(t, routes{"/": page(`<script>const long = '\0' + 'x'.repeat(100000);
		for (let i = 0; i < 100000; i++) console.log(long);
		for (let i = 0; i < 100000; i++) console.error(i + ' went wrong');
		for (let i = 0; i < 10000; i++) Promise.reject(i)</script>`)})
	got := record(t, jobFor(t, models.NewProject(shop.URL), "steps: [goto /]\nrule: no-console-error"))
	lines := got.Timeline.Console
	if len(lines) != 1000 || got.Timeline.Dropped != 8000 || len(got.Attempt.Signals) != 100 || strings.Contains(lines[0].Text, "\x00") {
		t.Errorf("kept %d lines and %d signals, and dropped %d", len(lines), len(got.Attempt.Signals), got.Timeline.Dropped)
	}
	if got.Attempt.Result != models.ResultReproduced || got.Attempt.Signals[0].URL != shop.URL+"/" {
		t.Errorf("got %s: %s", got.Attempt.Result, got.Attempt.Message)
	}
}
