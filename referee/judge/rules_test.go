package judge_test

import (
	"net/http"
	"testing"

	"referee/models"
	"referee/referee/judge"
)

func TestDeadControls(t *testing.T) {
	const clicks = "steps: [goto /, 'click #go']\nrule: no-dead-control"
	with := func(body string) pages { return pages{"/": page(body + `<p id="out">Empty</p>`), "/poll": page("")} }
	does := func(code string) pages { return with(`<button id="go" onclick="` + code + `">Go</button>`) }
	clock := func(code string) pages {
		return with(`<button id="go" onclick="` + code + `">Go</button><script>var tick = setInterval(() => say(performance.now()), 100)</script>`)
	}
	playScenes(t, map[string]scene{
		"after a field was filled": {
			with(`<input id="name"><button id="go">Send</button>`), "", "steps: [goto /, 'fill #name \"Sam\"', 'click #go']\nrule: no-dead-control", reproduced,
		},
		"far down the page":       {with(`<div style="height:3000px"></div><button id="go">Go</button>`), "", clicks, reproduced},
		"only a beacon":           {does(`navigator.sendBeacon('/poll')`), "", clicks, reproduced},
		"only a ripple":           {does(`this.classList.add('is-focused'); this.append(Object.assign(document.createElement('i'), {className: 'ripple'}))`), "", clicks, reproduced},
		"beside a poll":           {with(`<button id="go">Go</button><script>setInterval(() => fetch('/poll'), 300)</script>`), "", clicks, reproduced},
		"it stops the clock":      {clock(`clearInterval(tick)`), "", clicks, held},
		"it sets the clock back":  {clock(`say(0)`), "", clicks, held},
		"it prints":               {does(`print()`), "", clicks, held},
		"it asks":                 {does(`confirm('Sure?')`), "", clicks, held},
		"it picks a file":         {does(`Object.assign(document.createElement('input'), {type: 'file'}).click()`), "", clicks, held},
		"it ticks a box":          {with(`<input type="checkbox"><button id="go" onclick="$('input').checked = true">All</button>`), "", clicks, held},
		"it moves the focus":      {with(`<input><button id="go" onclick="$('input').focus()">Reply</button>`), "", clicks, held},
		"it opens a popover":      {with(`<button id="go" popovertarget="tip">Help</button><p id="tip" popover>Tip</p>`), "", clicks, held},
		"styles open a menu":      {with(`<style>ul { display: none } #go:focus + ul { display: block }</style><button id="go">Menu</button><ul><li>One</ul>`), "", clicks, held},
		"it works in a frame":     {with(`<iframe srcdoc="<p>One"></iframe><button id="go" onclick="frames[0].document.body.append('Two')">Go</button>`), "", clicks, held},
		"its item is the active":  {with(`<ul><li class="active"><a id="go" href="#" onclick="return false">One</a><li><a href="#">Two</a></ul>`), "", clicks, held},
		"a class switches it off": {with(`<ul><li class="page-item disabled"><a id="go" href="#" onclick="return false">Previous</a></ul>`), "", clicks, held},
		"it is no control":        {with(`<p id="go">Words</p>`), "", clicks, blockedBy(models.CauseOutOfScope, "no button and no link")},
		"there is no click":       {does(""), "", "steps: [goto /, 'click #go', reload]\nrule: no-dead-control", blockedBy(models.CauseOutOfScope, "plain click")},
		"under a modal's backdrop": {
			with(`<button id="go">Go</button><div style="position:fixed;inset:0"></div><p style="position:fixed;inset:30%;background:#fff">Subscribe</p>`), "",
			"steps: [goto /, {action: click, selector: '#go', timeout_ms: 200}]\nrule: no-dead-control", blockedBy(models.CauseUnusable, "is covered"),
		},
	})
}

func TestGarbledTexts(t *testing.T) {
	scenes := map[string]scene{}
	for text, want := range map[string]ending{
		"Welcome back, undefined!": reproduced, "Due NaN/NaN/NaN": reproduced, "Invalid Date": reproduced, "59,980000000000004 €": reproduced,
		`<input value="[object Object]">`: reproduced, "Hello, ${user.name}": reproduced, "It wonâ€™t fit": reproduced,
		"Why is undefined not a function?": held, "The offer is null and void": held, "Send it to /dev/null": held, "0.00000001 BTC": held,
		"NaNoWriMo starts today": held, `No results for "null"`: held, "«MAÇÃ»": held,
	} {
		scenes[text] = scene{pages{"/": page("<p>" + text + "</p>")}, "", "steps: [goto /]\nrule: no-garbled-text", want}
	}
	playScenes(t, scenes)
}

