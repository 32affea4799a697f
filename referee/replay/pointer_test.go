package replay_test

import "testing"

const buy = `<button id="buy" onclick="say(event.isTrusted ? 'bought' : 'faked')">Buy</button>`

func briefly(action, selector string) []string {
	return []string{"{action: " + action + ", selector: '" + selector + "', timeout_ms: 400}"}
}

func TestPointerSteps(t *testing.T) {
	click := []string{"click #buy"}
	playScenes(t, map[string]scene{
		"far below the fold": {body: `<div style="height:5000px"></div>` + buy, steps: click, says: "bought"},
		"between a sticky header and footer": {
			body: `<div style="position:fixed;inset:0 0 auto;height:60vh;background:#eee"></div><div style="height:2000px"></div>` +
				buy + `<div style="height:2000px"></div>`,
			steps: click, says: "bought",
		},
		"inside a scrolled box":  {body: `<div style="height:80px;overflow:auto"><div style="height:900px"></div>` + buy + `</div>`, steps: click, says: "bought"},
		"with smooth scrolling":  {body: `<style>html{scroll-behavior:smooth}</style><div style="height:3000px"></div>` + buy, steps: click, says: "bought"},
		"a link that wraps":      {body: `<p style="width:9em">some words <a id="buy" onclick="say('bought')">wrap over lines</a> here</p>`, steps: click, says: "bought"},
		"enabled a little later": {body: buy + `<script>$('#buy').disabled = true; setTimeout(() => $('#buy').disabled = false, 1700)</script>`, steps: click, says: "bought"},
		"under a veil that lifts": {
			body:  buy + `<div id="veil" style="position:fixed;inset:0" onclick="say('veil')"></div><script>setTimeout(() => $('#veil').remove(), 1700)</script>`,
			steps: click, says: "bought",
		},
		"drawn anew all the time": {
			body: `<div id="box"></div><script>let n = 0;
				setInterval(() => $('#box').innerHTML = '<button id="buy" onclick="say(++n)">Buy</button>', 120)</script>`,
			steps: click, says: "1",
		},
		"a cover that appears under the pointer": {
			body: buy + `<div id="tip" hidden style="position:fixed;inset:0" onclick="say('tip')"></div><script>
				$('#buy').addEventListener('mouseover', () => { $('#tip').hidden = false; setTimeout(() => $('#tip').remove(), 200) }, {once: true})</script>`,
			steps: click, says: "bought",
		},
		"slotted text in a web component": {
			body: `<x-button>Buy</x-button><script>const root = $('x-button').attachShadow({mode: 'open'});
				root.innerHTML = '<button><slot></slot></button>'; root.firstChild.onclick = () => say('bought')</script>`,
			steps: []string{`click role=button[name="Buy"]`}, says: "bought",
		},
		"in a scaled frame in a frame, below the fold": {
			body: `<div style="height:2000px"></div><iframe src="/outer" style="border:9px solid;padding:7px;scale:.7"></iframe>`,
			routes: routes{
				"/outer": page(`<iframe src="/inner" width="200" height="80"></iframe>`),
				"/inner": page(`<button onclick="top.document.querySelector('#out').textContent = 'bought'">Buy</button>`),
			},
			steps: []string{"click iframe >> iframe >> text=Buy"}, says: "bought",
		},
		"in a sandboxed frame": {
			body:  `<iframe sandbox="allow-scripts" srcdoc="<button onclick='parent.postMessage(` + "`bought`, `*`" + `)'>Buy</button>"></iframe><script>onmessage = e => say(e.data)</script>`,
			steps: []string{"click iframe >> button"}, says: "bought",
		},
		"twice": {body: `<b ondblclick="say(event.detail)">Edit</b>`, steps: []string{"dblclick b"}, says: "2"},
		"other button": {
			body:  `<b oncontextmenu="say([event.button, event.shiftKey]); return false">Menu</b>`,
			steps: []string{"{action: click, selector: b, button: right, modifiers: [Shift]}"}, says: "2,true",
		},
		"a menu that opens on hover": {
			body:  `<style>nav:not(:hover) button{display:none}</style><nav>More ` + buy + `</nav>`,
			steps: []string{"hover nav", "click #buy"}, says: "bought",
		},
		"a checkbox behind its label": {
			body: `<input id="c" type="checkbox" style="position:absolute;z-index:-1;opacity:0" onchange="say(this.checked)">
				<label for="c" style="position:relative;background:#fff">In stock</label>`,
			steps: []string{"check #c", "check label=In stock"}, says: "true",
		},
		"a switch": {
			body:  `<button role="switch" aria-checked="true" onclick="say(this.ariaChecked = 'false')">Mail</button>`,
			steps: []string{"uncheck role=switch"}, says: "false",
		},
		"a native drag": {
			body: `<b draggable="true" ondragstart="event.dataTransfer.setData('text', 'rake')">Rake</b>
				<div style="margin:90px;height:80px" ondragover="return false" ondrop="say(event.dataTransfer.getData('text'))">Cart</div>`,
			steps: []string{"{action: drag, selector: b, to: div}"}, says: "rake",
		},
		"a drag by mouse events": {
			body: `<b style="user-select:none" onmousedown="held = 0">Rake</b><div style="margin:90px;height:80px" onmouseup="say(held > 3)">Cart</div>
				<script>var held; onmousemove = e => held += e.buttons</script>`,
			steps: []string{"{action: drag, selector: b, to: div}"}, says: "true",
		},
		"scrolling": {
			body:  `<div style="height:4000px"></div><script>onscroll = () => say(scrollY)</script>`,
			steps: []string{"{action: scroll, x: 0, y: 900}"}, says: "900",
		},

		"nothing there": {steps: briefly("click", "#buy"), blocks: "no element matches #buy"},
		"only hidden":   {body: `<div hidden>` + buy + `</div>`, steps: briefly("click", "#buy"), blocks: "except 1 that is hidden"},
		"several":       {body: buy + buy + buy, steps: briefly("click", "text=Buy"), blocks: "text=Buy has 3 matches"},
		"covered":       {body: buy + `<div class="cookies" style="position:fixed;inset:0">We bake</div>`, steps: briefly("click", "#buy"), blocks: `covered by <div class="cookies">We bake`},
		"disabled":      {body: `<fieldset disabled>` + buy + `</fieldset>`, steps: briefly("click", "#buy"), blocks: "is disabled"},
		"ever moving":   {body: `<style>@keyframes go{to{translate:900px}}#buy{animation:go 9s linear infinite}</style>` + buy, steps: briefly("click", "#buy"), blocks: "keeps moving"},
		"a covered frame": {
			body:  `<iframe srcdoc="<button>Buy</button>"></iframe><div id="veil" style="position:fixed;inset:0"></div>`,
			steps: briefly("click", "iframe >> button"), blocks: `covered by <div id="veil">`,
		},
		"a box that will not be checked": {body: `<input type="checkbox" onclick="return false">`, steps: briefly("check", "input"), blocks: "did not check it"},
	})
}