func TestASelectThatThePageDrawsAnewAtOnceCanBeChosenIn(t *testing.T) {
	const body = `<main><select onchange="$('main').innerHTML = '<p>NaN left</p>'"><option>All<option>Few</select></main>`
	playScenes(t, map[string]scene{"by its handler": {pages{"/": page(body)}, "", "steps: [goto /, 'select select \"Few\"']\nrule: no-garbled-text", reproduced}})
}

func TestKeptInput(t *testing.T) {
	becomes := func(code string) pages {
		return pages{"/": page(`<input id="a" oninput="value = ` + code + `"><input id="b"><button onclick="$('#a').value = ''">Send</button>`)}
	}
	fills := func(value, more string) string {
		return `steps: [goto /, 'fill #a "` + value + `"'` + more + "]\nrule: input-is-kept"
	}
	playScenes(t, map[string]scene{
		"a digit too many":     {becomes("value + 0"), "", fills("5", ""), reproduced},
		"an amount is dressed": {becomes("'$' + (+value).toFixed(2)"), "", fills("5.5", ""), held},
		"a date is padded":     {becomes("'01/02/2031'"), "", fills("1/2/2031", ""), held},
		"sent, then another":   {becomes("value"), "", fills("x", `, click button, 'fill #b "y"'`), held},
		"there is no field":    {becomes("value"), "", "steps: [goto /]\nrule: input-is-kept", blockedBy(models.CauseOutOfScope, "no step filled")},
	})
}

func TestTextsInOrderAndWithLabels(t *testing.T) {
	list := func(language, items string) pages {
		return pages{"/": typed(http.StatusOK, "text/html; charset=utf-8", `<html lang="`+language+`">`+items)}
	}
	const sorted = "steps: [goto /]\nobserve: {values: {selector: p, as: texts}}\nrule: sorted-ascending"
	const same = "steps: [goto /]\nobserve: {first: {selector: p, as: text}, second: {selector: b, as: text}}\nrule: same-value"
	playScenes(t, map[string]scene{
		"in Czech":       {list("cs", "<p>hora<p>chata<p>ivan"), "", sorted, held},
		"not in English": {list("en", "<p>hora<p>chata<p>ivan"), "", sorted, reproduced},
		"capitals first": {list("en", "<p>Zebra<p>apple"), "", sorted, held},
		"only a label":   {list("en", "<p>Total: $9</p><b>$9</b>"), "", same, blockedBy(models.CauseUnreadable, "as: number")},
		"another amount": {list("en", "<p>Total: $90</p><b>$9</b>"), "", same, reproduced},
	})
}

func TestWhatBacksAFinding(t *testing.T) {
	const claim = "steps: [goto /, 'click #go']\nobserve: {out: {selector: '#out', as: text}}\ncondition: out == 'Done'"
	const onward = "steps: [goto /, 'click #go', {action: click, selector: '#next', timeout_ms: 200}]\nrule: no-js-error"
	b := newBench(t)
	for name, c := range map[string]struct{ body, settings, finding, want string }{
		"a dead button before a missing one": {`<button id="go">Go</button>`, "", onward, "no-dead-control"},
		"a link to no page":                  {`<a id="go" href="/gone">Go</a>`, "", onward, "no-broken-link"},
		"a call to no address":               {`<button id="go" onclick="fetch('/gone')">Go</button>`, "", claim, "no-failed-request"},
		"a new garbled text":                 {`<button id="go" onclick="document.body.append('NaN items')">Go</button>`, "", claim, "no-garbled-text"},
		"an error of the next page":          {`<a id="go" href="/throws">Go</a>`, "", claim, ""},
		"nor before a missing button":        {`<a id="go" href="/throws">Go</a>`, "", onward, ""},
		"a rule that is off":                 {`<button id="go">Go</button>`, "rules_off: [no-dead-control]", claim, ""},
		"an error that is ignored":           {`<button id="go" onclick="say('No'); chat.open()">Go</button>`, "ignore_errors: ['*chat*']", claim, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			shop := serve(t, pages{
				"/": page(c.body + `<p id="out">Empty</p>`), "/gone": answer(http.StatusNotFound, "No such page"),
				"/throws": page(`<p id="out">Other</p><script>carousel.start()</script>`),
			})
			v, got := b.verdict(t, caseAt(t, shop.URL, "replays: {max: 3}\n"+c.settings, c.finding), judge.Options{}), ""
			if v.Backing != nil {
				got = v.Backing.Rule
			}
			if got != c.want || v.Route != models.RouteSuspect {
				t.Errorf("a %s is backed by %q, want a suspect and %q: %s", v.Route, got, c.want, v.Rationale)
			}
		})
	}
}
